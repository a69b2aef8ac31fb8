"""A stack's saved state. The engine offers no way to read it, so this asks the `pulumi` command."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import Object, Ref, entries, mapping, text
from pulumi_slipway.pulumi_cli import failure, run_pulumi
from pulumi_slipway.state.crd_sets import members_as_resources
from pulumi_slipway.state.gates import GATE_TYPE, PACKAGE
from pulumi_slipway.state.packing import unpack
from pulumi_slipway.state.wire import SIGNATURE
from pulumi_slipway.teardown.model import Teardown


def name_in(urn: str) -> str:
    return urn.split("::", 3)[3]


def is_object(resource_type: str) -> bool:
    """Whether such a resource stands for a Kubernetes object, which its inputs and its outputs both name."""
    return resource_type.startswith("kubernetes:") or resource_type == marks.CRD_TYPE


def unpacked(resource: Object) -> Object:
    is_ours = text(resource, "type").startswith(f"{PACKAGE}:")
    return resource | {"inputs": unpack(mapping(resource, "inputs"))} if is_ours else resource


@dataclass(frozen=True)
class SavedState:
    """Pulumi's records of the resources, in dependency order. Secrets stay encrypted."""

    resources: Sequence[Object] = ()

    @classmethod
    def read(cls, stack: str | None, folder: Path, program: str = "pulumi") -> "SavedState":
        """Without a stack's name, reads the selected one."""
        done = run_pulumi(["stack", "export", *([f"--stack={stack}"] if stack else [])], folder, program=program)
        if done.returncode:
            raise SlipwayError(f"cannot read the stack's state: {failure(done)}")
        return cls([*map(unpacked, entries(json.loads(done.stdout), "deployment", "resources"))])

    @cached_property
    def state_ids(self) -> set[str]:
        """One for each cluster key."""
        return {text(each, "id") for each in self.resources if each["type"] == f"pulumi:providers:{PACKAGE}"}

    @cached_property
    def object_resources(self) -> list[Object]:
        """Those of Kubernetes objects. A set of CRDs gives one for each."""
        found: list[Object] = []
        for resource in self.resources:
            if resource["type"] == marks.CRD_SET_TYPE:
                found += members_as_resources(resource)
            elif is_object(resource["type"]):
                found.append(resource)
        return found

    @cached_property
    def by_name(self) -> dict[str, Object]:
        """The resources of objects. Of several with one name, the latest."""
        return {name_in(resource["urn"]): resource for resource in reversed(self.object_resources)}

    def holders_of(self, ref: Ref, state_id: str | None) -> list[Object]:
        """The latest first."""
        return [each for each in self._by_ref.get(ref, ()) if marks.state_of(mapping(each, "inputs")) == state_id]

    @cached_property
    def objects(self) -> dict[Ref, Object]:
        """Each object that Pulumi would delete, as it last saw it; empty if it was someone else's by then."""
        objects = map(self.object_of, self._to_delete)
        return {Ref.of(obj): obj if marks.state_of(obj) in self.state_ids else {} for obj in objects}

    def object_of(self, resource: Object) -> Object:
        """A Secret's metadata is encrypted, so it comes from its inputs and from the gate that awaited it."""
        outputs = mapping(resource, "outputs")
        if SIGNATURE not in mapping(outputs, "metadata"):
            return outputs
        obj = outputs | {"metadata": mapping(resource, "inputs", "metadata")}
        uid = self._uids.get((marks.state_of(obj), Ref.of(obj)), "")
        return obj | {"metadata": obj["metadata"] | {"uid": uid}}

    def resource_to_delete(self, name: str, uid: str) -> Object | None:
        """The one of that name, or else the one for the object with that UID."""
        return self._by_name_or_uid.get(name) or (self._by_name_or_uid.get(uid) if uid else None)

    def teardown(self, state_id: str) -> Teardown:
        """All that any of its gates guards."""
        parts = (Teardown.from_plain(mapping(gate, "inputs", "teardown")) for gate in self.gates(state_id))
        return reduce(Teardown.__or__, parts, Teardown())

    def gates(self, state_id: str) -> list[Object]:
        return [r for r in self.resources if r["type"] == GATE_TYPE and text(r, "inputs", "state") == state_id]

    @cached_property
    def _by_ref(self) -> dict[Ref, list[Object]]:
        found: dict[Ref, list[Object]] = {}
        for resource in self.object_resources:
            found.setdefault(Ref.of(self.object_of(resource)), []).append(resource)
        return found

    @cached_property
    def _to_delete(self) -> list[Object]:
        return [resource for resource in self.object_resources if not resource.get("retainOnDelete")]

    @cached_property
    def _by_name_or_uid(self) -> dict[str, Object]:
        """A set is left out, since it deletes no CRD that the program declares."""
        by_name = [resource for resource in self._to_delete if resource["type"] != marks.CRD_SET_TYPE]
        ours = [resource for resource in by_name if marks.owner_of(mapping(resource, "inputs"))]
        by_uid = {text(self.object_of(resource), "metadata", "uid"): resource for resource in ours}
        return by_uid | {name_in(resource["urn"]): resource for resource in by_name}

    @cached_property
    def _uids(self) -> dict[tuple[str | None, Ref], str]:
        inputs = [mapping(resource, "inputs") for resource in self.resources if resource["type"] == GATE_TYPE]
        return {(each["state"], Ref.parse(ref)): uid for each in inputs for ref, uid in mapping(each, "uids").items()}
