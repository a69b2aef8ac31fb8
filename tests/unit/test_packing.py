"""Long lists are compressed in the state, but for what the engine must see."""

import pytest

from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.state.packing import PACKED, pack, unpack
from pulumi_slipway.state.wire import UNKNOWN, secret


def test_only_the_named_values_are_packed_and_all_come_back():
    values = {"phase": "ready", "watch": {"subjects": ["ConfigMap/shop/größe"] * 100}, "kept": []}
    packed = pack(values, ["watch", "kept", "teardown"])
    assert packed.keys() == {"phase", PACKED} and len(packed[PACKED]) < 200
    assert unpack(packed) == values


def test_the_order_of_keys_is_no_change():
    assert pack({"watch": {"a": 1, "b": 2}}, ["watch"]) == pack({"watch": {"b": 2, "a": 1}}, ["watch"])


@pytest.mark.parametrize("value", [secret("hunter2"), UNKNOWN])
def test_a_secret_or_an_unknown_is_never_packed(value):
    values = {"watch": {"rules": [value]}}
    assert pack(values, ["watch"]) == values == unpack(values)


@pytest.mark.parametrize("damaged", ["bm90IHpsaWI=", "?", None])
def test_damage_is_named(damaged):
    with pytest.raises(SlipwayError, match="state is damaged"):
        unpack({PACKED: damaged})
