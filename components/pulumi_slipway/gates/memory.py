"""Puts back the first value of each field that a chart generates anew at every rendering."""

import json
from collections.abc import Mapping
from functools import partial
from typing import Any

import pulumi

from pulumi_slipway import marks
from pulumi_slipway.gates.member import Member
from pulumi_slipway.gates.protocol import Phase
from pulumi_slipway.gates.resources import Gate
from pulumi_slipway.objects import Object
from pulumi_slipway.sources.components import Loaded
from pulumi_slipway.sources.model import FieldPath, Manifest, Step, replaced, value_at


class Memory:
    """One gate holds all of a component's values, so that a certificate and its CA stay a pair after a failed run."""

    def __init__(self, member: Member, component: Loaded, start: Gate) -> None:
        fresh = {
            _key("/".join(ref), path): value_at(manifest.obj, path)
            for ref, manifest in component.manifests.items()
            for path in manifest.generated
        }
        fresh |= {_key(f"step:{s.name}", path): value_at(s.spec, path) for s in component.steps for path in s.generated}
        self._values: pulumi.Output[dict[str, str]] | None = None
        if fresh:
            name = marks.with_key(f"generated:{member.name}", member.cluster_key)
            inputs = {"fields": sorted(fresh), "fresh": pulumi.Output.secret(fresh)}
            self._values = Gate(name, Phase.MEMORY, inputs, member.providers, [start]).values

    def restore(self, manifest: Manifest, obj: Object) -> Object:
        for path in manifest.generated:
            obj = replaced(obj, path, partial(self._recalled, _key("/".join(manifest.ref), path)))
        return obj

    def restore_spec(self, step: Step) -> pulumi.Output[str]:
        def with_values(values: Mapping[str, str]) -> str:
            spec = dict(step.spec)
            for path in step.generated:
                spec = replaced(spec, path, partial(values.get, _key(f"step:{step.name}", path)))
            return json.dumps(spec, sort_keys=True)

        values = self._values if step.generated and self._values is not None else pulumi.Output.from_input({})
        return pulumi.Output.secret(values.apply(with_values))

    def _recalled(self, key: str, fresh: Any) -> Any:
        return fresh if self._values is None else self._values.apply(lambda values: values[key])


def _key(subject: str, path: FieldPath) -> str:
    return json.dumps([subject, *path])
