"""Keeps a resource's bulky inputs as one compressed text, since Pulumi writes the whole state twice for each step."""

import base64
import json
import zlib
from collections.abc import Collection

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube.objects import Object
from pulumi_slipway.kube.values import values_in
from pulumi_slipway.state.wire import UNKNOWN, holds_secret

PACKED = "packed"


def pack(values: Object, keys: Collection[str]) -> Object:
    """A value that holds a secret or an unknown stays as it is, for the engine to see."""
    bulky = {key: value for key, value in values.items() if key in keys and _is_plain(value)}
    if not bulky:
        return values
    compressed = zlib.compress(json.dumps(bulky, sort_keys=True, separators=(",", ":")).encode(), level=9)
    rest = {key: value for key, value in values.items() if key not in bulky}
    return rest | {PACKED: base64.b64encode(compressed).decode()}


def unpack(values: Object) -> Object:
    if PACKED not in values:
        return values
    try:
        bulky: Object = json.loads(zlib.decompress(base64.b64decode(values[PACKED])))
    except (TypeError, ValueError, zlib.error):
        raise SlipwayError(f"the stack's state is damaged: an input `{PACKED}` cannot be read") from None
    return {key: value for key, value in values.items() if key != PACKED} | bulky


def _is_plain(value: object) -> bool:
    return not holds_secret(value) and UNKNOWN not in values_in(value)
