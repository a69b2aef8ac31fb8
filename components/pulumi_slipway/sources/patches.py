"""Applies a component's `patches` and `exclude`."""

from collections.abc import Sequence

from pulumi_slipway.config.sources import Patch, Selector
from pulumi_slipway.sources.model import Manifest


def apply(
    manifests: Sequence[Manifest], patches: Sequence[Patch], exclude: Sequence[Selector], namespace: str, place: str
) -> list[Manifest]:
    if patches or exclude:
        raise NotImplementedError
    return list(manifests)
