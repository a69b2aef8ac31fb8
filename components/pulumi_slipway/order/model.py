"""What ordering takes and gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from pulumi_slipway.objects import Object, Ref


class Role(StrEnum):
    OPERATOR = "operator"
    SYSTEM = "system"
    DEPENDENT = "dependent"


class Needs(StrEnum):
    EXISTS = "exists"
    READY = "ready"


@dataclass(frozen=True)
class Group:
    """One component's objects. Namespaces are filled in, and identities are unique across groups."""

    name: str
    role: Role
    objects: Sequence[Object]
    depends_on: Sequence[str] = ()
    """Groups that the user declared must be ready first."""
    drop_edges: Sequence[tuple[str, str]] = ()
    """Inferred edges that the user calls wrong, as (before ID, after ID)."""


@dataclass(frozen=True)
class Edge:
    before: Ref
    after: Ref
    needs: Needs
    reason: str


@dataclass(frozen=True)
class Plan:
    edges: Sequence[Edge]
    """Inferred edges, at most one for each pair, sorted. They form no cycle, even together with `after`."""
    after: Mapping[str, Sequence[str]]
    """For each group, the groups that must be wholly ready before any of its objects: the declared ones."""
    notes: Sequence[str] = field(default=())
    """Edges that gave way, and why."""
