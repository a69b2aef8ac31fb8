"""Readiness logic that users write themselves."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Rule:
    kind: str
    group: str | None = None
    name: str | None = None
    namespace: str | None = None
    condition: str | None = None
    field: str | None = None
    equals: Any = None
    current: str | None = None
    in_progress: str | None = None
    failed: str | None = None
