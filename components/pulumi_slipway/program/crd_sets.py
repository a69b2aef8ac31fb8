"""Puts the CRDs of one API group into one resource."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pulumi

from pulumi_slipway.checks.inspection import LiveObject
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import Object, Ref, mapping
from pulumi_slipway.program.batch import Batch
from pulumi_slipway.program.objects import KubernetesObject, aliases_of
from pulumi_slipway.state.crd_sets import SetOutputs
from pulumi_slipway.state.gates import FORMAT
from pulumi_slipway.state.packing import PACKED


class CrdSet(KubernetesObject):
    """A resource of Slipway's plugin."""

    packed: pulumi.Output[str | None]

    def __init__(self, name: str, members: Mapping[str, Object], status: Any, options: pulumi.ResourceOptions) -> None:
        """`members` has the inputs that each would have by itself."""
        inputs = {"format": FORMAT, "crds": members, "status": status, "metadata": None, PACKED: None}
        super().__init__(marks.CRD_SET_TYPE, name, inputs, options)
        self._outputs = self.packed.apply(lambda packed: SetOutputs.unpacked({PACKED: packed} if packed else {}))

    def metadata_of(self, ref: Ref) -> pulumi.Output[dict[str, Any] | None]:
        def of_member(outputs: SetOutputs) -> Any:
            if member := outputs.members.get(ref.name):
                return mapping(member.outputs, "metadata")
            return pulumi.UNKNOWN if pulumi.runtime.is_dry_run() else None

        return self._outputs.apply(of_member)


def sets_among(crds: Iterable[Ref], treatment: Callable[[Ref], Hashable], taken: Collection[str]) -> list[list[Ref]]:
    """Of each API group that is not `taken`, the most CRDs that are treated alike. The others stay by themselves."""
    alike: dict[str, dict[Hashable, list[Ref]]] = defaultdict(lambda: defaultdict(list))
    for ref in sorted(crds):
        alike[group_defined_by(ref)][treatment(ref)].append(ref)
    largest = (max(parts.values(), key=len) for group, parts in alike.items() if group not in taken)
    return [members for members in largest if len(members) > 1]


def group_defined_by(crd: Ref) -> str:
    return crd.name.partition(".")[2]


def set_aliases(urn: pulumi.Output[str], members: Iterable[Ref], batch: Batch, cluster_key: str) -> list[Any]:
    """They only spare the preview a create and a delete. Without them, the CRDs would stay all the same."""
    own = (live for live in map(batch.live, members) if live.is_own and live.is_in_a_set)
    live = next((each for each in own if each.cluster_key in (cluster_key, *batch.former_keys)), LiveObject())
    return aliases_of(urn, replace(live, urn_tail=marks.as_registered(live.urn_tail)), batch.has_history)
