"""What the state holds of a set of CRDs: those of one API group that are applied together."""

from collections.abc import Iterator

from pydantic import Field

from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Object, Ref, mapping, text
from pulumi_slipway.state.gates import FORMAT, Stored
from pulumi_slipway.state.packing import pack, unpack


class SetInputs(Stored):
    """What the engine stores of a set's inputs, and shows in a diff."""

    format: int = FORMAT
    crds: dict[str, str]
    """The digest of each, by its name."""
    ignored: dict[str, list[str]] | None = None
    """Here, because the engine saves new inputs without an update too."""
    status: str | None = None
    """Unknown in a preview that must not dry-run them."""


class Member(Stored):
    """A CRD of a set, with what a resource of its own would have."""

    inputs: Object
    outputs: Object


class SetOutputs(Stored):
    """The CRDs that a set holds. After a failure, these may be fewer than its inputs name."""

    members: dict[str, Member] = Field(default_factory=dict)

    def packed(self) -> Object:
        return pack(self.to_plain(), ["members"])

    @classmethod
    def unpacked(cls, outputs: Object) -> "SetOutputs":
        return cls.model_validate(unpack(outputs))


def members_as_resources(resource: Object) -> Iterator[Object]:
    """From the state's record of a set. Each has the set's ID and options."""
    for name, member in SetOutputs.unpacked(mapping(resource, "outputs")).members.items():
        yield resource | {"urn": member_urn(text(resource, "urn"), name)} | member.to_plain()


def member_urn(set_urn: str, name: str) -> str:
    """No resource has it. It is what the CRD's mark ends with."""
    start, _, set_name = set_urn.rpartition("::")
    return f"{start}::{marks.resource_name(Ref(*CRD, '', name), marks.key_of_set(set_name))}"
