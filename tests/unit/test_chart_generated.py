"""What a chart makes up stays, and what it makes from settings follows them."""

import base64
from dataclasses import replace

import pytest
import yaml
from cryptography import x509

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.helm.generated import Value, chosen_values
from pulumi_slipway.program.restarts import _KEY_FIELD
from pulumi_slipway.sources.chart.stand_ins import may_generate
from tests.support.charts import config_map
from tests.support.releases import Release, secret
from tests.support.widgets import crd

PASSWORD = "{{ $password := randAlphaNum 20 }}\n"


@pytest.mark.parametrize(
    "expression",
    [
        'printf "key=%s\\nrequire_login=%v" (randAlphaNum 24) .Values.setting',
        'printf "postgres://app:%s@%v/shop" (randAlpha 3) .Values.setting',
        'printf "%v %s" .Values.setting uuidv4',
        'printf "%v %s" .Values.setting (randAlphaNum 24 | b64enc)',
        'printf "%v %s" .Values.setting (randBytes 32)',
        'printf "%v %s" .Values.setting (randAlphaNum 24 | lower)',
        'printf "%v %s" .Values.setting (randAlphaNum 24 | sha256sum)',
        'printf "%v %s" .Values.setting (32 | randNumeric | trunc 9)',
        'printf "%v %s" .Values.setting (genPrivateKey "ecdsa")',
        'dict "login" .Values.setting "key" (randAlphaNum 24) | toJson',
        "tpl .Values.template .",
    ],
)
def test_a_setting_beside_random_text_changes_alone(tmp_path, expression):
    files = {"values.yaml": {"template": "{{ .Values.setting }}:{{ randAlphaNum 16 }}"}}
    release = Release(tmp_path, secret("shop", file=expression), config_map(file=expression), files=files)
    first = release.up(setting="before")
    second = release.up(setting="after")
    for name in ("shop", "settings"):
        assert first[name]["file"] != second[name]["file"] == first[name]["file"].replace("before", "after")


@pytest.mark.parametrize("expression", ['htpasswd "admin" .Values.password', ".Values.password | bcrypt"])
def test_a_salted_hash_changes_with_its_password_and_not_otherwise(tmp_path, expression):
    release = Release(tmp_path, secret("shop", hash=expression, other=".Values.other"))
    first = release.up(password="one", other="a")["shop"]["hash"]
    assert release.up(password="one", other="b")["shop"]["hash"] == first
    assert release.up(password="two", other="b")["shop"]["hash"] != first


def test_a_certificate_follows_its_host_and_takes_its_key_and_ca_along(tmp_path):
    made = '{{ $ca := genCA "ca" 9 }}{{ $pair := genSignedCert "web" nil (list .Values.host) 9 $ca }}\n'
    tls = secret("tls", cert="$pair.Cert", key="$pair.Key", password="randAlpha 20")
    release = Release(tmp_path, made + tls, config_map("trust", ca="$ca.Cert"))
    first = release.up(host="old.test")
    assert release.up(host="old.test", other=1) == first

    second = release.up(host="new.test")
    cert, ca = (x509.load_pem_x509_certificate(pem.encode()) for pem in (second["tls"]["cert"], second["trust"]["ca"]))
    cert.verify_directly_issued_by(ca)
    assert "new.test" in str(cert.extensions.get_extension_for_class(x509.SubjectAlternativeName))
    assert second["tls"]["key"] != first["tls"]["key"]
    assert second["tls"]["password"] == first["tls"]["password"]


def test_a_field_that_is_added_later_gets_the_same_password(tmp_path):
    later = config_map("exporter", url='printf "db://me:%s@db" $password')
    release = Release(
        tmp_path, PASSWORD + secret("db", password="$password"), f"{{{{ if .Values.more }}}}\n{later}\n{{{{ end }}}}"
    )
    password = release.up()["db"]["password"]
    assert release.up(more=True) == {"db": {"password": password}, "exporter": {"url": f"db://me:{password}@db"}}


def test_a_password_that_is_given_later_replaces_the_generated_one(tmp_path):
    release = Release(tmp_path, secret("db", password=".Values.password | default (randAlpha 20)"))
    release.up()
    assert release.up(password="mine") == {"db": {"password": "mine"}}


def test_a_checksum_over_a_generated_file_follows_its_settings(tmp_path):
    files = {"templates/secret.yaml": secret("db", password="randAlpha 20", host=".Values.host")}
    checksum = 'sum: {{ include "demo/templates/secret.yaml" . | sha256sum }}'
    release = Release(tmp_path, config_map("pod", annotations=checksum), files=files)

    def sum_for(**values):
        release.up(**values)
        return next(obj["metadata"]["annotations"] for ref, obj in release.objects.items() if ref.name == "pod")

    assert sum_for(host="a") == sum_for(host="a", other=1) != sum_for(host="b")


@pytest.mark.parametrize(
    "expression", ["htpasswd .Values.user $password", 'printf "%s:%s" .Values.user $password | sha256sum']
)
def test_a_field_that_would_need_a_new_password_is_refused_by_name(tmp_path, monkeypatch, expression):
    release = Release(tmp_path, PASSWORD + secret("db", auth=expression), secret("app", password="$password"))
    first = release.up(user="a")
    with pytest.raises(
        SlipwayError, match=r"(?s)data.auth of Secret/apps/db .*SLIPWAY_REGENERATE=Secret/apps/db,Secret/apps/app$"
    ):
        release.up(user="b")
    assert release.up(user="a") == first

    monkeypatch.setenv("SLIPWAY_REGENERATE", "Secret/apps/db,Secret/apps/app")
    second = release.up(user="b")
    assert second["db"] != first["db"] and second["app"] != first["app"]


def test_a_value_with_no_pattern_is_kept_and_then_follows_the_settings(tmp_path):
    """As in the state of format 1, and in an adopted release."""
    url = 'printf "db://%s@%s" (randAlpha 20) .Values.host'
    release = Release(tmp_path, secret("db", url=url, hash='htpasswd "a" .Values.password'))
    first = release.up(host="one", password="one")["db"]
    release.generated = {key: replace(value, pattern="") for key, value in release.generated.items()}
    assert release.up(host="one", password="one")["db"] == first

    second = release.up(host="two", password="two")["db"]
    assert second["url"] == first["url"].replace("@one", "@two")
    assert second["hash"] != first["hash"]


def test_a_time_is_kept_however_coarse(tmp_path):
    release = Release(tmp_path, config_map(day='now | date "2006-01-02"'))
    release.up()
    ((key, value),) = release.generated.items()
    release.generated = {key: replace(value, text="1999-12-31")}
    assert release.up() == {"settings": {"day": "1999-12-31"}}


def test_no_password_is_in_a_pattern(tmp_path):
    release = Release(tmp_path, secret("db", url='printf "db://%s@host" (randAlpha 20)'))
    password = release.up()["db"]["url"][5:25]
    ((_, value),) = release.generated.items()
    assert password not in base64.b64decode(value.pattern).decode()


def test_the_key_of_restarts_is_made_once():
    fresh = {_KEY_FIELD: Value("new")}
    assert chosen_values(fresh, {}, is_revised=False) == {_KEY_FIELD: "new"}
    assert chosen_values(fresh, {_KEY_FIELD: Value("first")}, is_revised=False) == {_KEY_FIELD: "first"}


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{/* the values of now */}}", False),
        ("{{- /* the keys */ -}}{{ .Values.a }}", False),
        ("{{/* a comment */}}{{ now }}", True),
        ('{{ print "{{/*" }}{{ now }}{{ print "*/}}" }}', True),
    ],
)
def test_a_comment_generates_nothing(template, expected):
    assert may_generate(template) is expected


@pytest.mark.parametrize("heading", ["", "---\n# Source: other/templates/crd.yaml\n"])
def test_a_chart_with_crds_keeps_its_password(tmp_path, heading):
    release = Release(tmp_path, secret("login", password="randAlphaNum 20"))
    (tmp_path / "demo/crds").mkdir()
    for kind, start in (("Bolt", ""), ("Cog", heading), ("Gear", "")):
        (tmp_path / f"demo/crds/{kind}.yaml").write_text(start + yaml.safe_dump(crd("a.test", kind)))
    first = release.up()
    assert first.keys() == {"bolts.a.test", "cogs.a.test", "gears.a.test", "login"} and release.up() == first
