"""Field paths as the catalog writes them: `spec.tiers[].stores[]`, `spec.*.secret`, `metadata.labels[a.io/b]`."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

EACH = "[]"
_STEP = re.compile(r"\[\]|\[[^\]]+\]|[^.\[\]]+")


@cache
def steps(path: str) -> tuple[str, ...]:
    return tuple(step if step == EACH else step.strip("[]") for step in _STEP.findall(path))


def values(root: Any, path: str) -> list[Any]:
    """Everything at the path. A value of the wrong shape along the way gives nothing."""
    found = [root]
    for step in steps(path):
        found = [child for value in found for child in _children(value, step)]
        if not found:
            break
    return found


def texts(root: Any, path: str) -> list[str]:
    return [value for value in values(root, path) if isinstance(value, str) and value]


def is_under(location: tuple[str, ...], path: str) -> bool:
    prefix = steps(path)
    return 0 < len(prefix) <= len(location) and all(
        step in ("*", actual) for step, actual in zip(prefix, location, strict=False)
    )


def show(location: tuple[str, ...]) -> str:
    return "".join(step if step == EACH else f"[{step}]" if "." in step else f".{step}" for step in location)[1:]


def _children(value: Any, step: str) -> Iterator[Any]:
    if step == EACH:
        if isinstance(value, list):
            yield from value
    elif isinstance(value, dict):
        if step == "*":
            yield from value.values()
        elif step in value:
            yield value[step]
