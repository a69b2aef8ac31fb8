"""What is known of each operator: one YAML file each, read on first use."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

Entry = Mapping[str, Any]


@cache
def entries() -> tuple[Entry, ...]:
    """The contents of every operator's file."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    return tuple(yaml.load(path.read_bytes(), loader) for path in sorted(Path(__file__).parent.glob("*.yaml")))


def entry(group: str, kind: str) -> Entry:
    """What the catalog says of a kind. Empty if it says nothing."""
    return _by_kind().get((group, kind), {})


@cache
def _by_kind() -> dict[tuple[str, str], Entry]:
    return {
        (group, kind): facts
        for operator in entries()
        for kind, facts in operator.get("kinds", {}).items()
        for group in ([facts["group"]] if "group" in facts else operator["groups"])
    }
