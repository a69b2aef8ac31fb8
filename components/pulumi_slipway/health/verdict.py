"""What a health check answers, and what it may look at."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from pulumi_slipway.objects import Object, Ref


class State(StrEnum):
    AVAILABLE = "Available"
    PROGRESSING = "Progressing"
    DEGRADED = "Degraded"
    UNHEALTHY = "Unhealthy"

    @property
    def severity(self) -> int:
        return list(State).index(self)


@dataclass(frozen=True)
class Verdict:
    state: State
    reason: str
    """One CamelCase word: the controller's own where it gave one."""
    message: str
    """The controller's own words where it gave any. It does not repeat the judged object's ID."""
    final: bool = False
    """Waiting cannot help, so a gate fails at once. Other Degraded and Unhealthy states get a grace period."""
    notes: tuple[str, ...] = ()
    """Worth saying, never waited on: leftover pods, or that only a settling time passed."""
    trail: tuple[Ref, ...] = ()
    """The relatives that lead to the root cause, nearest first: say a Deployment, then its pod."""
    container: str = ""
    """The crashing container, if the trail (or else the judged object) ends at its pod."""
    expires: datetime | None = None
    """When time alone may change this verdict."""


class Relatives(Protocol):
    """The rest of the cluster, or of a file. Each distinct question to a live cluster costs a watch."""

    def get(self, ref: Ref) -> Object | None: ...

    def all(self, group: str, kind: str, namespace: str) -> Sequence[Object]:
        """The objects of a kind in a namespace, or everywhere if it is empty."""

    def crd(self, group: str, kind: str) -> Object | None: ...

    def complete(self, group: str, kind: str, namespace: str) -> bool:
        """Whether `all` and `get` see every such object, so that absence means something."""
