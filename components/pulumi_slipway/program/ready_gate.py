"""A gate that is registered only once its wait has ended, so that the wait holds no engine worker."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pulumi

from pulumi_slipway.health import State, Verdict
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import SECRET, Ref, text
from pulumi_slipway.program import sdk, update_plans
from pulumi_slipway.program.gates import Gate
from pulumi_slipway.program.objects import KubernetesObject
from pulumi_slipway.protocol import AwaitReady
from pulumi_slipway.readiness.gate_wait import Outcome
from pulumi_slipway.readiness.watchlist import Watchlist
from pulumi_slipway.state.gates import GATE_TYPE, ReadyInputs
from pulumi_slipway.state.wire import UNKNOWN

if TYPE_CHECKING:
    from pulumi_slipway.program.component_run import ComponentRun

_DEFERRED = Verdict(
    State.PROGRESSING, "ClusterUnknown", "the cluster is not known yet, so live checks wait for the update"
)


@dataclass(frozen=True)
class Awaited:
    """What a gate waits for."""

    watchlist: Watchlist
    objects: Mapping[Ref, KubernetesObject]
    upstream: Sequence["ReadyGate"]
    """Every gate that can keep one of the objects from being applied."""
    health_before: Mapping[Ref, str]
    some_exist: bool
    steps: Sequence[Gate] = ()

    @property
    def applied(self) -> list[pulumi.Resource]:
        return [*self.objects.values(), *self.steps]


@dataclass(frozen=True)
class Result:
    """What a gate means for those that follow it."""

    passed: bool
    old_trouble: bool = False
    half_installed: bool = False
    """In a preview: some of it is in the cluster but not ready, so a dry run of what needs it would fail."""


class ReadyGate:
    """Its resource exists from the start, so that others can depend on it."""

    def __init__(self, component: "ComponentRun", name: str, subject: str = "") -> None:
        """`subject` is what users are told, if it is not the whole component."""
        self.name = marks.with_key(f"ready:{name}", component.providers.cluster_key)
        self.result: asyncio.Future[Result] = asyncio.Future()
        self.blame = component.name
        """The component to name when this gate holds something back."""
        self._subject = subject
        self._component = component
        self._inputs: asyncio.Future[dict[str, Any]] = asyncio.Future()
        self._dependencies: asyncio.Future[Sequence[pulumi.Resource]] = asyncio.Future()
        self.resource = Gate(
            f"ready:{name}",
            ReadyInputs(component=component.name, watch=""),
            component.providers,
            component.program.unless_stopped(self._dependencies),
            pulumi.ResourceOptions(parent=component.resource),
            pending={key: self._input(key) for key in ("watch", "teardown", "drain", "timeout", "version", "uids")},
        )

    def start(
        self, awaited: Awaited, inputs: ReadyInputs | None = None, also_after: Sequence[pulumi.Resource] = ()
    ) -> None:
        """`inputs` is for a gate that also guards its objects."""
        inputs = inputs or ReadyInputs(component=self._component.name, watch=awaited.watchlist)
        self._component.program.start(self._run(awaited, inputs, also_after))

    def leave_unknown(self) -> None:
        """For the preview of a component whose manifests are not known yet."""
        self._inputs.set_result({"watch": pulumi.UNKNOWN})
        self._dependencies.set_result([])
        self.result.set_result(Result(passed=False))

    async def _run(self, awaited: Awaited, inputs: ReadyInputs, also_after: Sequence[pulumi.Resource]) -> None:
        component = self._component
        preview = pulumi.runtime.is_dry_run()
        await component.resource.urn.future()
        blockers = [gate for gate in awaited.upstream if not (await gate.result).passed]
        metadata = {ref: await obj.metadata_of(ref).future() for ref, obj in awaited.objects.items()}
        versions = {ref: text(each, "resourceVersion") for ref, each in metadata.items()}
        held_back = not preview and bool(
            blockers or not all(versions.values()) or await sdk.any_skipped(awaited.applied)
        )
        outcome = await self._wait(awaited, None if preview or held_back else versions)
        verdict = outcome.verdict if outcome else _DEFERRED
        passed = bool(outcome and outcome.passed) and not held_back
        if outcome and outcome.waited:
            subject = ": ".join(filter(None, (component.key, self._subject)))
            component.program.critical_path.add(self, subject, awaited.upstream)
        if outcome and held_back:
            self.blame = blockers[0].blame if blockers else component.name
            verdict = _held_back(verdict, self.blame if self.blame != component.name else "")
        await component.report(self, verdict)
        if outcome and not passed and not preview:
            component.program.failed_gates.add(await component.child_urn(GATE_TYPE, self.name))
        uids = {ref: text(each, "uid") for ref, each in metadata.items() if ref.group_kind == SECRET}
        if update_plans.is_saving():
            uids = dict.fromkeys(uids, UNKNOWN)  # a dry run makes one up
        self._inputs.set_result(inputs.model_copy(update={"uids": uids or None}).to_plain())
        self._dependencies.set_result([*awaited.applied, *also_after, *(gate.resource for gate in awaited.upstream)])
        old_trouble = bool(outcome and outcome.old_trouble) or (held_back and bool(blockers))
        self.result.set_result(Result(passed, old_trouble, preview and awaited.some_exist and not passed))

    async def _wait(self, awaited: Awaited, applied: Mapping[Ref, str] | None) -> Outcome | None:
        """Takes one look if nothing was applied. None if the cluster is not known."""
        component = self._component
        watchlist = awaited.watchlist
        # An operator's wait also covers workloads and webhooks that it finds.
        refs = awaited.health_before if watchlist.operator else [subject.ref for subject in watchlist.subjects]
        request = AwaitReady(
            self.name,
            component.name,
            watchlist,
            await component.resource.urn.future() or "",
            applied or {},
            {ref: awaited.health_before[ref] for ref in refs if ref in awaited.health_before},
            wait=applied is not None,
            show_logs=component.show_logs,
            secrets=component.program.mask.secrets,
        )
        while (step := await component.providers.call(request)) and not step.outcome:
            await component.report(self, step.verdict)
        return step.outcome if step else None

    async def _input(self, key: str) -> Any:
        return (await self._component.program.unless_stopped(self._inputs)).get(key)


def _held_back(live: Verdict, blocker: str) -> Verdict:
    if live.failing:
        return live
    cause = f"{blocker} is not ready" if blocker else "something that comes before it failed"
    now = "what is in the cluster is ready" if live.state is State.AVAILABLE else live.message
    return Verdict(State.PROGRESSING, "HeldBack", f"not applied, because {cause}; {now}")
