"""What is about to be deleted. Its plain form is stored in Pulumi's state, so it may only gain keys."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pulumi_slipway.health import produces
from pulumi_slipway.objects import Object, Ref, entries, text
from pulumi_slipway.teardown.olm import subscribed

GroupKind = tuple[str, str]


@dataclass(frozen=True)
class Teardown:
    objects: frozenset[Ref] = frozenset()
    operators: Mapping[GroupKind, frozenset[Ref]] = field(default_factory=dict)
    """What runs each custom kind."""
    offspring: Mapping[Ref, Ref] = field(default_factory=dict)
    """What the stack's objects produce without an owner reference, and from which. A name's `#` is any number."""

    def only(self, refs: Collection[Ref]) -> "Teardown":
        namespaces = {ref.name for ref in refs if ref.kind == "Namespace"}
        return Teardown(
            self.objects & frozenset(refs),
            {kind: runners for kind, runners in self.operators.items() if not runners.isdisjoint(refs)},
            {made: maker for made, maker in self.offspring.items() if made.namespace in namespaces or maker in refs},
        )

    def __or__(self, newer: "Teardown") -> "Teardown":
        return Teardown(
            self.objects | newer.objects, {**self.operators, **newer.operators}, {**self.offspring, **newer.offspring}
        )

    def to_plain(self) -> dict[str, Any]:
        plain = {
            "objects": sorted(map("/".join, self.objects)),
            "operators": {"/".join(kind): sorted(map("/".join, refs)) for kind, refs in self.operators.items()},
            "offspring": {"/".join(made): "/".join(maker) for made, maker in self.offspring.items()},
        }
        return {key: value for key, value in plain.items() if value}

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any] | None) -> "Teardown":
        plain = plain or {}
        return cls(
            frozenset(map(_ref, plain.get("objects", ()))),
            {
                (kind.split("/")[0], kind.split("/")[1]): frozenset(map(_ref, refs))
                for kind, refs in plain.get("operators", {}).items()
            },
            {_ref(made): _ref(maker) for made, maker in plain.get("offspring", {}).items()},
        )


def offspring_of(objects: Iterable[Object]) -> dict[Ref, Ref]:
    found: dict[Ref, Ref] = {}
    for obj in objects:
        ref = Ref.of(obj)
        found |= subscribed([obj])
        found |= dict.fromkeys(produces(obj), ref)
        if ref.group_kind == ("apps", "StatefulSet"):
            for template in entries(obj, "spec", "volumeClaimTemplates"):
                name = f"{text(template, 'metadata', 'name')}-{ref.name}-#"
                found[Ref("", "PersistentVolumeClaim", ref.namespace, name)] = ref
    return found


def _ref(written: str) -> Ref:
    return Ref(*written.split("/", 3))
