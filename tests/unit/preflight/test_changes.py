"""Whether a run changes an object, by the inputs in Pulumi's state."""

import pytest

from pulumi_slipway.checks.likelihood import Likelihood, likelihood_of
from pulumi_slipway.checks.model import Action, Block
from pulumi_slipway.kube.objects import Ref
from pulumi_slipway.program.objects import with_annotations
from pulumi_slipway.sources.model import Manifest
from tests.support.widgets import obj
from tests.unit.test_crds import Cluster, manifest

ENCRYPTED = {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "ciphertext": "v1:..."}


def widget(**spec):
    return obj("a.test/v1", "Widget", "w", "shop", spec=spec)


def update(old, new, under=(), generated=(), **saved):
    state = {"inputs": with_annotations(old, {"slipway/stack": "a/b"}), **saved}
    block = Block(Ref.of(new), Action.UPDATE, under=under)
    return likelihood_of(block, Manifest(new, "here", generated=generated), True, state)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"a": 1.0, "b": ["x"]}, {"a": 1, "b": ("x",), "c": None}, Likelihood.NO),
        ({"a": 1}, {"a": 2}, Likelihood.YES),
        ({"a": 1, "b": {"c": 1}}, {"a": 1}, Likelihood.YES),
        ({"a": [1]}, {"a": [1, 2]}, Likelihood.YES),
        ({"a": 1}, {"a": object()}, Likelihood.MAYBE),
        ({"a": ENCRYPTED}, {"a": "secret"}, Likelihood.MAYBE),
        ({"a": ENCRYPTED, "b": 1}, {"a": "secret", "b": 2}, Likelihood.YES),
    ],
)
def test_an_update_is_certain_only_where_plain_values_differ(old, new, expected):
    assert update(widget(**old), widget(**new)) is expected


def test_differences_that_may_never_be_applied_are_doubts():
    old, new = widget(a="1", b="1"), widget(a="2", b="1")
    assert update(old, new, generated=[("spec", "a")]) is update(old, new, ignoreChanges=["spec.a"]) is Likelihood.MAYBE
    assert (update(old, new, under=("spec", "a")), update(old, new, under=("spec", "b"))) == (
        Likelihood.YES,
        Likelihood.NO,
    )
    saved, declared = obj("v1", "Secret", "s", data=ENCRYPTED), obj("v1", "Secret", "s", stringData={"a": "b"})
    assert update(saved, declared) is Likelihood.MAYBE


@pytest.mark.parametrize(
    ("exists", "saved", "create", "change"),
    [
        (False, {"inputs": widget()}, Likelihood.YES, Likelihood.NO),
        (True, {}, Likelihood.NO, Likelihood.YES),
        (True, None, Likelihood.NO, Likelihood.MAYBE),
        (None, {}, Likelihood.YES, Likelihood.NO),
        (None, {"inputs": widget()}, Likelihood.NO, Likelihood.NO),
        (None, None, Likelihood.MAYBE, Likelihood.MAYBE),
    ],
)
def test_the_state_stands_in_for_a_cluster_that_will_not_tell(exists, saved, create, change):
    blocks = [Block(Ref.of(widget()), action) for action in (Action.CREATE, Action.UPDATE)]
    assert [likelihood_of(block, Manifest(widget(), "here"), exists, saved) for block in blocks] == [create, change]


def test_a_crd_is_compared_by_the_digest_that_the_state_has_of_its_versions():
    saved = {"inputs": Cluster().check(manifest(maximum=1))}
    block = Block(Ref.of(manifest()), Action.UPDATE)
    found = [likelihood_of(block, Manifest(manifest(maximum=most), "here"), True, saved) for most in (1, 2)]
    assert found == [Likelihood.NO, Likelihood.YES]
