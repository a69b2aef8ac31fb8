"""Reads how a state has its CRDs. In format 1 each has a resource of pulumi-kubernetes'."""

from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Object, Ref, mapping
from pulumi_slipway.state.gates import CrdSafeguards
from pulumi_slipway.state.saved import SavedState


def unmigrated_crds(saved: SavedState, state_id: str) -> dict[str, Object]:
    """Their resources, by the CRD's name."""
    found = {}
    for resource in saved.resources:
        inputs = mapping(resource, "inputs")
        ref = Ref.of(inputs)
        if resource["type"].startswith("kubernetes:") and ref.group_kind == CRD and marks.state_of(inputs) == state_id:
            found[ref.name] = resource
    return found


def crds_by_themselves(saved: SavedState) -> set[str]:
    """Those with a resource of their own, of any type. It must go on, or the engine would delete the CRD with it."""
    refs = (Ref.of(saved.object_of(each)) for each in saved.object_resources if each["type"] != marks.CRD_SET_TYPE)
    return {ref.name for ref in refs if ref.group_kind == CRD}


def crd_safeguards(saved: SavedState, state_id: str) -> CrdSafeguards:
    """Those that came from neither Slipway nor a parent."""
    crds = unmigrated_crds(saved, state_id)
    parents = {resource["urn"]: resource for resource in saved.resources}

    def has_its_own(name: str, option: str) -> bool:
        return bool(crds[name].get(option)) and not mapping(parents, crds[name].get("parent", "")).get(option)

    unmarked = (name for name in crds if marks.RETAIN not in mapping(crds[name], "inputs", "metadata", "annotations"))
    return CrdSafeguards(
        retained=[name for name in unmarked if has_its_own(name, "retainOnDelete")],
        protected=[name for name in crds if has_its_own(name, "protect")],
    )
