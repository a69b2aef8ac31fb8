"""Rewrites a preview as if each CRD of a set had a resource of its own, so that the report names each change."""

import re
from collections.abc import Iterator, Sequence

from pulumi_slipway.drift.ignoring import as_property_path
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Object, mapping, strings, text
from pulumi_slipway.state.crd_sets import member_urn

_HEADING = re.compile(rf"{CRD[1]}/(\S+):\n")
_FIELD = re.compile(r"^[-+~] (spec\.versions|\S+(?=: ))", re.MULTILINE)
_PARTS_OF_A_REPLACEMENT = ("create-replacement", "delete-replaced", "discard-replaced")


def one_by_one(steps: Sequence[Object], diagnostics: Sequence[Object]) -> tuple[list[Object], list[Object]]:
    logged = list(map(_for_its_member, diagnostics))
    fields = {text(each, "urn"): _FIELD.findall(text(each, "message")) for each in logged}
    declared = {name for step in steps for name in _names(mapping(step, "newState"))}
    found: list[Object] = []
    for step in steps:
        if f"${marks.CRD_SET_TYPE}::" not in step["urn"]:
            found.append(step)
        elif step["op"] not in _PARTS_OF_A_REPLACEMENT:
            found += _applied(step, fields)
            found += _deleted(step, [name for name in _names(mapping(step, "oldState")) if name not in declared])
    return found, logged


def _for_its_member(diagnostic: Object) -> Object:
    heading = _HEADING.match(text(diagnostic, "message"))
    urn = text(diagnostic, "urn")
    is_of_a_set = f"${marks.CRD_SET_TYPE}::" in urn and diagnostic.get("severity") == "info"
    return diagnostic | {"urn": member_urn(urn, heading[1])} if heading and is_of_a_set else diagnostic


def _names(state: Object) -> list[str]:
    if state.get("type") == marks.CRD_TYPE:
        return [text(state, "inputs", "metadata", "name")]
    return list(mapping(state, "inputs", "crds")) if state.get("type") == marks.CRD_SET_TYPE else []


def _applied(step: Object, fields: dict[str, list[str]]) -> Iterator[Object]:
    new = mapping(step, "newState")
    before = _names(mapping(step, "oldState"))
    for name in _names(new):
        urn = member_urn(step["urn"], name)
        member = {"urn": urn, "op": "create", "newState": _as_member(new, name)}
        if name in before:
            differs = as_property_path(("crds", name)) in mapping(step, "detailedDiff") and fields.get(urn)
            member |= {"op": "update" if differs else "same", "oldState": member["newState"]}
            member |= {"diffReasons": list(dict.fromkeys(fields.get(urn, ())))}
        yield member
    if new:
        yield {"urn": step["urn"], "op": "same", "newState": _as_link(step["urn"], new, _names(new))}


def _deleted(step: Object, names: Sequence[str]) -> Iterator[Object]:
    old = mapping(step, "oldState")
    for name in names:
        yield {"urn": member_urn(step["urn"], name), "op": "delete", "oldState": _as_member(old, name)}
    if names:
        yield {"urn": step["urn"], "op": "delete", "oldState": _as_link(step["urn"], old, names)}


def _as_member(state: Object, name: str) -> Object:
    inputs = {"apiVersion": f"{CRD[0]}/v1", "kind": CRD[1], "metadata": {"name": name}}
    return state | {"type": marks.CRD_TYPE, "inputs": inputs | {"status": text(state, "inputs", "status")}}


def _as_link(urn: str, state: Object, names: Sequence[str]) -> Object:
    """It is no change itself, and puts what depends on the set after its members."""
    members = (member_urn(urn, name) for name in names)
    return state | {"custom": False, "dependencies": [*strings(state, "dependencies"), *members]}
