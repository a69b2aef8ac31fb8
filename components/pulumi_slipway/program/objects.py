"""Registers Kubernetes objects with Pulumi."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pulumi

from pulumi_slipway.checks import replacement
from pulumi_slipway.checks.inspection import LiveObject
from pulumi_slipway.checks.provider import KUBERNETES_VERSION
from pulumi_slipway.drift.updates import WATCHED_BY_PROVIDER
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import SECRET, Object, Ref
from pulumi_slipway.kube.paths import Path, show_path
from pulumi_slipway.kube.values import when_known
from pulumi_slipway.order import Role
from pulumi_slipway.program.batch import Batch
from pulumi_slipway.program.nulls import without_nulls
from pulumi_slipway.program.run import ProgramRun
from pulumi_slipway.program.sdk import without_stack_trace
from pulumi_slipway.program.secrecy import holds_secret
from pulumi_slipway.program.update_plans import as_planned, state_mark
from pulumi_slipway.state.gates import FORMAT

# Its refresh would mark these as failed, and so as changed, while they lack endpoints or an address.
_NEVER_AWAITED = (("", "Service"), ("networking.k8s.io", "Ingress"))
_MAKES_PODS = {
    "": ("ReplicationController",),
    "apps": ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"),
    "batch": ("CronJob", "Job"),
}
_ROLES = [f"slipway:index:{role.title()}" for role in Role]
_PLATFORM = "slipway:index:Platform"
_PARENTS = [parents for role in _ROLES for parents in (role, f"{_PLATFORM}${role}")]


class KubernetesObject(pulumi.CustomResource):
    """The resource for an object. The CRDs of an API group may share one, which has no `metadata`."""

    metadata: pulumi.Output[dict[str, Any] | None]

    def __init__(self, resource_type: str, name: str, inputs: Object, options: pulumi.ResourceOptions) -> None:
        with without_stack_trace():
            super().__init__(resource_type, name, inputs, options)
        ProgramRun.current().note_declared(self)
        ProgramRun.current().objects.add(self)

    def metadata_of(self, ref: Ref) -> pulumi.Output[dict[str, Any] | None]:
        return self.metadata


class ProviderObject(KubernetesObject):
    """A resource of pulumi-kubernetes."""

    def __init__(self, obj: Object, name: str, options: pulumi.ResourceOptions, schema: Object) -> None:
        secrets = ["data", "stringData"] if Ref.of(obj).group_kind == SECRET else []
        inputs = as_planned(obj)
        inputs = inputs | {key: pulumi.Output.secret(inputs[key]) for key in secrets if inputs.get(key) is not None}
        options.version = KUBERNETES_VERSION
        # `kubectl apply` copies a Secret's data into an annotation, and a controller may quote a secret in a status.
        hidden = [*secrets, "metadata"] if secrets else []
        options.additional_secret_outputs = [*hidden, "status"] if holds_secret(obj) else hidden
        super().__init__(type_of(obj), name, without_nulls(inputs, schema), options)


class Crd(KubernetesObject):
    """A resource of Slipway's plugin, which keeps `versions` out of the state."""

    def __init__(self, obj: Object, name: str, options: pulumi.ResourceOptions, ignored: Sequence[Path]) -> None:
        super().__init__(marks.CRD_TYPE, name, crd_inputs(obj, ignored), options)


def crd_inputs(obj: Object, ignored: Sequence[Path]) -> Object:
    spec = obj.get("spec")
    return obj | {
        "format": FORMAT,
        "ignored": list(map(show_path, ignored)) or None,
        "spec": spec.apply(_without_versions) if isinstance(spec, pulumi.Output) else _without_versions(spec),
        "versions": spec.apply(_versions) if isinstance(spec, pulumi.Output) else _versions(spec),
    }


def _without_versions(spec: Object | None) -> Object:
    return {key: value for key, value in (spec or {}).items() if key != "versions"}


def _versions(spec: Object | None) -> pulumi.Input[str]:
    """As one text, because the SDK takes long over each value."""
    versions = (spec or {}).get("versions")
    try:
        return json.dumps(versions)
    except TypeError:
        return pulumi.Output.json_dumps(versions)


def type_of(obj: Object) -> str:
    api_version = obj["apiVersion"] if "/" in obj["apiVersion"] else f"core/{obj['apiVersion']}"
    return f"kubernetes:{api_version}:{obj['kind']}"


def with_annotations(obj: Object, ours: Mapping[str, Any]) -> Object:
    """Adds Slipway's marks, and its defaults for how pulumi-kubernetes applies and deletes the object."""
    ref = Ref.of(obj)
    # Otherwise each create gets a random one, and conflicts with the last when a retained object is taken back.
    defaults = {"pulumi.com/patchFieldManager": marks.FIELD_MANAGER}
    defaults["pulumi.com/patchForce"] = "true"  # before_apply.py refuses the conflicts that matter before each apply
    if ref.group_kind in (*WATCHED_BY_PROVIDER, *_NEVER_AWAITED):
        # pulumi-kubernetes would wait for these in its own way, and hold one of the engine's workers meanwhile.
        # This is true at once. `skipAwait` would also skip the wait for the object to be deleted.
        is_marked = marks.DECLARED in ours and ref.group_kind in WATCHED_BY_PROVIDER
        on_mark = f"jsonpath={{.metadata.annotations['{marks.DECLARED}']}}={ours.get(marks.DECLARED)}"
        defaults["pulumi.com/waitFor"] = on_mark if is_marked else "jsonpath={.metadata.name}"
    if ref.kind not in _MAKES_PODS.get(ref.group, ()):
        # The default, foreground, takes away a resource's children while its finalizer may still need them.
        defaults["pulumi.com/deletionPropagationPolicy"] = "background"

    def merge(theirs: Mapping[str, Any] | None) -> dict[str, Any]:
        skipped = ref.group_kind in _NEVER_AWAITED and "pulumi.com/waitFor" not in (theirs or {})
        usual = defaults | ({"pulumi.com/skipAwait": "true"} if skipped else {})
        return {**usual, **{k: v for k, v in (theirs or {}).items() if k not in marks.ANNOTATIONS}, **ours}

    theirs = obj["metadata"].get("annotations")
    annotations = theirs.apply(merge) if isinstance(theirs, pulumi.Output) else merge(theirs)
    return obj | {"metadata": obj["metadata"] | {"annotations": annotations}}


def marks_for(declared: Object, urn: pulumi.Output[str], batch: Batch) -> dict[str, Any]:
    ref = Ref.of(declared)
    live = batch.live(ref)
    ours: dict[str, Any] = {
        marks.STACK: ProgramRun.current().stack,
        marks.STATE: state_mark(batch.state_id),
        marks.RESOURCE: urn.apply(lambda whole: whole.split("::", 2)[2]),
    }
    if ref not in batch.teardown.objects:
        ours[marks.RETAIN] = "true"
    if live.stays_after_the_stack(ref):
        ours[marks.ADOPTED] = "true"
    if live.update.declared_mark:
        ours[marks.DECLARED] = live.update.declared_mark
    if live.update.in_place_mark:
        ours[marks.IN_PLACE] = live.update.in_place_mark
    if replacement.can_hold_data(ref):
        ours[marks.FIXED] = _fixed_digest(declared, live)
    return ours


def aliases_of(urn: pulumi.Output[str], live: LiveObject, has_history: bool) -> list[Any]:
    """Without an alias, Pulumi would apply a moved object under its new URN, and then delete it under the old."""
    if live.urn_tail:
        was = f"urn:pulumi:{pulumi.get_stack()}::{pulumi.get_project()}::{live.urn_tail}"
        # The mark is ahead of the state if the apply that moved the object was never recorded.
        return list(dict.fromkeys([was, *(_under(parents, was) for parents in _PARENTS)]))
    # The object is not in the cluster to say where it was, but it may be in the state.
    return [urn.apply(partial(_under, parents)) for parents in _PARENTS] if has_history else []


def crd_aliases(urn: pulumi.Output[str], aliases: list[Any]) -> list[Any]:
    """Each with both types. That of format 1 makes the migration an update, which leaves nothing to delete."""
    return [
        when_known(each, spelling) for each in (urn, *aliases) for spelling in (marks.as_registered, marks.as_marked)
    ]


def _under(parents: str, urn: str) -> str:
    return re.sub(rf"({_PLATFORM}\$)?({'|'.join(_ROLES)})", parents, urn, count=1)


def _fixed_digest(obj: Object, live: LiveObject) -> pulumi.Input[str]:
    def checked(spec: Any) -> str:
        if words := replacement.objection(obj | {"spec": spec}, live):
            raise pulumi.RunError(words)
        return replacement.fixed_digest(obj | {"spec": spec})

    spec = obj.get("spec")
    return checked(spec) if replacement.has_known_fields(obj) else pulumi.Output.from_input(spec).apply(checked)
