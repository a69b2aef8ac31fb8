"""What the state holds of a CRD: its manifest with a digest for `spec.versions`, which is nearly all of its size.

In format 1 pulumi-kubernetes applied CRDs. An alias hands such a resource to the plugin with its inputs and outputs as
they are, and a refresh before its update saves them so under the new type. So everything here reads both forms.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Self

from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import Object, dig, mapping, strings, text
from pulumi_slipway.kube.paths import Path, covers, parse_path, places
from pulumi_slipway.kube.values import value_at, with_entry
from pulumi_slipway.state.gates import GateOutputs

Field = tuple[str, ...]
VERSIONS = ("spec", "versions")
EDITED = "edited in the cluster"
"""What a refresh puts in place of the digest."""
_SET_BY_THE_SERVER = (
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "uid",
)
_LARGEST_INTEGER = 2**63 - 1
_LARGE_NUMBER = "0" * 16
_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)
"""Finds a large number in a schema ten times as fast as a regular expression does."""


@dataclass(frozen=True)
class Declared:
    """A CRD's inputs."""

    outline: Object
    """The manifest, with the digest."""
    ignored: Sequence[Path] = ()

    @classmethod
    def of(cls, inputs: Object) -> Self:
        ignored = [parse_path(written) for written in strings(inputs, "ignored")]
        manifest = {key: value for key, value in inputs.items() if key not in ("format", "ignored", "status")}
        manifest = normalized(manifest)
        for key in _SET_BY_THE_SERVER:
            mapping(manifest, "metadata").pop(key, None)
        if dig(manifest, "spec", "preserveUnknownFields") is False:
            del manifest["spec"]["preserveUnknownFields"]
        if is_format_1(inputs):
            manifest = with_entry(manifest, VERSIONS, versions_digest(dig(manifest, *VERSIONS)))
        return cls(manifest, ignored)

    @property
    def name(self) -> str:
        return text(self.outline, "metadata", "name")

    def changes_from(self, was: "Declared") -> list[Field]:
        before = dict(fields_in(was.outline))
        after = dict(fields_in(self.outline))
        differing = (field for field in before | after if before.get(field) != after.get(field))
        changed = [field for field in differing if not any(covers(path, field) for path in self.ignored)]
        # The digests leave out what is ignored, so they are comparable only while that stays the same.
        return changed if self._ignored_in_versions == was._ignored_in_versions else [*changed, ("ignored",)]

    @property
    def _ignored_in_versions(self) -> list[Path]:
        return [path for path in self.ignored if covers(path[:2], VERSIONS)]

    def as_in(self, live: Object, record: "CrdRecord") -> Object:
        """The outline, with the value that each of its fields has in the cluster."""
        is_as_applied = versions_digest(dig(live, *VERSIONS), self.ignored) == record.applied
        versions = dig(self.outline, *VERSIONS) if is_as_applied else EDITED
        found: Object = _declared_part(with_entry(live, VERSIONS, versions), self.outline)
        return found | {"metadata": found["metadata"] | _identity(self.outline)}


class CrdRecord(GateOutputs):
    """A CRD's outputs."""

    api_version: str
    kind: str
    metadata: dict[str, Any]
    """Its identity and Slipway's marks."""
    applied: str
    """The digest of `spec.versions` as the API server stored the last apply."""
    seen: str
    """A digest of each field as the last apply or refresh found it."""

    @classmethod
    def of(cls, live: Object, ignored: Sequence[Path] = ()) -> Self:
        metadata = {key: text(live, "metadata", key) for key in ("name", "uid", "resourceVersion")}
        annotations = mapping(live, "metadata", "annotations")
        return cls(
            api_version=text(live, "apiVersion"),
            kind=text(live, "kind"),
            metadata=metadata | {"annotations": {k: v for k, v in annotations.items() if k in marks.ANNOTATIONS}},
            applied=versions_digest(dig(live, *VERSIONS), ignored),
            seen=" ".join(_field_digests(live).values()),
        )

    @classmethod
    def saved(cls, outputs: Object) -> Self:
        if "seen" in outputs:
            return cls.model_validate(outputs)
        return cls.of(normalized({key: outputs.get(key) for key in ("apiVersion", "kind", "metadata", "spec")}))

    def seen_of(self, live: Object) -> Object:
        """The fields that still are as Pulumi last saw them."""
        seen: Object = {}
        for field, digest in _field_digests(live).items():
            if digest in self.seen.split():
                seen = with_entry(seen, field, dig(live, *field))
        return seen


def is_format_1(inputs: Mapping[str, Any]) -> bool:
    return "format" not in inputs


def only_migrates(was: Object, new: Object) -> bool:
    """Whether an update has nothing to write to the cluster, given the old and the new inputs."""
    return bool(was) and is_format_1(was) and not Declared.of(new).changes_from(Declared.of(was))


def normalized(value: Any) -> Any:
    """A copy in the API server's spelling. Pulumi makes floats of numbers, and has `_` in `x-kubernetes-*` keys."""
    if isinstance(value, dict):
        return {
            key.replace("_", "-") if key.startswith("x_kubernetes_") else key: normalized(item)
            for key, item in value.items()
            if item is not None
        }
    if isinstance(value, list):
        return [normalized(item) for item in value]
    if isinstance(value, float | int) and abs(value) > _LARGEST_INTEGER:
        return float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def versions_digest(versions: Any, ignored: Sequence[Path] = ()) -> str:
    holder = with_entry({}, VERSIONS, versions)
    if ignored:
        holder = deepcopy(holder)
        for path in ignored:
            _remove(holder, path)
    return _digest(dig(holder, *VERSIONS))[:16]


def fields_in(value: Any, field: Field = ()) -> Iterator[tuple[Field, Any]]:
    """A list counts as one field, as nearly all of a CRD's do to the API server."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from fields_in(item, (*field, key))
    else:
        yield field, value


def _field_digests(live: Object) -> dict[Field, str]:
    metadata = {key: item for key, item in mapping(live, "metadata").items() if key not in _SET_BY_THE_SERVER}
    content = {"metadata": metadata, "spec": mapping(live, "spec")}
    return {field: _digest([field, value])[:8] for field, value in fields_in(content)}


def _digest(value: Any) -> str:
    written = json.dumps(value, sort_keys=True)
    if _LARGE_NUMBER in written.translate(_DIGITS_ALIKE):
        written = json.dumps(json.loads(written, parse_int=_as_pulumi_has_it))
    return hashlib.sha256(written.encode()).hexdigest()


def _as_pulumi_has_it(digits: str) -> int | float:
    return float(digits) if len(digits.lstrip("-")) >= len(_LARGE_NUMBER) else int(digits)


def _declared_part(live: Any, declared: Any) -> Any:
    if isinstance(declared, dict):
        parts = {key: _declared_part(value_at(live, (key,)), item) for key, item in declared.items()}
        return {key: part for key, part in parts.items() if part is not None}
    return declared if live is None and not declared else live  # the API server leaves out most zeros


def _identity(outline: Object) -> Object:
    """The API server drops a namespace that a CRD is declared with."""
    return {key: item for key, item in mapping(outline, "metadata").items() if key in ("name", "namespace")}


def _remove(value: Any, path: Path) -> None:
    for place in places(value, path[0]):
        if path[1:]:
            _remove(value[place], path[1:])
        elif isinstance(value, dict):
            del value[place]
        else:
            value[place] = None
