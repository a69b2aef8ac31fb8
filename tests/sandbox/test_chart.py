"""Charts, kustomizations and patches through the real `pulumi` command."""

import base64
import hashlib

from tests.support.charts import config_map, crd, hook, job, small, write_chart, write_files
from tests.support.sandbox import get, kubectl
from tests.support.stack import changes
from tests.support.timeline import Timeline, in_order

TOKEN = "correct-horse-42"
EVENTS = ("pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-delete", "post-delete", "test")
NAMESPACE = "{apiVersion: v1, kind: Namespace, metadata: {name: {{ .Release.Namespace }} }}"
CREDENTIALS = """
    {{ $ca := genCA "demo" 30 }}
    apiVersion: v1
    kind: Secret
    metadata: {name: credentials}
    data:
      password: {{ randAlphaNum 16 | b64enc }}
      ca.crt: {{ $ca.Cert | b64enc }}
"""


def jobs_run(timeline, namespace):
    return [w for w in timeline.writes("jobs") if w.verb == "create" and w.namespace == namespace]


def finished(timeline, name):
    return [w.received for w in timeline.writes("pods/status") if w.name.startswith(name)]


def test_a_release_from_install_to_destroy(stack):
    sandbox, namespace, group = stack.sandbox, stack.name, f"{stack.name}.test"
    templates = (
        NAMESPACE,
        CREDENTIALS,
        config_map(size=".Values.size", token=".Values.token", digest=".Values.token | sha256sum"),
        config_map("unwanted", a="1"),
        *(job(event, hook(event)) for event in EVENTS),
        job("random-{{ randAlpha 8 | lower }}", hook("post-upgrade", 1, "hook-succeeded")),
        small("rbac.authorization.k8s.io/v1", "ClusterRole", stack.name, hook("pre-install")),
    )
    write_chart(stack.folder / "demo", *templates, files={"crds/gadgets.yaml": crd(group)})
    write_files(
        stack.folder / "overlay",
        {
            "kustomization.yaml": {"resources": ["extra.yaml"], "namePrefix": "my-"},
            "extra.yaml": {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "extra"}},
        },
    )
    stack.pulumi("config", "set", "--secret", "token", TOKEN)
    secure = {"secure": stack.config_file.read_text().partition("secure:")[2].split()[0]}

    def configure(size):
        web = {
            "namespace": namespace,
            "chart": {"path": "demo", "values": {"size": size, "token": secure}},
            "kustomize": "overlay",
            "patches": [{"target": "ConfigMap", "patch": {"data": {"patched": "yes"}}}],
            "exclude": ["ConfigMap/unwanted"],
        }
        stack.configure(systems={"web": web})

    configure(1)
    timeline = Timeline(sandbox)
    shown = stack.up("--diff", preview=True).text
    assert [w.name for w in jobs_run(timeline, namespace)] == ["pre-install", "post-install"]
    assert in_order(
        timeline.applied("customresourcedefinitions") + timeline.applied("namespaces"),
        finished(timeline, "pre-install"),
        timeline.applied("configmaps", "settings") + timeline.applied("secrets", "credentials"),
        finished(timeline, "post-install"),
    )
    digest = hashlib.sha256(TOKEN.encode()).hexdigest()
    maps = {item["metadata"]["name"]: item["data"] for item in get(sandbox, "configmaps", "-n", namespace)["items"]}
    assert maps.keys() - {"kube-root-ca.crt"} == {"settings", "my-extra"}
    assert maps["settings"] == {"size": "1", "token": TOKEN, "digest": digest, "patched": "yes"}
    credentials = get(sandbox, "secret", "credentials", "-n", namespace)["data"]
    for secret in (TOKEN, digest, credentials["password"], base64.b64decode(credentials["password"]).decode()):
        assert secret not in shown and secret not in stack.state_text()

    timeline = Timeline(sandbox)
    assert set(changes(stack.up())) == {"unchanged"}
    assert not timeline.applied() and not jobs_run(timeline, namespace)

    configure(2)
    write_files(stack.folder / "demo", {"crds/gadgets.yaml": _with_short_name(crd(group))})
    timeline = Timeline(sandbox)
    stack.up()
    assert [w.name[:7] for w in jobs_run(timeline, namespace)] == ["pre-upg", "post-up", "random-"]
    assert in_order(
        timeline.applied("customresourcedefinitions"),
        finished(timeline, "pre-upgrade"),
        timeline.applied("configmaps", "settings"),
        finished(timeline, "post-upgrade"),
    )
    assert get(sandbox, "secret", "credentials", "-n", namespace)["data"] == credentials

    timeline = Timeline(sandbox)
    stack.destroy()
    assert [w.name for w in jobs_run(timeline, namespace)] == ["pre-delete", "post-delete"]
    assert in_order(
        finished(timeline, "pre-delete"),
        timeline.deleted("configmaps", "settings") + timeline.deleted("secrets", "credentials"),
        finished(timeline, "post-delete"),
        timeline.deleted("customresourcedefinitions") + timeline.deleted("namespaces"),
    )
    assert not get(sandbox, "clusterrole", stack.name) and not get(sandbox, "namespace", namespace)


def test_a_failed_hook_runs_again_and_losing_hooks_uninstalls_nothing(stack):
    sandbox, namespace = stack.sandbox, stack.name
    kubectl(sandbox, "create", "namespace", namespace)
    objects = config_map(a="1"), config_map("precious", annotations="helm.sh/resource-policy: keep", a="1")
    others = job("upgrade", hook("post-upgrade")), job("wipe", hook("pre-delete,post-delete"))
    stack.configure(systems={"web": {"namespace": namespace, "chart": "demo"}})
    timeline = Timeline(sandbox)

    write_chart(stack.folder / "demo", *objects, *others, job("seed", hook("post-install"), exit_code="3"))
    said = stack.up(fails=True).text
    assert f"the post-install hook Job/{namespace}/seed of web failed" in said and "the last words" in said
    assert stack.states() == {"web": "Unhealthy"}

    write_chart(stack.folder / "demo", *objects, *others, job("seed", hook("post-install")))
    stack.up()
    assert stack.states() == {"web": "Available"}

    stack.configure(systems={"web": {"namespace": namespace, "chart": "demo"}}, clusterKey="eu")
    assert not [line for line in stack.up().text.splitlines() if "step:" in line and "delet" in line]

    write_chart(stack.folder / "demo", *objects)
    assert "the pre-delete hooks of web are not run" in stack.up().text
    assert [w.name for w in jobs_run(timeline, namespace)] == ["seed", "seed"]

    stack.destroy()
    left = {item["metadata"]["name"] for item in get(sandbox, "configmaps,jobs", "-n", namespace)["items"]}
    assert left - {"kube-root-ca.crt"} == {"precious"}


def test_a_renamed_component_keeps_its_release_and_its_passwords(stack):
    sandbox, namespace = stack.sandbox, stack.name
    kubectl(sandbox, "create", "namespace", namespace)
    url = 'printf "db://%s@%s" (randAlphaNum 16) .Values.host'
    write_chart(stack.folder / "demo", CREDENTIALS, config_map("{{ .Release.Name }}-link", url=url))

    def configure(name, host, **release):
        chart = {"path": "demo", "values": {"host": host}, **release}
        stack.configure(systems={name: {"namespace": namespace, "chart": chart}})

    configure("old", "first")
    stack.up()
    before, timeline = get(sandbox, "secret", "credentials", "-n", namespace)["data"], Timeline(sandbox)

    configure("new", "first")
    assert "if this is old renamed, set `release: old`" in stack.up(fails=True).text

    configure("new", "second", release="old")
    assert f"a change does not reach data.url of ConfigMap/{namespace}/old-link" in stack.up().text
    assert get(sandbox, "secret", "credentials", "-n", namespace)["data"] == before
    assert not timeline.deleted()


def _with_short_name(definition):
    definition["spec"]["names"]["shortNames"] = ["gad"]
    return definition
