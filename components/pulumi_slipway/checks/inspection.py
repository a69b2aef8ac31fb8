"""How the cluster is before anything changes: which of the objects exist, and whose they are."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache

from pulumi_slipway.adoption.moves import resources_by_uid
from pulumi_slipway.checks.summary import PlanSummary
from pulumi_slipway.cluster.client import ApiError, Client, side_by_side
from pulumi_slipway.cluster.informer import Informer
from pulumi_slipway.drift.updates import Update
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import CRD, NAMESPACE, Object, Ref, text
from pulumi_slipway.readiness.cache import View
from pulumi_slipway.readiness.watchlist import Subject
from pulumi_slipway.state.saved import SavedState


@dataclass(frozen=True)
class LiveObject:
    """What the cluster has under a declared object's name. The defaults stand for nothing."""

    namespaced: bool | None = None
    """None if the cluster does not serve the kind."""
    unreadable: str = ""
    """Why it is not known whether it exists."""
    uid: str = ""
    owner: str = ""
    state_id: str = ""
    urn_tail: str = ""
    """Where it is in the stack's state."""
    fixed_fields: str = ""
    retained: bool = False
    was_adopted: bool = False
    is_own: bool = False
    adopting: bool = False
    update: Update = field(default_factory=Update)

    @property
    def exists(self) -> bool:
        return bool(self.uid)

    @property
    def cluster_key(self) -> str:
        """The one that it was last named with."""
        name = self.urn_tail.partition("::")[2]
        return name.partition("/")[0].rpartition(":")[0]

    @property
    def is_in_a_set(self) -> bool:
        return f"${marks.CRD_SET_TYPE}::" in self.urn_tail

    def named(self, ref: Ref) -> Ref:
        """A cluster-scoped object may have been declared with a namespace."""
        return ref if self.namespaced else ref._replace(namespace="")

    def stays_after_the_stack(self, ref: Ref) -> bool:
        """Others may have come to rely on a CRD or a Namespace before it was adopted."""
        adopted = self.adopting or (self.is_own and self.was_adopted)
        return adopted and ref.group_kind in (CRD, NAMESPACE)


def inspect(view: View, plan: PlanSummary, saved: Callable[[], SavedState]) -> dict[Ref, LiveObject]:
    found = _read_all(view, [subject for component in plan.batch for subject in component.watchlist.subjects], plan)
    if doubtful := [ref for ref, live in found.items() if live.exists and not live.is_own]:
        with suppress(SlipwayError):  # without the state, they are refused
            found |= {ref: _recognised(ref, found[ref], saved()) for ref in doubtful}
    wanted = [manifest.ref for component, manifest in plan.new_manifests() if component.adopt]
    free = [ref for ref in wanted if _is_free(found[ref])]
    resources = resources_by_uid(saved()) if free else {}
    for ref in free:
        urn = text(resources.get(found[ref].uid), "urn")
        found[ref] = replace(found[ref], adopting=True, urn_tail=urn.split("::", 2)[-1])
    return found


def is_provided(client: Client, namespace: str, plan: PlanSummary, saved: Callable[[], SavedState]) -> bool:
    """Whether someone else has made the namespace. A wrong yes would drop the stack's own, so the state is asked."""
    ref = Ref(*NAMESPACE, "", namespace)
    try:
        obj = client.find(ref, metadata_only=True)
    except ApiError as error:
        if error.code != 403:
            raise
        return ref not in saved().objects  # who may not read a namespace has been given it
    if obj is None:
        return False
    live = _described(obj, plan, namespaced=False)
    return not (live.is_own or _recognised(ref, live, saved()).is_own)


def _read_all(view: View, subjects: Sequence[Subject], plan: PlanSummary) -> dict[Ref, LiveObject]:
    """All watches start before any is read, so that their first lists run side by side."""
    resource_of = cache(view.client.resource)
    found = {}
    watches = {}
    for ref, version in subjects:
        found[ref] = LiveObject()
        try:
            if resource := resource_of(*ref.group_kind, version) or resource_of(*ref.group_kind):
                watches[ref] = view.watch_object(resource, ref)
        except ApiError as error:
            found[ref] = LiveObject(unreadable=str(error))
    return found | side_by_side(lambda ref: _read(view, ref, watches[ref], plan), watches)


def _read(view: View, ref: Ref, informer: Informer, plan: PlanSummary) -> LiveObject:
    namespaced = informer.resource.namespaced
    obj = informer.get(ref.namespace, ref.name)
    if informer.error:
        # The watch may be down, and the right to read one object is more common than the right to list them.
        try:
            obj = view.client.get(informer.resource, ref.namespace, ref.name, metadata_only=True)
        except ApiError as error:
            return LiveObject(namespaced, unreadable=str(error))
    return LiveObject(namespaced) if obj is None else _described(obj, plan, namespaced)


def _described(obj: Object, plan: PlanSummary, namespaced: bool) -> LiveObject:
    owner = marks.owner_of(obj)
    state_id = _mark(obj, marks.STATE)
    retained = bool(_mark(obj, marks.RETAIN))
    # A retained object outlives the state that made it, and any stack of that name may take it back.
    is_own = bool(owner) and (state_id == plan.state_id or (owner == plan.stack and retained))
    uid = text(obj, "metadata", "uid")
    live = LiveObject(namespaced, uid=uid, owner=owner, state_id=state_id, retained=retained, is_own=is_own)
    return _with_history(live, obj)


def _recognised(ref: Ref, live: LiveObject, saved: SavedState) -> LiveObject:
    """The state knows an object by its UID, even if an operator has overwritten its annotations."""
    known = saved.objects.get(live.named(ref), {})
    return _with_history(replace(live, is_own=True), known) if text(known, "metadata", "uid") == live.uid else live


def _with_history(live: LiveObject, obj: Object) -> LiveObject:
    adopted = bool(_mark(obj, marks.ADOPTED))
    return replace(live, urn_tail=_mark(obj, marks.RESOURCE), fixed_fields=_mark(obj, marks.FIXED), was_adopted=adopted)


def _is_free(live: LiveObject) -> bool:
    return live.exists and not live.is_own and (live.retained or not live.owner)


def _mark(obj: Object, annotation: str) -> str:
    return text(obj, "metadata", "annotations", annotation)
