"""Sets of CRDs. A real operator has dozens, and a resource for each would cost two checkpoints and a place in the rest.

The engine deletes only whole resources, after all that depends on them. So a set that loses a CRD asks to be replaced.
The new one takes the others over as they are, and the old one's deletion takes only what nothing else holds.
"""

import threading
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from pulumi_slipway.checks.applies import Apply
from pulumi_slipway.cluster.client import side_by_side
from pulumi_slipway.drift import schemas
from pulumi_slipway.errors import SlipwayError, some_of
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Object, Ref, dig, mapping, strings, text
from pulumi_slipway.kube.values import digest, values_in
from pulumi_slipway.state.crd_sets import Member, SetInputs, SetOutputs
from pulumi_slipway.state.crds import VERSIONS, Declared, Field
from pulumi_slipway.state.saved import SavedState
from pulumi_slipway.state.wire import UNKNOWN

if TYPE_CHECKING:
    from pulumi_slipway.plugin.session import Session

_APPLIES_AT_ONCE = 8


class Change(Enum):
    """What happens to one CRD of a set."""

    JOINS = auto()
    DIFFERS = auto()
    LEAVES = auto()


class CrdSets:
    """One cluster's sets, for one run. `Crds` does the work on each CRD."""

    def __init__(self, session: "Session") -> None:
        self._session = session
        self._crds = session.crds
        self._turn = threading.Semaphore(_APPLIES_AT_ONCE)
        self._wanted: dict[str, Object] = {}
        """The inputs of each member, of which the engine keeps only a digest."""
        self._previous: dict[str, Member] = {}
        """The engine does not tell a replacement what it replaces."""
        self._declared: set[str] = set()
        self._retained: set[str] = set()

    def note_program(self, declared: Iterable[str], retained: Iterable[str]) -> None:
        """The engine's requests leave out what a failure or `--target` skips."""
        self._declared.update(declared)
        self._retained.update(retained)

    def check(self, news: Object) -> SetInputs:
        members = {name: self._crds.check(inputs) for name, inputs in mapping(news, "crds").items()}
        self._wanted |= members
        return SetInputs(
            crds={name: UNKNOWN if UNKNOWN in values_in(each) else digest(each) for name, each in members.items()},
            ignored={name: strings(each, "ignored") for name, each in members.items() if each.get("ignored")} or None,
            status=news.get("status"),
        )

    def changes(self, urn: str, was: SetInputs, recorded: SetOutputs, new: SetInputs) -> dict[str, Change]:
        self._previous |= recorded.members
        changes = dict.fromkeys(new.crds.keys() - recorded.members.keys(), Change.JOINS)
        for name, member in recorded.members.items():
            if name not in new.crds:
                changes[name] = Change.LEAVES
            elif name not in self._wanted:  # a refresh, which has no manifests
                changes |= {name: Change.DIFFERS} if was.crds.get(name) != new.crds[name] else {}
            elif fields := self._changed_fields(name, member):
                changes[name] = Change.DIFFERS
                self._show_fields(urn, name, member, fields)
        if leaving := sorted(name for name in changes if changes[name] is Change.LEAVES):
            self._session.log("info", urn, self._words_on_replacement(leaving))
        return changes

    def with_history(self, apply: Apply, live: Object, saved: Callable[[], SavedState]) -> Apply | None:
        """Fills in what the engine's hook cannot know. None for a member that is not to be applied."""
        name = apply.ref.name
        is_member = name in self._wanted
        if name not in self._previous and apply.saved is None and apply.reviewed.is_own and apply.reviewed.is_in_a_set:
            self._previous |= _held_by_a_set(saved(), name, text(live, "metadata", "uid"))
        previous = self._previous.get(name) if apply.saved is None else None
        if is_member and previous and not self._changed_fields(name, previous):
            return None
        apply = replace(apply, wanted=self._wanted[name]) if is_member else apply
        return replace(apply, last_applied=previous.inputs, saved=previous.outputs) if previous else apply

    def apply(self, recorded: SetOutputs, new: SetInputs, *, preview: bool) -> tuple[SetOutputs, list[str]]:
        """Also returns the failures. A CRD that fails keeps its old record."""
        self._previous |= recorded.members
        failures = []

        def apply_one(name: str) -> Member | None:
            try:
                return self._apply(name, untried=new.status == UNKNOWN, preview=preview)
            except SlipwayError as error:
                failures.append(f"{_ref(name)}: {error}")
                return self._previous.get(name)

        members = {name: member for name, member in side_by_side(apply_one, new.crds).items() if member}
        return SetOutputs(members=members), sorted(failures)

    def read(self, was: SetInputs, recorded: SetOutputs) -> tuple[SetInputs, SetOutputs]:
        """As they are in the cluster."""
        digests = dict(was.crds)

        def read_one(name: str) -> Member | None:
            member = recorded.members[name]
            applied = member.inputs | {"ignored": (was.ignored or {}).get(name, [])}
            found = self._crds.read(applied, member.outputs)
            if found is None:
                digests.pop(name, None)
                return None
            inputs, record = found
            if Declared.of(inputs).changes_from(Declared.of(applied)):
                digests[name] = digest(inputs)
            return Member(inputs=inputs, outputs=record.to_plain())

        members = {name: member for name, member in side_by_side(read_one, recorded.members).items() if member}
        return was.model_copy(update={"crds": digests}), SetOutputs(members=members)

    def delete(self, urn: str, set_id: str, recorded: SetOutputs, timeout: float) -> None:
        """A set lets go of a declared CRD only once another resource has it."""
        members = recorded.members
        in_doubt = members.keys() - self._crds.applied - self._retained
        own = [name for name in sorted(in_doubt) if self._is_to_delete(urn, set_id, name, members[name])]
        if unheld := [str(_ref(name)) for name in own if name in self._declared]:
            raise SlipwayError(
                f"the set stays in the state, because this run left out the new resource for {some_of(unheld)}. "
                "No CRD of it was deleted. The next whole `pulumi up` finishes the move"
            )
        side_by_side(lambda name: self._crds.delete(urn, members[name].inputs, members[name].outputs, timeout), own)

    def _apply(self, name: str, *, untried: bool, preview: bool) -> Member | None:
        wanted = self._wanted[name]
        previous = self._previous.get(name)
        if previous and not self._changed_fields(name, previous):
            self._crds.applied.add(name)
            return Member(inputs=wanted, outputs=previous.outputs)
        was = previous or Member(inputs={}, outputs={})
        new = wanted | {"status": UNKNOWN} if untried else wanted
        with self._turn:
            if self._session.cancelled.is_set():
                raise SlipwayError("interrupted")
            record = self._crds.apply(was.inputs, was.outputs, new, preview=preview)
        is_known = UNKNOWN not in values_in(wanted)
        return Member(inputs=wanted, outputs=record.to_plain()) if record and is_known else previous

    def _is_to_delete(self, urn: str, set_id: str, name: str, member: Member) -> bool:
        """Several resources hold a CRD while it moves. The latest comes first in the state, and has the last word."""
        state_id = marks.state_of(member.inputs)
        live = self._session.client.find(_ref(name), metadata_only=True)
        has_another_key = marks.state_of(live or {}) not in (None, state_id)
        if has_another_key and text(live, "metadata", "uid") == text(member.outputs, "metadata", "uid"):
            return False
        holders = self._session.state_before_deletions_of(urn, state_id).holders_of(_ref(name), state_id)
        others = [holder for holder in holders if holder.get("id") != set_id]
        if others and name in self._declared:
            return False
        return not any(other is holders[0] or other.get("retainOnDelete") for other in others)

    def _changed_fields(self, name: str, member: Member) -> list[Field]:
        return self._crds.changed_fields(member.inputs, member.outputs, self._wanted[name])

    def _show_fields(self, urn: str, name: str, member: Member, fields: Collection[Field]) -> None:
        was = Declared.of(member.inputs)
        new = Declared.of(self._wanted[name])
        shown = (field for field in fields if field != VERSIONS and field[-1] not in marks.ANNOTATIONS)
        found = [schemas.Difference(field, dig(was.outline, *field), dig(new.outline, *field)) for field in shown]
        found = [each for each in found if each.live != each.declared]
        if VERSIONS in fields:
            digests = schemas.Difference(VERSIONS, dig(was.outline, *VERSIONS), dig(new.outline, *VERSIONS))
            found += self._crds.changes_in_versions(new) or [digests]
        if found:
            lines = [f"{_ref(name)}:", *schemas.describe(found, with_values=True)]
            self._session.log("info", urn, self._session.mask("\n".join(lines)))

    def _words_on_replacement(self, leaving: Collection[str]) -> str:
        dropped = [str(_ref(name)) for name in leaving if name not in self._declared]
        effect = f"Only what leaves the stack can be deleted: {', '.join(dropped)}" if dropped else "No CRD is deleted"
        return f"The set is replaced in the state alone, and its CRDs stay as they are. {effect}"


def _held_by_a_set(saved: SavedState, name: str, uid: str) -> dict[str, Member]:
    for resource in saved.object_resources:
        if resource["type"] == marks.CRD_SET_TYPE and text(resource, "outputs", "metadata", "uid") == uid:
            return {name: Member(inputs=resource["inputs"], outputs=resource["outputs"])}
    return {}


def _ref(name: str) -> Ref:
    return Ref(*CRD, "", name)
