"""Kustomizations, built by the real provider with no cluster."""

import pytest

from pulumi_slipway.config.sources import Kustomize
from pulumi_slipway.errors import InputError
from pulumi_slipway.sources import kustomize
from pulumi_slipway.sources.model import Context
from tests.support.charts import start_renderer, write_files

FILES = {
    "base/kustomization.yaml": {"resources": ["web.yaml"], "configMapGenerator": [{"name": "a", "literals": ["b=c"]}]},
    "base/web.yaml": """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            spec:
              containers: [{name: main, envFrom: [{configMapRef: {name: a}}]}]
    """,
    "prod/kustomization.yaml": {
        "resources": ["../base"],
        "namePrefix": "p-",
        "replicas": [{"name": "web", "count": 3}],
    },
    "broken/kustomization.yaml": {"resources": ["gone.yaml"]},
    "empty/kustomization.yaml": {"resources": []},
    "plain/web.yaml": "",
}


def build(root, path):
    start_renderer()
    context = Context(write_files(root, FILES), "web", "apps", "here.kustomize")
    return kustomize.render(Kustomize.model_validate(path), context).manifests


@pytest.mark.parametrize("path", ["prod", "prod/kustomization.yaml"])
def test_an_overlay(tmp_path, path):
    settings, web = build(tmp_path, path)
    assert settings.ref.name.startswith("p-a-") and web.ref.name == "p-web"
    assert (
        web.obj["spec"]["template"]["spec"]["containers"][0]["envFrom"][0]["configMapRef"]["name"] == settings.ref.name
    )
    assert repr(web.obj["spec"]["replicas"]) == "3"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("nowhere", "nowhere: no such folder"),
        ("plain", "plain has no kustomization.yaml"),
        ("empty", "empty renders no Kubernetes objects"),
        ("broken", ".*gone.yaml"),
    ],
)
def test_problems_say_where_and_what(tmp_path, path, expected):
    with pytest.raises(InputError, match=f"^here.kustomize: {expected}"):
        build(tmp_path, path)
