"""What every source takes and gives."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pulumi_slipway.objects import Object, Ref

FieldPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Manifest:
    obj: Object
    origin: str
    """Where it came from, for messages."""
    generated: Sequence[FieldPath] = ()
    """Text that differs at each rendering, such as a chart's random password. The first value is kept."""
    secret: Sequence[FieldPath] = ()
    """Values that come from a secret setting."""

    @property
    def ref(self) -> Ref:
        return Ref.of(self.obj)


@dataclass(frozen=True)
class Step:
    """Work that applying objects cannot express, such as a chart's hooks. The plugin runs it as a gate.

    It is deleted in reverse like everything else: before what it comes `after`, and after what it comes `before`.
    """

    action: str
    """The module under `actions/` that does the work."""
    name: str
    """Unique in the cluster. It goes into the gate's name, so it holds no component or version."""
    namespace: str
    """The step comes after this Namespace, if the stack has it."""
    spec: Mapping[str, Any]
    """JSON, stored as a secret. The step runs again when this changes."""
    after: Collection[Ref] = ()
    before: Collection[Ref] = ()
    generated: Sequence[FieldPath] = ()
    """As for a manifest, within `spec`."""


@dataclass(frozen=True)
class Capabilities:
    """What a cluster offers. Both are empty if there is no cluster to ask."""

    version: str = ""
    api_versions: Sequence[str] = ()
    """Each `group/version` and `group/version/Kind`, as Helm lists them."""


@dataclass(frozen=True)
class Context:
    root: Path
    """The project's folder, which paths start from."""
    component: str
    namespace: str
    place: str
    """Where the source's setting was written. Every problem's message starts with it."""
    capabilities: Callable[[], Capabilities] = Capabilities
    """The target's, plus the kinds of the stack's other CRDs. Calling it may ask the cluster."""
    secrets: Collection[str] = ()
    """The values in the settings that are secret."""


@dataclass(frozen=True)
class Rendered:
    manifests: Sequence[Manifest]
    steps: Callable[[Sequence[Manifest]], Sequence[Step]] = field(default=lambda placed: ())
    """Given this source's manifests as they will be applied: patched, filtered and in their namespaces."""


def value_at(value: Any, path: FieldPath) -> Any:
    """None if there is nothing there."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def replaced(value: Any, path: FieldPath, change: Callable[[Any], Any]) -> Any:
    """A copy with `change` applied to what is at `path`, if anything is."""
    if not path:
        return change(value)
    if not isinstance(value, dict | list) or value_at(value, path[:1]) is None:
        return value
    copy: Any = value.copy()
    copy[path[0]] = replaced(copy[path[0]], path[1:], change)
    return copy
