"""What a run will do to each object, told from the inputs that Pulumi saved for it."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cache
from typing import Any

from pulumi_slipway.checks.context import CheckContext
from pulumi_slipway.checks.model import Action, Block
from pulumi_slipway.drift.empties import without_empties
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, Object, mapping
from pulumi_slipway.kube.values import FieldPath, is_unknown
from pulumi_slipway.sources.model import Manifest
from pulumi_slipway.state.crds import Declared, is_format_1

_ADDED_ON_THE_WAY = ("slipway/", "pulumi.com/", "app.kubernetes.io/managed-by")
_REWRITTEN_BY_PROVIDER: dict[tuple[str, str], list[FieldPath]] = {
    ("", "Secret"): [("data",), ("stringData",)],
    CRD: [("spec", "preserveUnknownFields")],
}


class Likelihood(IntEnum):
    """Whether a run does a thing."""

    NO = 0
    MAYBE = 1
    YES = 2


def likelihood_in(context: CheckContext) -> Callable[[Block], Likelihood]:
    plan = context.plan

    @cache
    def resources() -> dict[str, Object] | None:
        if not any(live.exists or live.unreadable for live in context.live.values()):
            return {}
        try:
            return context.saved().by_name
        except SlipwayError:
            return None

    @cache
    def likelihood(block: Block) -> Likelihood:
        if block.action is Action.READ:
            return Likelihood.YES
        if block.ref not in plan.manifests:
            return Likelihood.NO  # an external operator's
        if block.ref not in context.live:
            return Likelihood.MAYBE  # an earlier batch's
        live = context.live[block.ref]
        saved = resources()
        resource = None if saved is None else saved.get(marks.resource_name(block.ref, plan.cluster_key), {})
        return likelihood_of(block, plan.manifests[block.ref], None if live.unreadable else live.exists, resource)

    return likelihood


def likelihood_of(block: Block, manifest: Manifest, exists: bool | None, saved: Object | None) -> Likelihood:
    """Whether the run does what is blocked. `saved` is the state's resource: empty if it has none, None if unread."""
    if block.action in (Action.READ, Action.DELETE):
        return Likelihood.YES
    if exists is None and saved is None:
        return Likelihood.MAYBE
    if (block.action is Action.UPDATE) != (bool(saved) if exists is None else exists):
        return Likelihood.NO
    if block.action is Action.CREATE:
        return Likelihood.YES
    if not saved:
        return Likelihood.MAYBE if saved is None or block.under else Likelihood.YES
    was = mapping(saved, "inputs")
    new = without_empties(manifest.obj)
    if manifest.ref.group_kind == CRD and not is_format_1(was):
        was = Declared.of(was).outline
        new = Declared.of(new).outline  # with a digest of its versions too
    found = _differences(was, new, ())
    unsure = [*manifest.generated, *_REWRITTEN_BY_PROVIDER.get(manifest.ref.group_kind, ())]
    most = Likelihood.MAYBE if saved.get("ignoreChanges") else Likelihood.YES
    return max(
        (
            min(likelihood, Likelihood.MAYBE if any(_overlap(path, other) for other in unsure) else most)
            for path, likelihood in found
            if _overlap(path, block.under) and path[0] != "status"
        ),
        default=Likelihood.NO,
    )


def _overlap(one: FieldPath, other: FieldPath) -> bool:
    return one[: len(other)] == other[: len(one)]


def _differences(old: Any, new: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Likelihood]]:
    if is_unknown(new) or (isinstance(old, dict) and "ciphertext" in old):
        yield path, Likelihood.MAYBE
    elif isinstance(old, dict | None) and isinstance(new, dict | None):
        before: Object = old or {}
        for key in before.keys() | (new or {}).keys():
            if not str(key).startswith(_ADDED_ON_THE_WAY):
                yield from _differences(before.get(key), (new or {}).get(key), (*path, key))
    elif isinstance(old, list) and isinstance(new, list | tuple) and len(old) == len(new):
        for index, item in enumerate(new):
            yield from _differences(old[index], item, (*path, index))
    elif old != new and not (old in (None, []) and new in (None, [], ())):
        yield path, Likelihood.YES
