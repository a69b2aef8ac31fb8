"""Finds what a chart makes up anew at each rendering."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pulumi_slipway.errors import InputError
from pulumi_slipway.sources.chart.hooks import is_hook
from pulumi_slipway.sources.leaves import leaves, written
from pulumi_slipway.sources.manifests import IDENTITY
from pulumi_slipway.sources.model import FieldPath, Manifest

_REMEDY = "set the value that the chart makes up"


def with_generated(first: Sequence[Manifest], second: Sequence[Manifest]) -> list[Manifest]:
    """Helm's order depends on kinds and files alone, so the objects pair up even if names are random."""
    if [item.ref.group_kind for item in first] != [item.ref.group_kind for item in second]:
        raise InputError(f"the chart renders different objects each time; {_REMEDY}")
    return [replace(a, generated=tuple(_differences(a, b))) for a, b in zip(first, second, strict=True)]


def _differences(first: Manifest, second: Manifest) -> Iterator[FieldPath]:
    if first.obj == second.obj:
        return
    one, other = dict(leaves(first.obj)), dict(leaves(second.obj))
    for path in one | other:
        if path in one and path in other and one[path] == other[path]:
            continue
        is_text = isinstance(one.get(path), str) and isinstance(other.get(path), str)
        # A hook is no resource of Pulumi's, so its first name can be kept like any other text.
        if not is_text or (path in IDENTITY and not (is_hook(first.obj) and path == ("metadata", "name"))):
            raise InputError(f"{first.ref}: {written(path)} differs at each rendering and cannot be kept; {_REMEDY}")
        yield path
