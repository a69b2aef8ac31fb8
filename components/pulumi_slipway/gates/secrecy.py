"""Collects the secrets that a stack knows, so that a cluster's words can be cleaned of them."""

import base64
import binascii
from collections.abc import Iterator, Mapping
from typing import Any

import pulumi

from pulumi_slipway.live.masking import Masker
from pulumi_slipway.objects import Object, Ref


async def learn_secrets(obj: Object, mask: Masker) -> None:
    is_secret = Ref.of(obj).group_kind == ("", "Secret")
    found = [value for key in ("data", "stringData") if is_secret for value in _leaves(obj.get(key))]
    for value in [*found, *_leaves(obj)]:
        if isinstance(value, pulumi.Output) and (is_secret or await value.is_secret()):
            found += _leaves(await value.future())
    words = [value for value in found if isinstance(value, str)]
    if words:
        mask.add([*words, *map(_decoded, words), *(base64.b64encode(word.encode()).decode() for word in words)])


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _leaves(item)
    else:
        yield value


def _decoded(word: str) -> str:
    try:
        return base64.b64decode(word, validate=True).decode()
    except (binascii.Error, ValueError):
        return word
