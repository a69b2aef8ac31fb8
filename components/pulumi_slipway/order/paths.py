"""Field paths as the catalog writes them: `spec.tiers[].stores[]`, `spec.*.secret`, `metadata.labels[a.io/b]`."""

import re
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
        if step == EACH:
            found = [item for value in found if isinstance(value, list) for item in value]
        elif step == "*":
            found = [item for value in found if isinstance(value, dict) for item in value.values()]
        else:
            found = [value[step] for value in found if isinstance(value, dict) and step in value]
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
