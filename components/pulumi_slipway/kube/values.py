"""Walks the values inside an object, any of which may not be known yet."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol, TypeGuard

from pulumi_slipway.kube.objects import text

FieldPath = tuple[str | int, ...]
UNKNOWN = "\0unknown"
"""Stands for an Output in JSON. No check awaits one, since it may come from an object that waits for the check."""


class Output(Protocol):
    """As much of Pulumi's Output as it takes to work on an object that holds some."""

    def apply(self, change: Callable[[Any], Any]) -> Any: ...

    def from_input(self, value: Any) -> "Output": ...


def is_output(value: object) -> TypeGuard[Output]:
    return hasattr(value, "apply")


def when_known(value: Any, change: Callable[[Any], Any]) -> Any:
    """The changed value, or an Output of it if the value holds one."""
    output = next(filter(is_output, values_in(value)), None)
    return change(value) if output is None else output.from_input(value).apply(change)


def is_unknown(value: object) -> bool:
    if isinstance(value, str):
        return value == UNKNOWN
    return not isinstance(value, dict | list | tuple | int | float | None)


def has_unknown(value: object) -> bool:
    return any(map(is_unknown, values_in(value)))


def as_json(value: Any) -> Any:
    """A copy with UNKNOWN for each Output."""
    return json.loads(json.dumps(value, skipkeys=True, default=lambda _: UNKNOWN))


def as_sent(value: Any) -> Any:
    """What the API server gets of a value of Pulumi's, which drops nulls and holds every number as a float."""
    if isinstance(value, dict):
        return {key: as_sent(item) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [as_sent(item) for item in value if item is not None]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def without_nulls(value: Any) -> Any:
    """Without the keys whose value is null."""
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def leaves(value: Any, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from leaves(item, (*path, index))
    else:
        yield path, value


def rebuilt(value: Any, change: Callable[[FieldPath, Any], Any], path: FieldPath = ()) -> Any:
    """A copy in which `change` has replaced each leaf."""
    if isinstance(value, Mapping):
        return {key: rebuilt(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rebuilt(item, change, (*path, index)) for index, item in enumerate(value)]
    return change(path, value)


def written(path: FieldPath) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".")


def values_in(value: Any) -> Iterator[Any]:
    """As `leaves`, in a third of the time. A CRD has many thousands."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | Mapping):
            pending += reversed(list(item.values()))
        elif isinstance(item, list | tuple):
            pending += reversed(item)
        else:
            yield item


def value_at(value: Any, path: FieldPath) -> Any:
    """None if there is nothing there. In a list, a step may be an item's name."""
    try:
        for step in path:
            if isinstance(value, list) and isinstance(step, str):
                value = {text(item, "name"): item for item in value}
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


def with_entry(value: Any, path: tuple[str, ...], entry: Any) -> Any:
    """A copy with `entry` at `path`, whose mappings are made as needed."""
    if not path:
        return entry
    if is_output(value):
        return value.apply(lambda known: with_entry(known, path, entry))
    holder = value if isinstance(value, Mapping) else {}
    return {**holder, path[0]: with_entry(holder.get(path[0]), path[1:], entry)}


def by_name(value: Any, path: FieldPath) -> FieldPath:
    """The path with each index replaced by its item's name, where it has one: that outlasts a change to the list."""
    names = (
        text(value_at(value, path[: depth + 1]), "name") if isinstance(s, int) else "" for depth, s in enumerate(path)
    )
    return tuple(name or step for name, step in zip(names, path, strict=True))
