"""What is known of each operator: one YAML file each, read on first use."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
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


@cache
def entry(group: str, kind: str) -> Entry:
    """What the catalog says of a kind. Empty if it says nothing."""
    for operator in entries():
        facts: Entry | None = operator.get("kinds", {}).get(kind)
        if facts is not None:
            patterns = [facts["group"]] if "group" in facts else operator["groups"]
            if any(fnmatchcase(group, pattern) for pattern in patterns):
                return facts
    return {}
