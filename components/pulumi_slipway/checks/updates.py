"""Compares each manifest with its live object, and refuses a growth of volumes that cannot happen."""

import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pulumi_slipway.checks import replacement
from pulumi_slipway.checks.context import CheckContext
from pulumi_slipway.checks.inspection import LiveObject
from pulumi_slipway.checks.model import EXPANSION, Finding, refusal, warning
from pulumi_slipway.checks.summary import PlanSummary
from pulumi_slipway.checks.wording import way_through
from pulumi_slipway.cluster.client import ApiError, side_by_side
from pulumi_slipway.drift import handover, repeats
from pulumi_slipway.drift.handover import HPA, REPLICAS, Autoscaler
from pulumi_slipway.drift.in_place import CLAIM_TEMPLATES
from pulumi_slipway.drift.live import read_for_comparison
from pulumi_slipway.drift.stateful_sets import claims_to_grow
from pulumi_slipway.drift.updates import Comparison, plan_update
from pulumi_slipway.errors import SlipwayError, some_of
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.managed_fields import field_manager, managers_of
from pulumi_slipway.kube.masking import Masker
from pulumi_slipway.kube.objects import SECRET, Object, Ref, dig, text
from pulumi_slipway.kube.secrets import as_stored
from pulumi_slipway.kube.values import UNKNOWN, FieldPath, rebuilt, replaced, value_at
from pulumi_slipway.readiness.cache import View
from pulumi_slipway.sources.manifests import IDENTITY
from pulumi_slipway.sources.model import Manifest
from pulumi_slipway.state.saved import SavedState


def with_updates(
    view: View, plan: PlanSummary, live: Mapping[Ref, LiveObject], saved: Callable[[], SavedState], mask: Masker
) -> dict[Ref, LiveObject]:
    reading = threading.Lock()

    @cache
    def resources() -> dict[str, Object]:
        try:
            return saved().by_name
        except SlipwayError:
            return {}

    def resource_of(ref: Ref) -> Object:
        with reading:
            return resources().get(marks.resource_name(ref, plan.cluster_key), {})

    scaled = handover.scaled_by(plan.objects.values())
    numbers = repeats.port_numbers(plan.objects)
    comparisons = {}
    for component, manifest in plan.new_manifests():
        ref = manifest.ref
        declared, _ = repeats.merged(_as_compared(manifest), numbers.get(ref, {}))
        obj = read_for_comparison(view, declared) if live[ref].is_own or live[ref].adopting else {}
        comparisons[ref] = Comparison(
            declared,
            _without_secrets(declared, manifest, mask),
            obj,
            component.ignored.get(ref, ()),
            forced=ref in component.forced,
            autoscaler=Autoscaler.PRESENT if ref[1:] in scaled else _autoscaler(view, plan, declared, obj),
            is_own=live[ref].is_own,
            fixed_fields_differ=live[ref].fixed_fields not in ("", replacement.fixed_digest(manifest.obj)),
            saved=partial(resource_of, ref),
        )
    updates = side_by_side(lambda ref: plan_update(view.client, comparisons[ref]), comparisons)
    return dict(live) | {
        ref: replace(live[ref], update=replace(update, port_numbers=numbers.get(ref, {})))
        for ref, update in updates.items()
    }


def check_repeats(plan: PlanSummary) -> Iterator[Finding]:
    for component, manifest in plan.new_manifests():
        for words in repeats.merged(manifest.obj, {})[1]:
            yield warning(f"{manifest.origin}: {manifest.ref}: {words}", component.name)


def check_expansion(context: CheckContext) -> Iterator[Finding]:
    for component, manifest in context.plan.new_manifests():
        templates = context.live[manifest.ref].update.writes.get(CLAIM_TEMPLATES)
        if not templates or context.skips(EXPANSION):
            continue
        with context.or_skip(EXPANSION):
            claims = list(claims_to_grow(context.client, manifest.obj, templates))
            if cause := next(filter(None, (_obstacle_to_growth(context, *each) for each in claims)), ""):
                words = f"{manifest.origin}: the volumes of {manifest.ref} cannot grow: {cause}"
                way = way_through([EXPANSION], "pulumi up")
                yield refusal(f"{words}\n    {way}\n    Only new claims then get the new size", component.name)
            elif claims:
                names = some_of([str(Ref.of(claim)) for claim, _ in claims])
                yield warning(f"{manifest.ref} keeps its pods, and expands {names}. A volume cannot shrink again")


def _obstacle_to_growth(context: CheckContext, claim: Object, patch: Object) -> str:
    storage_class = Ref("storage.k8s.io", "StorageClass", "", text(claim, "spec", "storageClassName"))
    try:
        context.client.patch(claim, patch, dryRun="All")
    except ApiError as error:
        will_allow = dig(context.plan.objects.get(storage_class), "allowVolumeExpansion") is True
        is_read_only = context.plan.preview and "cannot patch resource" in str(error)
        return "" if is_read_only or (will_allow and "support resize" in str(error)) else str(error)
    return ""


def _as_compared(manifest: Manifest) -> Object:
    """A generated value is not the one that will be applied."""
    obj = manifest.obj
    for path in manifest.generated:
        obj = replaced(obj, path, lambda _: UNKNOWN)
    texts = obj.get("stringData") if manifest.ref.group_kind == SECRET else None
    if texts is None:
        return obj
    stored = as_stored(obj)
    if isinstance(texts, dict) and isinstance(stored["data"], dict):
        return stored | {"data": stored["data"] | {key: UNKNOWN for key in texts if texts[key] == UNKNOWN}}
    return stored | {"data": UNKNOWN}


def _without_secrets(obj: Object, manifest: Manifest, mask: Masker) -> Object:
    secrets = [value_at(manifest.obj, path) for path in manifest.secret]

    def hide(path: FieldPath, value: Any) -> Any:
        if path[:2] == ("spec", "versions"):
            return value  # a CRD's schema is large, and no mark covers it
        is_secret = isinstance(value, str) and value and (value in secrets or mask.finds(value))
        return UNKNOWN if is_secret and path not in IDENTITY else value

    public: Object = rebuilt(obj, hide) if secrets or mask.secrets else obj
    return public


def _autoscaler(view: View, plan: PlanSummary, declared: Object, live: Object) -> Autoscaler:
    """One that the plan lacks. The cluster is asked only when `replicas` is changing hands."""
    ref = Ref.of(declared)
    if dig(live, *REPLICAS) is None:
        return Autoscaler.ABSENT
    holders = managers_of(live, REPLICAS)
    is_declared = dig(declared, *REPLICAS) is not None
    if not (holders - {field_manager(declared)} if is_declared else field_manager(declared) in holders):
        return Autoscaler.ABSENT
    scalers = [each for each in view.all(*HPA, ref.namespace) if ref[1:] in handover.scaled_by([each])]
    if any(marks.state_of(each) != plan.state_id for each in scalers):
        return Autoscaler.PRESENT
    # One of the stack's own is leaving it, or is yet to be declared.
    return Autoscaler.UNKNOWN if scalers or not view.complete(*HPA, ref.namespace) else Autoscaler.ABSENT
