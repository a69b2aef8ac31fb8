"""Loads what is known of each operator's order. Nothing else knows where the files are."""

from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from pulumi_slipway.objects import mapping, strings, text
from pulumi_slipway.order.rules import KindRules, OperatorRules


@dataclass(frozen=True)
class Entry:
    groups: list[str]
    """API groups, which may hold a `*`."""
    rules: OperatorRules
    kinds: dict[str, KindRules]
    """By `Kind`, or by `Kind.group` where the file gives the kind a `group`."""

    def covers(self, api_group: str) -> bool:
        return any(fnmatchcase(api_group, pattern) for pattern in self.groups)


def _qualified(kind: str, api_group: str) -> str:
    return f"{kind}.{api_group}" if api_group else kind


def _documents() -> Iterator[Any]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".yaml"):
            yield yaml.load(file.read_text(encoding="utf-8"), loader)


@cache
def catalog() -> list[Entry]:
    return [
        Entry(
            strings(document, "groups"),
            OperatorRules.model_validate(mapping(document, "order")),
            {
                _qualified(kind, text(facts, "group")): KindRules.model_validate(rules)
                for kind, facts in mapping(document, "kinds").items()
                if (rules := mapping(facts, "order"))
            },
        )
        for document in _documents()
    ]


@cache
def rules_for(api_group: str, kind: str) -> list[KindRules]:
    found: list[KindRules | None] = []
    for entry in catalog():
        if entry.covers(api_group):
            found += [entry.kinds.get(kind) or entry.kinds.get(_qualified(kind, api_group)), entry.rules.every_kind]
        found.append(entry.rules.extends.get(_qualified(kind, api_group)))
    return [rules for rules in found if rules]


@cache
def packages_of(api_group: str) -> list[str]:
    """The names of the packages, charts, images and workloads that run an API group."""
    return [package for entry in catalog() if entry.covers(api_group) for package in entry.rules.packages]
