"""Takes a chart from one `up` to the next, with Helm but with no Pulumi and no API server."""

import base64
from dataclasses import replace
from functools import partial

from pulumi_slipway.helm.generated import Value, chosen_values, field_key
from pulumi_slipway.kube.objects import Ref
from pulumi_slipway.kube.secrets import as_stored
from pulumi_slipway.kube.values import replaced, value_at
from pulumi_slipway.sources.model import Capabilities, History
from pulumi_slipway.sources.placement import api_versions_of
from tests.support.charts import render, write_chart

BUILT_IN = ["v1", "v1/ConfigMap", "v1/Secret", "v1/Namespace", "batch/v1/Job"]
BUILT_IN.append("apiextensions.k8s.io/v1/CustomResourceDefinition")


class Release:
    def __init__(self, root, *templates, **chart):
        self.root = root
        self.objects = {}
        self.revisions = {}
        self.generated = {}
        self.rendered = None
        write_chart(root / "demo", *templates, **chart)

    def add(self, obj):
        self.objects[Ref.of(obj)] = as_stored(obj) | {"metadata": obj["metadata"] | {"uid": "any"}}
        if name := Ref.of(obj).namespace:
            self.add({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})

    def up(self, secrets=(), **values):
        """Gives each object's data by its name, decoded."""
        rendered = render(
            self.root,
            {"values": values},
            capabilities=lambda: Capabilities("v1.33.0", [*BUILT_IN, *api_versions_of(self.objects.values())]),
            lookup=lambda lookup: [obj for ref, obj in self.objects.items() if lookup.finds(ref)],
            history=lambda: History(self.revisions),
            secrets=secrets,
        )
        fresh = {
            field_key(item, path): Value(value_at(item.obj, path), item.patterns[value_at(item.obj, path)])
            for item in rendered.manifests
            for path in item.generated
        }
        chosen = chosen_values(fresh, self.generated, is_revised=rendered.revision.is_revised)
        self.generated = {key: replace(fresh[key], text=text) for key, text in chosen.items()}
        self.revisions = {rendered.release.key: rendered.revision}
        self.rendered = rendered
        for item in rendered.manifests:
            obj = item.obj
            for path in item.generated:
                obj = replaced(obj, path, partial(chosen.get, field_key(item, path)))
            self.add(obj)
        return {item.ref.name: _data(self.objects[item.ref]) for item in rendered.manifests}


def secret(name, **data):
    """Each value is a template's expression."""
    lines = "".join(f"\n  {key}: {{{{ {expression} | b64enc | quote }}}}" for key, expression in data.items())
    return f"apiVersion: v1\nkind: Secret\nmetadata: {{name: {name}}}\ndata:{lines}"


def _data(obj):
    data = obj.get("data") or {}
    return {key: base64.b64decode(value).decode() for key, value in data.items()} if obj["kind"] == "Secret" else data
