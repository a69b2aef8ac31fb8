"""Walks the plain values inside an object."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pulumi_slipway.sources.model import FieldPath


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
