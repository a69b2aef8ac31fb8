"""The calls that the program makes to its plugin. Unlike a resource's operation, a call holds no engine worker.

Each request has all that its answer needs, so no call depends on an earlier one, except to go on with a wait.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar, get_args

from pydantic import TypeAdapter

from pulumi_slipway.checks.applies import Apply
from pulumi_slipway.checks.inspection import LiveObject
from pulumi_slipway.checks.model import Finding
from pulumi_slipway.checks.summary import PlanSummary
from pulumi_slipway.drift.conflicts import Conflict
from pulumi_slipway.drift.live import LiveValues
from pulumi_slipway.health import Verdict
from pulumi_slipway.kube.objects import Object, Ref
from pulumi_slipway.readiness.gate_wait import Outcome
from pulumi_slipway.readiness.watchlist import Subject
from pulumi_slipway.sources.model import Capabilities, History, Lookup
from pulumi_slipway.state.gates import PACKAGE, CrdSafeguards, StartOutputs
from pulumi_slipway.state.saved import SavedState
from pulumi_slipway.state.stored import StoredRef, StoredTeardown, StoredWatchlist

Reply = TypeVar("Reply")


class Call(Generic[Reply]):
    """A request, and the type of its reply."""

    @classmethod
    def token(cls) -> str:
        return f"{PACKAGE}:index:{cls.__name__}"

    @classmethod
    def named(cls, token: str) -> "type[Call[Any]]":
        return next(call for call in cls.__subclasses__() if call.token() == token)

    @classmethod
    def reply_type(cls) -> type[Reply]:
        reply: type[Reply] = get_args(vars(cls)["__orig_bases__"][0])[0]
        return reply


codec: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
"""Reads and writes a request or a reply as JSON."""


@dataclass(frozen=True)
class GetCapabilities(Call[Capabilities]):
    """What the cluster offers to a chart."""


@dataclass(frozen=True)
class FindProvidedNamespaces(Call[list[str]]):
    """Which of these namespaces exist, and are not the stack's."""

    names: Sequence[str]
    stack: str
    state_id: str
    stack_id: str


@dataclass(frozen=True)
class Found:
    """The objects, or why they may not be read."""

    objects: Sequence[Object] = ()
    refusal: str = ""


@dataclass(frozen=True)
class LookUp(Call[Found]):
    """Reads the cluster for a chart."""

    lookup: Lookup


@dataclass(frozen=True)
class ReadHistory(Call[History]):
    """How each release was last rendered."""

    stack_id: str
    state_id: str


@dataclass(frozen=True)
class Reviewed:
    """What the checks found, and what registering the objects has to know of the cluster."""

    findings: Sequence[Finding]
    live: Mapping[StoredRef, LiveObject] = field(default_factory=dict)
    values: Mapping[StoredRef, LiveValues] = field(default_factory=dict)
    crds: Sequence[Object] = ()
    """Those that are only in the cluster, and define an object that holds a null."""
    health_before: Mapping[StoredRef, str] = field(default_factory=dict)
    untried: Sequence[Ref] = ()
    """What a preview must not dry-run."""


@dataclass(frozen=True)
class Review(Call[Reviewed]):
    """Looks at the cluster, and runs the checks of a batch. It changes nothing."""

    plan: PlanSummary
    stack_id: str
    """`organization/project/stack`."""
    secrets: frozenset[str]


@dataclass(frozen=True)
class Begun:
    """Whether the batch may be applied."""

    findings: Sequence[Finding]
    refreshed: bool
    """This run has refreshed the state, which Pulumi does not tell a program."""
    applies_nothing: bool = False
    """It is a refresh or a destroy that runs the program. Pulumi still saves each resource's options."""
    crd_safeguards: CrdSafeguards | None = None
    unmigrated_crds: Sequence[str] = ()
    """These stay with pulumi-kubernetes in this run."""
    crds_by_themselves: frozenset[str] | None = None
    """These have a resource of their own in the state. None if that is not known."""


@dataclass(frozen=True)
class Begin(Call[Begun]):
    """Checks a batch against the first gate's record. If that passes in an update, frees what is to be adopted."""

    plan: PlanSummary
    stack_id: str
    urn: str
    record: StartOutputs
    dropped: StoredTeardown | None
    """None until the program has declared all that it keeps."""
    declared: StoredTeardown
    adopted: Sequence[Ref]
    adopted_hooks: Sequence[Ref]
    crds: Sequence[Ref] = ()
    """All that the program has declared so far, retained or not."""


@dataclass(frozen=True)
class ApplyReview:
    """What stands in the way of one apply."""

    refusal: str | Conflict = ""
    live: Object = field(default_factory=dict)
    """Only of a Secret or a ConfigMap."""


@dataclass(frozen=True)
class BeforeApply(Call[ApplyReview]):
    """Checks one object just before Pulumi applies it, and makes it ready for that."""

    apply: Apply
    stack_id: str
    secrets: frozenset[str]


@dataclass(frozen=True)
class WaitStep:
    """The state of a wait, and its outcome once it has ended."""

    verdict: Verdict
    outcome: Outcome | None = None


@dataclass(frozen=True)
class AwaitReady(Call[WaitStep]):
    """Returns when the state changes, so that the program can publish it, and when the wait ends."""

    gate: str
    component: str
    watchlist: StoredWatchlist
    urn: str
    """Where the status line goes."""
    applied: Mapping[StoredRef, str] = field(default_factory=dict)
    """The resource version that each write returned."""
    health_before: Mapping[StoredRef, str] = field(default_factory=dict)
    wait: bool = True
    show_logs: bool = False
    secrets: frozenset[str] = frozenset()


@dataclass(frozen=True)
class RecordEvent(Call[None]):
    """Records a component's transition as a Kubernetes event."""

    stack: str
    component: str
    role: str
    namespace: str
    verdict: Verdict


@dataclass(frozen=True)
class ReadObject(Call[Object]):
    """The status and data of an object, which its operator may make a moment after it has called itself ready."""

    subject: Subject
    timeout: float
    """With none, the reply is empty if the object is not there."""


@dataclass(frozen=True)
class ReadState(Call[SavedState]):
    """Only the plugin has the engine's folder and environment. An inline program has the user's."""

    stack_id: str
