"""Takes the components of one cluster from their declaration, through the checks, to their registration."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from operator import truediv
from typing import Any
from weakref import WeakKeyDictionary

import pulumi

from pulumi_slipway import protocol
from pulumi_slipway.adoption.moves import KubernetesProvider
from pulumi_slipway.checks.model import Finding
from pulumi_slipway.checks.namespaces import check_declared_first
from pulumi_slipway.checks.review import review_plan
from pulumi_slipway.checks.summary import PlanSummary
from pulumi_slipway.config.declarations import Declaration, Place, Problems, check_dependencies
from pulumi_slipway.config.stack import StackSettings
from pulumi_slipway.errors import InputError, SlipwayError
from pulumi_slipway.helm.hooks import hooks_in
from pulumi_slipway.kube.objects import CRD, Object
from pulumi_slipway.order import Plan, Role
from pulumi_slipway.plan import GatePlan
from pulumi_slipway.program.batch import Batch
from pulumi_slipway.program.component_run import ComponentRun
from pulumi_slipway.program.gates import Gate
from pulumi_slipway.program.outer_gates import end_gate, start_gate
from pulumi_slipway.program.providers import Providers
from pulumi_slipway.program.questions import Questions
from pulumi_slipway.program.registration import Registrar
from pulumi_slipway.program.run import ProgramRun
from pulumi_slipway.program.summary import summary_of
from pulumi_slipway.sources.components import RenderedComponent, load_components, order_components
from pulumi_slipway.sources.model import Context
from pulumi_slipway.teardown.model import Teardown
from pulumi_slipway.upgrades.loading import load_hooks

_clusters: WeakKeyDictionary[ProgramRun, dict[str, "ClusterRun"]] = WeakKeyDictionary()


class ClusterRun:
    """One cluster's part in a run of the program."""

    @classmethod
    def of(cls, settings: StackSettings, opts: pulumi.ResourceOptions, place: Place) -> "ClusterRun":
        listed = opts.providers.values() if isinstance(opts.providers, dict) else opts.providers or ()
        inherited = opts.parent.get_provider("kubernetes:core/v1:Namespace") if opts.parent else None
        candidates: list[Any] = [opts.provider, *listed, inherited]
        provider = next((each for each in candidates if each and each.package == "kubernetes"), None)
        clusters = _clusters.setdefault(ProgramRun.current(), {})
        key = settings.cluster_key or ""
        if key not in clusters:
            clusters[key] = cls(settings, provider)
        elif clusters[key].providers.given is not provider:
            raise InputError(
                f"{place}: components with different Kubernetes providers each need their own `cluster_key`"
            )
        return clusters[key]

    def __init__(self, settings: StackSettings, provider: pulumi.ProviderResource | None) -> None:
        self.key = settings.cluster_key or ""
        self.providers = Providers(self.key, provider)
        self.components: dict[str, ComponentRun] = {}
        self._settings = settings
        self._program = ProgramRun.current()
        self._program.providers.append(self.providers)
        self._secrets = sorted({*self._program.secret_settings, *(settings.secrets or {}).values()})
        self._registrar = Registrar(self.providers, self.components)
        self._orders: list[Plan] = []
        self._hooks: dict[str, dict[str, list[Object]]] = {}
        self._waiting: list[ComponentRun] | None = None
        self._next_up: asyncio.Future[object]
        self._one_at_a_time = asyncio.Lock()
        self._batches: list[Batch] = []
        self._dropped = Teardown()
        self._questions = Questions(self.providers)

    async def _up(self) -> None:
        """One `up`, for the components that the program has declared since it last waited."""
        names = await self._take_waiting()
        if self._program.failed:
            return
        plan = GatePlan(self._rendered(self.components), self._orders)
        summary = await self._summary(plan, names)

        # Look at the cluster, and refuse what cannot succeed. `checks.review.CHECKS` lists all that is checked.
        request = protocol.Review(summary, self._program.stack_id, self._program.mask.secrets)
        review = await self.providers.call(request) or protocol.Reviewed(review_plan(summary))
        self._report(review.findings)
        batch = await self._batch(plan, summary, review)
        self._batches.append(batch)

        # Compare with earlier runs. Nothing in the cluster changes until that has passed.
        start = start_gate(batch, self.providers, self._secrets, protect=self._settings.protect)
        begun = await self._begin(batch, summary, start) or protocol.Begun((), refreshed=False)
        self._report(begun.findings)

        # The engine applies each object when the gates before it have passed, and deletes after the last gate.
        self._registrar.register(batch, start, begun)
        end_gate(batch, start, self.providers, protect=self._settings.protect)
        for run in (self.components[name] for name in names):
            # Until this resolves, Pulumi shows the component as in progress, with its status line.
            run.resource.register_outputs({"ready": run.ready.resource.urn.apply(lambda _: None)})

    def join(
        self, name: str, role: Role, resource: pulumi.ComponentResource, opts: pulumi.ResourceOptions
    ) -> ComponentRun:
        self.components[name] = ComponentRun(name, role, resource, opts, self.providers, self._settings.show_logs)
        return self.components[name]

    def render(
        self, declared: Sequence[Declaration], problems: Problems, late: bool = False
    ) -> list[RenderedComponent]:
        """Loads and orders components. Edges lead only from earlier ones, which is the way that Outputs flow too."""
        names = list(self.components)
        earlier_names = names[: names.index(declared[0].name)] if late else names
        earlier = self._rendered(earlier_names)
        for declaration in (d for d in declared if d.name in earlier_names):
            problems.add(declaration.name, f"{declaration.place}: another component has the name {declaration.name!r}")
        known = dict.fromkeys(earlier_names) | {component.name: component.declaration for component in earlier}
        check_dependencies(declared, known, problems)
        base = Context(
            self._program.root,
            component="",
            namespace=self.providers.default_namespace,
            place="",
            capabilities=self._questions.capabilities,
            lookup=self._questions.lookup,
            history=self._questions.history,
            aside=self._questions.aside,
            secrets=self._program.secret_settings,
            named_secrets=self._settings.secrets,
        )
        components = load_components(
            declared, self._rendered(names), base, problems, self._questions.provided_namespaces
        )
        self._hooks |= {declaration.name: load_hooks(declaration, base, problems) for declaration in declared}
        check_declared_first(components, earlier, problems)
        problems.raise_if_any()
        self._orders.append(order_components(components, earlier))
        return components

    @property
    def has_unplanned(self) -> bool:
        """Whether a component's objects are not known yet, because a setting of it is an Output."""
        return any(run.rendered is None for run in self.components.values())

    def submit(self, components: Sequence[RenderedComponent]) -> "asyncio.Future[object]":
        """Adds them to the next batch. Ends when that is registered."""
        if self._waiting is None:
            self._waiting = []
            self._next_up = self._program.start(self._up_in_turn())
        for component in components:
            self.components[component.name].set_rendered(component, self._hooks[component.name])
            self._waiting.append(self.components[component.name])
        return self._next_up

    async def _up_in_turn(self) -> None:
        try:
            async with self._one_at_a_time:
                await self._up()
        except SlipwayError as error:
            await self._program.stop(error, self.key)

    async def _take_waiting(self) -> list[str]:
        await self.providers.settings
        while self._questions.is_asking and not self._program.failed:
            await asyncio.sleep(0.01)  # the top level is paused at a chart, with more of this batch to declare
        names = [run.name for run in self._waiting or ()]
        self._waiting = None
        return names

    def _rendered(self, names: Iterable[str]) -> list[RenderedComponent]:
        return [rendered for name in names if (rendered := self.components[name].rendered)]

    async def _summary(self, plan: GatePlan, names: Sequence[str]) -> PlanSummary:
        settings = await self.providers.settings
        urn = await self.providers.kubernetes.urn.future() or ""
        references = dict.fromkeys(missing for order in self._orders for missing in order.missing)
        return PlanSummary(
            await self.providers.state_id(),
            self._program.stack,
            self.key,
            pulumi.runtime.is_dry_run(),
            [summary_of(self.components[name], plan, is_new=name in names) for name in plan.components],
            [each for each in references if plan.owner.get(each.source) in names and each.target not in plan.owner],
            None if settings is None else KubernetesProvider(urn, settings),
            self.providers.default_namespace,
            plan.deadlocks(),
        )

    async def _batch(self, plan: GatePlan, summary: PlanSummary, review: protocol.Reviewed) -> Batch:
        watchlists = {component.name: component.watchlist for component in summary.batch}
        retained = [name for name in plan.components if self.components[name].is_retained]
        adopted = [ref for ref, live in review.live.items() if ref in plan.owner and live.stays_after_the_stack(ref)]
        reasons = plan.retained(retained, adopted)
        teardown = plan.teardown(watchlists, reasons, self._program.secret_settings)
        keys = {live.cluster_key for live in review.live.values() if live.is_own}
        return Batch(
            len(self._batches) + 1,
            plan,
            watchlists,
            review,
            replace(teardown, expected=tuple(self._settings.expected_objects)),
            kept={ref: reason for ref, reason in reasons.items() if plan.owner[ref] in watchlists},
            state_id=summary.state_id,
            former_keys=sorted(keys - _clusters[self._program].keys()),
            has_history=await self._program.health.has_history(),
        )

    async def _begin(self, batch: Batch, summary: PlanSummary, start: Gate) -> protocol.Begun | None:
        if summary.provider is None:
            return None
        record = await start.record()
        self._program.mask.add(record.former_secrets or ())
        self._dropped |= record.leaving
        dropped = None if self.has_unplanned or self._waiting is not None else self._dropped
        adopted = [ref for ref, live in batch.review.live.items() if live.adopting]
        # A retained object, or one under another cluster key, has another state's ID. So have its release's hooks.
        inherited = (ref for ref, live in batch.review.live.items() if live.is_own and live.state_id != batch.state_id)
        heirs = {batch.plan.owner[ref] for ref in (*adopted, *inherited) if ref in batch.plan.owner}
        steps = (step for name in heirs for step in batch.plan.components[name].steps)
        request = protocol.Begin(
            summary if dropped and dropped.objects else summary.without_manifests(),
            self._program.stack_id,
            await start.urn.future() or "",
            record,
            dropped,
            declared=reduce(Teardown.__or__, (each.teardown for each in self._batches)),
            adopted=adopted,
            adopted_hooks=[ref for step in steps for ref in hooks_in(step.spec)],
            crds=[ref for ref in batch.plan.owner if ref.group_kind == CRD],
        )
        return await self.providers.call(request)

    def _report(self, findings: Iterable[Finding]) -> None:
        """Shows the warnings, and raises if anything is refused."""
        problems = Problems()
        for finding in findings:
            run = self.components.get(finding.component)
            words = finding.words
            if run and run.rendered and finding.setting is not None:
                words = f"{reduce(truediv, finding.setting, run.rendered.declaration.place)}: {words}"
            if finding.refuses:
                problems.add(finding.component, words)
            else:
                self._program.warn_once(words, run.resource if run else None)
        problems.raise_if_any()
