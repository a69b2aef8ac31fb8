"""Works out what Pulumi is told of one object, before it gets its resource."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pulumi

from pulumi_slipway.checks.applies import Apply
from pulumi_slipway.checks.replacement import is_named, is_replaceable
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import Object, Ref
from pulumi_slipway.kube.values import has_unknown
from pulumi_slipway.program.batch import Batch
from pulumi_slipway.program.component_run import ComponentRun
from pulumi_slipway.program.drift import left_alone, unknown_if_replaced
from pulumi_slipway.program.objects import marks_for, with_annotations
from pulumi_slipway.program.providers import is_forced
from pulumi_slipway.program.ready_gate import ReadyGate
from pulumi_slipway.program.run import ProgramRun
from pulumi_slipway.program.sdk import output_of
from pulumi_slipway.protocol import Begun
from pulumi_slipway.sources.model import Manifest
from pulumi_slipway.state.gates import FORMAT


@dataclass(frozen=True)
class Draft:
    """An object that is about to be registered."""

    ref: Ref
    obj: Object
    inputs: Object
    """The object with Slipway's annotations."""
    urn: pulumi.Output[str]
    apply: Apply
    is_retained: bool
    is_replaced: bool
    status: Any
    """For a preview: an input that skips the dry run if it is unknown."""


def draft_of(
    manifest: Manifest,
    obj: Object,
    run: ComponentRun,
    batch: Batch,
    begun: Begun,
    gates: Sequence[ReadyGate],
    resource_type: str,
) -> Draft:
    """`obj` is the manifest as it is to be applied, and `gates` are those before it."""
    ref = manifest.ref
    live = batch.live(ref)
    name = marks.resource_name(ref, run.providers.cluster_key)
    urn = output_of(run.child_urn(resource_type, name))
    apply = Apply(
        name,
        wanted={"format": FORMAT, "apiVersion": obj["apiVersion"], "kind": ref.kind, "metadata": {"name": ref.name}},
        last_applied={},
        saved=None,
        reviewed=live,
        stack=run.program.stack,
        state_id=batch.state_id,
        preview=pulumi.runtime.is_dry_run(),
        ignored=left_alone(ref, run, batch, refreshed=begun.refreshed),
        forced=ref in run.policy.forced or is_forced(manifest.obj, run.providers.settings.result() or {}),
        replaceable=is_replaceable(manifest.obj, live),
        may_hold_secret=has_unknown(obj),
    )
    retained = is_retained(ref, batch, begun)
    is_replaced = bool(live.update.immutable) and apply.replaceable and not retained
    inputs = with_annotations(obj, marks_for(manifest.obj, urn, batch))
    status = _status(ref, obj, apply, batch, gates, is_replaced=is_replaced) if apply.preview else None
    return Draft(ref, obj, inputs, urn, apply, retained, is_replaced, status)


def is_retained(ref: Ref, batch: Batch, begun: Begun) -> bool:
    """The guards pass over an object that is marked as retained, and only an apply takes the mark off."""
    return ref not in batch.teardown.objects or (batch.live(ref).retained and begun.applies_nothing)


def _status(ref: Ref, obj: Object, apply: Apply, batch: Batch, gates: Sequence[ReadyGate], *, is_replaced: bool) -> Any:
    live = apply.reviewed
    # For what is adopted, the dry run's answer could hold kubectl's copy of a secret.
    may_leak = live.adopting and (ref.kind == "Secret" or apply.may_hold_secret)
    would_fail = is_replaced or live.update.changes_strategy or (live.exists and is_named(ref))
    if may_leak or would_fail or ref in batch.review.untried:
        return pulumi.UNKNOWN
    if live.update.replaced_unless:
        return asyncio.ensure_future(unknown_if_replaced(obj, live.update))
    return asyncio.ensure_future(_unknown_if_half_installed(gates)) if gates else None


async def _unknown_if_half_installed(gates: Sequence[ReadyGate]) -> Any:
    """A broken webhook would fail the dry run, and with it the repair."""
    results = [await ProgramRun.current().unless_stopped(gate.result) for gate in gates]
    return pulumi.UNKNOWN if any(result.half_installed for result in results) else None
