"""Answers the program's calls."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from pulumi_slipway import protocol
from pulumi_slipway.adoption.takeover import take_over
from pulumi_slipway.checks.applies import ApplyContext, prepare
from pulumi_slipway.checks.context import CheckContext, applying, deleting
from pulumi_slipway.checks.inspection import LiveObject, inspect, is_provided
from pulumi_slipway.checks.review import review_apply, review_cluster, review_record
from pulumi_slipway.checks.summary import PlanSummary
from pulumi_slipway.checks.updates import with_updates
from pulumi_slipway.cluster.client import ApiError
from pulumi_slipway.drift.keeping import keep_additions
from pulumi_slipway.drift.live import LiveValues, live_values, read_live
from pulumi_slipway.drift.readers import SOURCES
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube.objects import CRD, Object, Ref, is_built_in
from pulumi_slipway.kube.secrets import as_stored
from pulumi_slipway.kube.values import values_in
from pulumi_slipway.plugin.session import Session
from pulumi_slipway.readiness import events
from pulumi_slipway.readiness.cache import View
from pulumi_slipway.readiness.gate_wait import health_before
from pulumi_slipway.readiness.watchlist import Subject
from pulumi_slipway.sources.model import Capabilities, History
from pulumi_slipway.state.crds import is_format_1, only_migrates
from pulumi_slipway.state.gates import Phase, StartInputs
from pulumi_slipway.state.migration import crds_by_themselves, unmigrated_crds
from pulumi_slipway.teardown.model import Teardown
from pulumi_slipway.teardown.removals import still_leaving


def capabilities(session: Session, request: protocol.GetCapabilities) -> Capabilities:
    version = session.client.request("GET", "/version")["gitVersion"]
    kinds = session.client.every_resource()
    served = {name for kind in kinds for name in (kind.api_version, f"{kind.api_version}/{kind.kind}")}
    return Capabilities(version, sorted(served))


def provided_namespaces(session: Session, request: protocol.FindProvidedNamespaces) -> list[str]:
    plan = PlanSummary(request.state_id, request.stack)
    saved = cache(partial(session.saved_state, request.stack_id))
    return [name for name in request.names if is_provided(session.client, name, plan, saved)]


def look_up(session: Session, request: protocol.LookUp) -> protocol.Found:
    api_version, kind, namespace, name = request.lookup
    group, _, version = api_version.rpartition("/")
    client = session.client
    try:
        resource = client.resource(group, kind, version)
        if not resource:
            return protocol.Found()
        found = [client.get(resource, namespace, name)] if name else client.listing(resource, namespace)[0]
    except ApiError as error:
        if error.code != 403:
            raise
        return protocol.Found(refusal=f"the chart looks up a {kind}: {error}")
    return protocol.Found([obj for obj in found if obj])


def read_history(session: Session, request: protocol.ReadHistory) -> History:
    gates = (gate["inputs"] for gate in session.state_before_deletions(request.stack_id).gates(request.state_id))
    starts = (StartInputs.model_validate(inputs) for inputs in gates if inputs["phase"] == Phase.START)
    records = (record for start in starts for record in start.components.values())
    return History({r.release.key: r.revision for r in records if r.release})


def review(session: Session, request: protocol.Review) -> protocol.Reviewed:
    session.mask.add(request.secrets)
    session.cluster_id()  # fails at once if nothing answers
    plan = request.plan
    view = session.view()
    saved = cache(partial(session.saved_state, request.stack_id))
    live = with_updates(view, plan, inspect(view, plan, saved), saved, session.mask)
    before: dict[Ref, str] = {}
    for component in plan.batch:
        existing = [subject for subject in component.watchlist.subjects if live[subject.ref].exists]
        before |= health_before(view, replace(component.watchlist, subjects=existing))
    findings, untried = review_cluster(CheckContext(view, plan, applying(plan, live), saved, live))
    values = _live_values(view, plan, live)
    return protocol.Reviewed(findings, live, values, _crds_for_nulls(view, plan), before, sorted(untried))


def begin(session: Session, request: protocol.Begin) -> protocol.Begun:
    plan = request.plan
    saved = cache(partial(session.saved_state, request.stack_id))
    leaving = Teardown()
    command = session.operation.command
    if request.dropped is not None and not command.is_refresh:
        # `--target` and `--exclude` can leave the first gate out, and its record is then the last run's.
        unrecorded = saved().teardown(plan.state_id) if session.operation.leaves_out(request.urn) else Teardown()
        leaving = still_leaving(session.client, request.dropped | unrecorded, request.declared.objects)
    context = CheckContext(
        session.view(),
        plan,
        deleting(leaving.objects),
        saved,
        cluster_id=session.cluster_id(),
        record=request.record,
        leaving=leaving,
        staying=request.declared,
    )
    findings = review_record(context)
    if not (plan.preview or any(finding.refuses for finding in findings)):
        session.follow_deletions(leaving | Teardown(operators=request.declared.operators), request.urn)
        if session.operation.is_update:
            take_over(session.client, plan.stack, plan.state_id, request.adopted, request.adopted_hooks)
    applies_nothing = command.is_refresh or command.is_destroy
    # The engine corrupts the state if a URN changes in a run that does not update all that depends on it.
    may_migrate = not (applies_nothing or command.is_targeted or session.operation.leaves_out(request.urn))
    unmigrated = [] if may_migrate else list(unmigrated_crds(saved(), plan.state_id))
    safeguards = request.record.crd_safeguards
    crds = request.crds
    retained = (ref.name for ref in crds if ref not in request.declared.objects)
    session.crd_sets.note_program(() if applies_nothing else (ref.name for ref in crds), retained)
    alone = _crds_by_themselves(session, request.stack_id) if len(crds) > 1 else None
    return protocol.Begun(findings, session.operation.refreshed, applies_nothing, safeguards, unmigrated, alone)


def _crds_by_themselves(session: Session, stack_id: str) -> frozenset[str] | None:
    try:
        return frozenset(crds_by_themselves(session.state_before_deletions(stack_id)))
    except SlipwayError:
        return None


def before_apply(session: Session, request: protocol.BeforeApply) -> protocol.ApplyReview:
    session.mask.add(request.secrets)
    apply = request.apply
    live = read_live(session.client, Subject.of(apply.wanted))
    saved = partial(session.state_before_deletions, request.stack_id)
    if apply.ref.group_kind == CRD and not is_format_1(apply.wanted):
        known = session.crd_sets.with_history(apply, live, saved)
        if known is None or (live and only_migrates(apply.last_applied, apply.wanted)):
            return protocol.ApplyReview()
        apply = session.crds.in_full(known, live)
    context = ApplyContext(session.client, apply, live, saved, session.mask)
    refusal = review_apply(context)
    if live and apply.saved is not None and not (refusal or apply.preview):
        keep_additions(session.client, live, as_stored(apply.wanted), as_stored(apply.last_applied))
    if live and not (refusal or apply.preview):
        prepare(context)
    return protocol.ApplyReview(refusal, live if apply.ref.group_kind in SOURCES else {})


def await_ready(session: Session, request: protocol.AwaitReady) -> protocol.WaitStep:
    session.mask.add(request.secrets)
    return session.waits.step(request)


def record_event(session: Session, request: protocol.RecordEvent) -> None:
    events.emit(session.client, request.stack, request.component, request.role, request.namespace, request.verdict)


def read_object(session: Session, request: protocol.ReadObject) -> Object:
    ref, version = request.subject
    view = session.view()
    deadline = time.monotonic() + request.timeout
    resource = view.client.resource(ref.group, ref.kind, version)
    obj = resource and view.client.get(resource, ref.namespace, ref.name)
    while resource and obj is None and time.monotonic() < deadline and not session.cancelled.is_set():
        view.changed.clear()
        obj = view.watch(resource, ref.namespace, ref.name).get(ref.namespace, ref.name)
        if obj is None:
            view.changed.wait(0.5)
    if obj is None and request.timeout:
        raise SlipwayError(f"{ref} did not appear within {request.timeout:g}s of its component being ready")
    return {key: obj.get(key) for key in ("status", "data")} if obj else {}


ANSWERS: dict[type, Callable[[Session, Any], object]] = {
    protocol.GetCapabilities: capabilities,
    protocol.FindProvidedNamespaces: provided_namespaces,
    protocol.LookUp: look_up,
    protocol.ReadHistory: read_history,
    protocol.Review: review,
    protocol.Begin: begin,
    protocol.BeforeApply: before_apply,
    protocol.AwaitReady: await_ready,
    protocol.RecordEvent: record_event,
    protocol.ReadObject: read_object,
    protocol.ReadState: lambda session, request: session.saved_state(request.stack_id),
}


def _live_values(view: View, plan: PlanSummary, live: Mapping[Ref, LiveObject]) -> dict[Ref, LiveValues]:
    values = {}
    for component, manifest in plan.new_manifests():
        if live[manifest.ref].exists:
            whole = manifest.ref in component.ignored or manifest.ref in component.restarted
            whole |= live[manifest.ref].update.needs_live_values
            values[manifest.ref] = live_values(view, manifest.obj, whole=whole)
    return values


def _crds_for_nulls(view: View, plan: PlanSummary) -> list[Object]:
    custom = (m for _, m in plan.new_manifests() if not (is_built_in(m.ref.group) or m.ref.group_kind in plan.crds))
    kinds = {manifest.ref.group_kind for manifest in custom if None in values_in(manifest.obj)}
    return [crd for kind in kinds if (crd := view.crd(*kind))]
