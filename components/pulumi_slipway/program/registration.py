"""Registers the objects of a batch, with their edges and the gates between them."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pulumi

from pulumi_slipway.checks.structural import schemas_of
from pulumi_slipway.helm.hooks import objects_in
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, SECRET, Object, Ref, kind_defined_by, text
from pulumi_slipway.kube.values import digest, has_unknown
from pulumi_slipway.overrides import NEW_CLUSTER, is_set
from pulumi_slipway.plan import Prerequisites
from pulumi_slipway.program import update_plans
from pulumi_slipway.program.batch import Batch
from pulumi_slipway.program.before_apply import BeforeApplyHook
from pulumi_slipway.program.component_run import ComponentRun
from pulumi_slipway.program.crd_sets import CrdSet, group_defined_by, set_aliases, sets_among
from pulumi_slipway.program.drafts import Draft, draft_of, is_retained
from pulumi_slipway.program.drift import ignore_changes, shaped
from pulumi_slipway.program.failures import Failures
from pulumi_slipway.program.gates import Gate
from pulumi_slipway.program.generated_values import GeneratedValues
from pulumi_slipway.program.objects import (
    Crd,
    KubernetesObject,
    ProviderObject,
    aliases_of,
    crd_aliases,
    crd_inputs,
    type_of,
)
from pulumi_slipway.program.providers import Providers
from pulumi_slipway.program.ready_gate import Awaited, ReadyGate
from pulumi_slipway.program.restarts import Restarts
from pulumi_slipway.program.run import ProgramRun
from pulumi_slipway.program.sdk import is_protected, output_of
from pulumi_slipway.program.secrecy import concealed, learn_secrets
from pulumi_slipway.program.upgrade_gates import UpgradeGates
from pulumi_slipway.protocol import Begun
from pulumi_slipway.readiness.watchlist import Subject
from pulumi_slipway.sources.model import Step
from pulumi_slipway.state.gates import CrdSafeguards, GuardInputs, ReadyInputs, StepInputs
from pulumi_slipway.upgrades.versions import version_of


@dataclass
class _Parts:
    """A component whose batch is being registered, or has been."""

    run: ComponentRun
    batch: Batch
    start: Gate
    generated: GeneratedValues
    upgrade: UpgradeGates | None = None
    steps: list[tuple[Step, Gate]] = field(default_factory=list)

    def before_upgrade(self, ref: Ref | None = None) -> list[Gate]:
        return [self.upgrade.before] if self.upgrade and ref not in self.upgrade.early else []


class Registrar:
    """Holds one cluster's resources. Components can arrive in several batches."""

    def __init__(self, providers: Providers, components: Mapping[str, ComponentRun]) -> None:
        self._providers = providers
        self._components = components
        self._program = ProgramRun.current()
        self._parts: dict[str, _Parts] = {}
        self._objects: dict[Ref, KubernetesObject] = {}
        self._ready: dict[Ref, ReadyGate] = {}
        self._guards: dict[Ref, Gate] = {}
        self._upstream: dict[Ref, list[ReadyGate]] = {}
        self._crds: dict[tuple[str, str], Object] = {}
        self._crd_safeguards: list[CrdSafeguards] = []
        self._groups_with_a_set: set[str] = set()
        self._restarts = Restarts(self._objects)
        self._before_apply = BeforeApplyHook(providers.cluster_key, self._restarts)
        self._failures = Failures(providers.cluster_key)

    def register(self, batch: Batch, start: Gate, begun: Begun) -> None:
        plan = batch.plan
        declared = (obj for component in plan.components.values() for obj in component.objects)
        crds = [*batch.review.crds, *(obj for obj in declared if Ref.of(obj).group_kind == CRD)]
        self._crds |= {kind_defined_by(crd): crd for crd in crds}
        self._crd_safeguards.append(begun.crd_safeguards or CrdSafeguards())
        for name in batch.watchlists:
            run = self._components[name]
            parts = self._parts[name] = _Parts(run, batch, start, GeneratedValues(run, batch, start))
            parts.upgrade = self._upgrade_gates(parts) if run.hooks else None
            parts.steps = [(step, self._step_gate(step, parts)) for step in plan.components[name].steps]
        operators = {runner for runners in plan.operators.values() for runner in runners}
        sets = {ref: members for members in self._crd_sets(batch, begun) for ref in members}
        for node in plan.in_order(batch.watchlists):
            if not isinstance(node, Ref):
                self._finish_component(self._parts[node])
                continue
            parts = self._parts[plan.owner[node]]
            if node not in sets:
                self._objects[node] = self._register_object(node, parts, begun)
            elif node not in self._objects:
                self._objects |= dict.fromkeys(sets[node], self._register_set(sets[node], parts, begun))
            if node in operators and node in batch.teardown.objects:
                self._guards[node] = self._guard(marks.resource_name(node), parts, [node], of_operator=True)

    def _register_object(self, ref: Ref, parts: _Parts, begun: Begun) -> KubernetesObject:
        batch = parts.batch
        live = batch.live(ref)
        draft = self._draft(ref, parts, begun)
        apply = draft.apply
        options = self._options(marks.resource_name(ref), str(ref), [draft], parts)
        options.aliases = aliases_of(draft.urn, live, batch.has_history)
        options.replace_on_changes = ["*"] if draft.is_replaced else list(live.update.replaced_unless) or None
        # Or a replacement would end by deleting the new object. Creating first lets the hook refuse it.
        options.delete_before_replace = None if is_set(NEW_CLUSTER) and not live.exists else apply.replaceable
        inputs = draft.inputs if draft.status is None else draft.inputs | {"status": draft.status}
        if ref.group_kind == CRD and ref.name not in begun.unmigrated_crds:
            options.provider = self._providers.gates
            options.aliases = crd_aliases(draft.urn, [] if live.is_in_a_set else list(options.aliases))
            if any(ref.name in each.retained for each in self._crd_safeguards):
                options.retain_on_delete = True
            if any(ref.name in each.protected for each in self._crd_safeguards):
                options.protect = True
            return Crd(inputs, apply.name, options, apply.ignored)
        options.provider = self._providers.kubernetes
        options.ignore_changes = ignore_changes(ref, list(apply.ignored), live.update) or None
        schema = schemas_of(self._crds.get(ref.group_kind, {})).get(Subject.of(inputs).version, {})
        return ProviderObject(inputs, apply.name, options, schema)

    def _crd_sets(self, batch: Batch, begun: Begun) -> list[list[Ref]]:
        plan = batch.plan
        safeguarded = {name for each in self._crd_safeguards for name in (*each.retained, *each.protected)}

        def may_share(ref: Ref) -> bool:
            alone = begun.crds_by_themselves
            is_alone = not batch.live(ref).is_in_a_set if alone is None else ref.name in alone
            if is_alone or ref.name in safeguarded or ref.namespace:
                return False
            manifest = plan.components[plan.owner[ref]].manifests[ref]
            return not (manifest.generated or has_unknown(concealed(manifest, self._program.secret_settings)))

        def treatment(ref: Ref) -> Hashable:
            return plan.place_of(ref), is_retained(ref, batch, begun)

        crds = (ref for name in batch.watchlists for ref in plan.components[name].manifests if ref.group_kind == CRD)
        sets = sets_among(filter(may_share, crds), treatment, self._groups_with_a_set)
        self._groups_with_a_set.update(group_defined_by(members[0]) for members in sets)
        return sets

    def _register_set(self, members: Sequence[Ref], parts: _Parts, begun: Begun) -> KubernetesObject:
        cluster_key = self._providers.cluster_key
        group = group_defined_by(members[0])
        name = marks.set_name(group, cluster_key)
        drafts = [self._draft(ref, parts, begun, in_a_set=True) for ref in members]
        options = self._options(marks.set_name(group), f"the CRDs of {group}", drafts, parts)
        options.provider = self._providers.gates
        urn = output_of(parts.run.child_urn(marks.CRD_SET_TYPE, name))
        options.aliases = set_aliases(urn, members, parts.batch, cluster_key)
        inputs = {draft.ref.name: crd_inputs(draft.inputs, draft.apply.ignored) for draft in drafts}
        statuses = [draft.status for draft in drafts if draft.status is not None]
        status = pulumi.UNKNOWN if pulumi.UNKNOWN in statuses else next(iter(statuses), None)
        return CrdSet(name, inputs, status, options)

    def _draft(self, ref: Ref, parts: _Parts, begun: Begun, *, in_a_set: bool = False) -> Draft:
        run = parts.run
        batch = parts.batch
        manifest = batch.plan.components[run.name].manifests[ref]
        obj = parts.generated.restore(manifest, concealed(manifest, self._program.secret_settings))
        obj = shaped(obj, run, batch, parts.start, self._restarts, refreshed=begun.refreshed)
        gates = self._upstream[ref] = self._gates_before(batch.plan.needs[ref], parts)
        return draft_of(manifest, obj, run, batch, begun, gates, marks.CRD_SET_TYPE if in_a_set else type_of(obj))

    def _options(self, name: str, subject: str, drafts: Sequence[Draft], parts: _Parts) -> pulumi.ResourceOptions:
        """The drafts of one resource are alike in all that this looks at."""
        run = parts.run
        first = drafts[0]
        declaration = parts.batch.plan.components[run.name].declaration
        hook = self._before_apply.hook_for(name, [draft.apply for draft in drafts], run, declaration)
        on_error = self._failures.hook_for(name, run, subject)
        dependencies = self._dependencies(first, parts, self._direct_dependencies(first.ref, parts))
        return pulumi.ResourceOptions(
            parent=run.resource,
            depends_on=pulumi.Output.from_input(dependencies),
            retain_on_delete=first.is_retained or None,  # False would overrule a parent of the user's
            hooks=pulumi.ResourceHookBinding(before_create=[hook], before_update=[hook], on_error=[on_error]),
        )

    def _direct_dependencies(self, ref: Ref, parts: _Parts) -> list[pulumi.Resource]:
        needed = sorted(parts.batch.plan.needs[ref].exist)
        return [
            parts.start,
            *parts.run.settings_from,
            *parts.before_upgrade(ref),
            *(self._objects[before] for before in needed),
            *(self._guards[before] for before in needed if before in self._guards),
            *(gate for step, gate in parts.steps if ref in step.before),
        ]

    async def _dependencies(self, draft: Draft, parts: _Parts, direct: list[pulumi.Resource]) -> list[pulumi.Resource]:
        ref = draft.ref
        plan = parts.batch.plan
        if draft.apply.may_hold_secret or ref.group_kind == SECRET:
            await learn_secrets(draft.obj, self._program.mask)
        dependencies = list(direct)
        # Deletes are ordered only by direct edges, not through a gate that stays.
        for name in parts.batch.after(parts.run.name):
            dependencies += await self._program.unless_stopped(self._components[name].objects)
        # What exists may be the repair of its own component, so old trouble there does not hold it back.
        own = [self._ready[before] for before in plan.needs[ref].ready if plan.owner[before] == parts.run.name]
        for gate in self._upstream[ref]:
            result = await self._program.unless_stopped(gate.result)
            if not (result.old_trouble and gate in own and parts.batch.live(ref).exists):
                dependencies.append(gate.resource)
        return dependencies

    def _gates_before(self, needs: Prerequisites, parts: _Parts) -> list[ReadyGate]:
        names = dict.fromkeys([*parts.batch.after(parts.run.name), *sorted(needs.wholes)])
        of_objects = (self._object_gate(ref, parts.batch) for ref in sorted(needs.ready))
        return [*(self._components[name].ready for name in names), *of_objects]

    def _object_gate(self, ref: Ref, batch: Batch) -> ReadyGate:
        if ref not in self._ready:
            parts = self._parts[batch.plan.owner[ref]]
            watchlist = batch.plan.object_watchlist(ref, parts.batch.watchlists[parts.run.name])
            before = parts.batch.review.health_before
            exists = parts.batch.live(ref).exists
            self._ready[ref] = ReadyGate(parts.run, marks.resource_name(ref), str(ref))
            self._ready[ref].start(Awaited(watchlist, {ref: self._objects[ref]}, self._upstream[ref], before, exists))
        return self._ready[ref]

    async def _resources_before(self, needs: Prerequisites, parts: _Parts) -> list[pulumi.Resource]:
        await parts.run.resource.urn.future()  # by then the batch's objects, and their gates, are all there
        gates = (gate.resource for gate in self._gates_before(needs, parts))
        return [parts.start, *gates, *(self._objects[ref] for ref in sorted(needs.exist))]

    def _step_gate(self, step: Step, parts: _Parts) -> Gate:
        """It has no parent, so that a change of component does not run it as a delete and a create."""
        run = parts.run
        batch = parts.batch
        needs = batch.plan.before_step(step)
        around = {*step.before, *step.after}

        async def dependencies() -> list[pulumi.Resource]:
            return [*await self._resources_before(needs, parts), *parts.before_upgrade()]

        async def subjects() -> pulumi.Output[str]:
            refs = [] if step.before else sorted(needs.exist.intersection(step.after))

            def of_uids(found: list[Object]) -> Any:
                uids = [text(each, "uid") for each in found]
                is_made_up = uids != [batch.live(ref).uid for ref in refs] and update_plans.is_saving()  # by a dry run
                return pulumi.UNKNOWN if is_made_up else digest(uids)

            return pulumi.Output.all(*(self._objects[ref].metadata_of(ref) for ref in refs)).apply(of_uids)

        name = f"step:{step.name}"
        inputs = StepInputs(
            action=step.action,
            component=run.name,
            timeout=batch.watchlists[run.name].timeout,
            grace_period=batch.watchlists[run.name].grace_period,
            show_logs=run.show_logs,
            adopted=any(batch.live(ref).adopting for ref in objects_in(step.spec)) or None,
        )
        options = pulumi.ResourceOptions(
            aliases=batch.aliases(name),
            depends_on=run.options.depends_on,
            protect=is_protected(run.resource),
            retain_on_delete=bool(around) and around.isdisjoint(batch.teardown.objects),
            hooks=pulumi.ResourceHookBinding(on_error=[self._failures.hook_for(name, run, step.name)]),
        )
        pending = {"spec": parts.generated.restore_spec(step), "subjects": subjects()}
        return Gate(name, inputs, self._providers, dependencies(), options, pending)

    def _upgrade_gates(self, parts: _Parts) -> UpgradeGates:
        needs, early = parts.batch.plan.before_hooks(parts.run.name)
        return UpgradeGates(parts.run, parts.batch, self._failures, self._resources_before(needs, parts), early)

    def _guard(self, name: str, parts: _Parts, refs: Collection[Ref], *, of_operator: bool = False) -> Gate:
        inputs = GuardInputs(
            teardown=parts.batch.teardown.only(refs),
            awaits_finalizers=of_operator or None,
            timeout=parts.batch.watchlists[parts.run.name].timeout if of_operator else None,
        )
        after = [self._objects[ref] for ref in refs]
        return Gate(f"guard:{name}", inputs, self._providers, after, pulumi.ResourceOptions(parent=parts.run.resource))

    def _finish_component(self, parts: _Parts) -> None:
        run = parts.run
        batch = parts.batch
        refs = batch.plan.components[run.name].manifests
        objects = {ref: self._objects[ref] for ref in refs}
        run.objects.set_result(list(objects.values()))
        guards = [self._guards[ref] for ref in refs if ref in self._guards]
        if containers := [ref for ref in batch.plan.containers(run.name) if ref in batch.teardown.objects]:
            guards.append(self._guard(run.name, parts, containers))
        earlier = [self._components[name].ready for name in batch.after(run.name)]
        awaited = Awaited(
            batch.watchlists[run.name],
            objects,
            list(dict.fromkeys([*earlier, *(gate for ref in refs for gate in self._upstream[ref])])),
            batch.review.health_before,
            some_exist=not refs or any(batch.live(ref).exists for ref in refs),
            steps=[*(gate for _, gate in parts.steps), *parts.before_upgrade()],
        )
        if parts.upgrade:
            # The hooks that follow an upgrade need it to be ready, and what they do must then be ready too.
            upgraded = ReadyGate(run, f"upgrade:{run.name}", "its objects")
            upgraded.start(awaited)
            steps = [*awaited.steps, parts.upgrade.after(upgraded.resource)]
            awaited = replace(awaited, upstream=[*awaited.upstream, upgraded], steps=steps)
        run.ready.start(awaited, _ready_inputs(run.name, batch), [parts.start, *guards])


def _ready_inputs(name: str, batch: Batch) -> ReadyInputs:
    """A component's gate also guards its deletion."""
    component = batch.plan.components[name]
    teardown = batch.teardown.only(component.manifests)
    runs_kinds = bool(teardown.operators)
    if not runs_kinds:
        # To say whose finalizer holds one of its objects.
        groups = {ref.group for ref in (*component.manifests, *teardown.offspring)}
        operators = {kind: runners for kind, runners in batch.teardown.operators.items() if kind[0] in groups}
        teardown = replace(teardown, operators=operators)
    return ReadyInputs(
        component=name,
        watch=batch.watchlists[name],
        teardown=teardown,
        awaits_finalizers=runs_kinds or None,
        timeout=batch.watchlists[name].timeout if runs_kinds else None,
        version=version_of(component) or None,
    )
