"""Keeps secrets secret: in the objects that are made from them, and in what a cluster says."""

import base64
import binascii
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import pulumi

from pulumi_slipway.live.masking import Masker
from pulumi_slipway.objects import Object, Ref
from pulumi_slipway.sources.manifests import IDENTITY
from pulumi_slipway.sources.model import FieldPath, Manifest, replaced


async def learn_secrets(obj: Object, mask: Masker) -> None:
    is_secret = Ref.of(obj).group_kind == ("", "Secret")
    found = [value for key in ("data", "stringData") if is_secret for value in leaves(obj.get(key))]
    for value in [*found, *leaves(obj)]:
        if isinstance(value, pulumi.Output) and (is_secret or await value.is_secret()):
            found += leaves(await value.future())
    words = [value for value in found if isinstance(value, str)]
    if words:
        mask.add([*words, *map(_decoded, words), *(base64.b64encode(word.encode()).decode() for word in words)])


def concealed(manifest: Manifest, secret_settings: Collection[str]) -> Object:
    """Marks what a source says is secret, and any text that holds a secret setting, as a patch may put in."""
    obj: Object = manifest.obj
    for path in manifest.secret:
        obj = replaced(obj, path, pulumi.Output.secret)
    if not secret_settings:
        return obj

    def conceal(value: Any, path: FieldPath) -> Any:
        if isinstance(value, dict):
            return {key: conceal(item, (*path, key)) for key, item in value.items()}
        if isinstance(value, list):
            return [conceal(item, (*path, index)) for index, item in enumerate(value)]
        holds = isinstance(value, str) and any(s in value if len(s) > 3 else s == value for s in secret_settings)
        return pulumi.Output.secret(value) if holds and path not in IDENTITY else value

    hidden: Object = conceal(obj, ())
    return hidden


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from leaves(item)
    else:
        yield value


def _decoded(word: str) -> str:
    try:
        return base64.b64decode(word, validate=True).decode()
    except (binascii.Error, ValueError):
        return word
