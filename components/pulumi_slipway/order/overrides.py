"""Edges ruled out before cycles are judged: those the user drops, and those into settled groups."""

from collections.abc import Sequence

from pulumi_slipway.errors import InputError
from pulumi_slipway.objects import Ref
from pulumi_slipway.order.bundle import Bundle
from pulumi_slipway.order.evidence import Candidate, Evidence
from pulumi_slipway.order.model import Group
from pulumi_slipway.order.notes import Notes


class Overrides:
    def __init__(self, bundle: Bundle, groups: Sequence[Group], settled: Sequence[str]) -> None:
        self._bundle = bundle
        self._settled = {ref for name in settled for ref in bundle.members.get(name, ())}
        self._drops = {(before, after) for group in groups for before, after in group.drop_edges}
        named = {identity for pair in self._drops for identity in pair}
        self._ids = {ref: str(ref) for ref in bundle.objects if str(ref) in named} if named else {}
        self._used: set[tuple[str, str]] = set()

    def allows(self, before: Ref, after: Ref) -> bool:
        return not self.drops(before, after) and not self._too_late(before, after)

    def drops(self, before: Ref, after: Ref) -> bool:
        return before in self._ids and (self._ids[before], self._ids.get(after)) in self._drops

    def apply(self, candidates: list[Candidate], notes: Notes) -> list[Candidate]:
        if not self._drops and not self._settled:
            return candidates
        kept, problems = [], []
        for candidate in candidates:
            before, after = candidate.before, candidate.after
            if candidate.instead and self.drops(after, before):
                self._used.add((str(after), str(before)))
            if candidate.evidence is not Evidence.DECLARED and self.drops(before, after):
                self._used.add((str(before), str(after)))
            elif not self._too_late(before, after):
                kept.append(candidate)
            else:
                supplier, user = self._bundle.group_of[before].name, self._bundle.group_of[after].name
                if self._bundle.crds.get(after.group_kind) == before:
                    problems.append(
                        f"Component {user} holds {after.kind} objects, but their CRD, {before.name}, comes from "
                        f"{supplier}, which is declared later. Declare the operator {supplier} first."
                    )
                if candidate.evidence is not Evidence.SUPPORT:
                    notes.add(after, f"does not wait for {before}: component {supplier} is declared after {user}")
        if problems:
            raise InputError(sorted(problems))
        for before_id, after_id in self._drops - self._used:
            notes.add("dropEdges", f"names {before_id} -> {after_id}, which matches no inferred edge")
        return kept

    def _too_late(self, before: Ref, after: Ref) -> bool:
        return after in self._settled and before not in self._settled
