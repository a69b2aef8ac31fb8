"""The checks that sit at one apply, and so hold whichever flags the run has and however long it has waited."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pulumi_slipway.checks.inspection import LiveObject
from pulumi_slipway.checks.model import EXPANSION
from pulumi_slipway.cluster.client import ApiError, Client
from pulumi_slipway.cluster.connection import Unreachable
from pulumi_slipway.drift import in_place
from pulumi_slipway.drift.conflicts import Conflict, find_conflict
from pulumi_slipway.drift.handover import keep_size
from pulumi_slipway.drift.ignoring import with_live_values
from pulumi_slipway.drift.immutable import try_update
from pulumi_slipway.drift.updates import with_writes
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.managed_fields import PULUMI_CLIENT_SIDE
from pulumi_slipway.kube.masking import Masker
from pulumi_slipway.kube.objects import Object, Ref, text
from pulumi_slipway.kube.paths import Path
from pulumi_slipway.kube.secrets import as_stored
from pulumi_slipway.kube.values import has_unknown
from pulumi_slipway.overrides import SKIP_CHECKS, listed_in
from pulumi_slipway.readiness.watchlist import Subject
from pulumi_slipway.state.saved import SavedState
from pulumi_slipway.teardown.descent import Family
from pulumi_slipway.teardown.leftovers import IN_EVERY_NAMESPACE
from pulumi_slipway.teardown.wording import allowing

# Not a lack of rights or of a namespace, nor a webhook that takes no dry run: those say nothing of the content.
_OF_THE_CONTENT = re.compile(r" is invalid|denied (the )?request|cannot be handled as|failed to create typed")


@dataclass(frozen=True)
class Apply:
    """An object that Pulumi is about to create or update."""

    name: str
    """The resource's."""
    wanted: Object
    """Until the hook runs, only its identity."""
    last_applied: Object
    saved: Object | None
    """As Pulumi last saw it. None for a create, which a replacement is too."""
    reviewed: LiveObject
    """As it was when the run began."""
    stack: str
    state_id: str
    preview: bool
    ignored: Sequence[Path] = ()
    forced: bool = False
    replaceable: bool = True
    may_hold_secret: bool = False

    @property
    def ref(self) -> Ref:
        return Ref.of(self.wanted)


@dataclass(frozen=True)
class ApplyContext:
    """What a check of one apply may look at."""

    client: Client
    apply: Apply
    live: Object
    """Empty if it does not exist."""
    saved: Callable[[], SavedState]
    mask: Masker


def check_owner(context: ApplyContext) -> str:
    """Someone may have made an object of that name while the run waited."""
    apply = context.apply
    live = context.live
    if not live or text(live, "metadata", "uid") == apply.reviewed.uid or apply.reviewed.unreadable:
        return ""
    is_kubernetes_own = (*apply.ref.group_kind, apply.ref.name) in IN_EVERY_NAMESPACE
    if is_kubernetes_own or marks.is_made_for(live, apply.stack, apply.state_id):
        return ""
    # An operator may make a default for what the stack declares too.
    if any(marks.state_of(each) == apply.state_id for each in Family(context.client, {}).ancestors(live)):
        return ""
    return (
        f"{apply.ref} was made by someone else during this run, and is left as it is. "
        "To take it over, run again with `adopt: true`"
    )


def check_replacement(context: ApplyContext) -> str:
    """Pulumi deletes by name. So if it creates an object that the state still has, it later deletes what it made."""
    apply = context.apply
    uid = text(context.live, "metadata", "uid")
    if apply.saved is not None or (apply.reviewed.adopting and not apply.reviewed.urn_tail):
        return ""
    if apply.replaceable and (apply.preview or not uid):
        return ""  # it is new, or it is deleted before it is made again
    resource = context.saved().resource_to_delete(apply.name, uid)
    if resource is None:
        return ""
    urn_tail = marks.as_marked(resource["urn"]).split("::", 2)[2]
    if urn_tail != marks.as_marked(apply.reviewed.urn_tail) and uid:
        return "" if apply.preview else _mend_mark(context, urn_tail)
    return (
        f"Pulumi would replace {apply.ref}, which deletes it with all that it holds. Declare it as it is in the "
        "cluster, and use neither --replace nor a taint. "
        f"Or accept the loss, this once: {allowing([apply.ref])} pulumi up"
    )


def check_immutable(context: ApplyContext) -> str:
    """Pulumi updates what it may not replace. The API server is asked again: the run may have changed its rules."""
    apply = context.apply
    if not apply.reviewed.update.immutable or apply.saved is None or has_unknown(apply.wanted):
        return ""
    wanted = with_live_values(as_stored(apply.wanted), context.live, apply.ignored)
    fields = context.mask(", ".join(try_update(context.client, wanted).immutable))
    if not fields:
        return ""
    cause = f"{apply.ref}: {fields} cannot be changed in place. Undo the change"
    if apply.replaceable:
        return f"{cause}, or delete the object yourself, since it is retained, and run `pulumi up --refresh`"
    return f"{cause}, or replace it and lose all that it holds, this once: {allowing([apply.ref])} pulumi up"


def prepare(context: ApplyContext) -> None:
    """Writes what Pulumi's apply could not. All checks have passed, and this is no preview."""
    update = context.apply.reviewed.update
    if update.keeps_size:
        keep_size(context.client, context.live)
    if update.writes:
        in_place.write(
            context.client, context.live, update.writes, grows_claims=EXPANSION not in listed_in(SKIP_CHECKS)
        )


def check_conflicts(context: ApplyContext) -> Conflict | None:
    """Every apply is forced, or the provider's dry run would fail the preview that undoes a person's edit."""
    apply = context.apply
    is_replaced = apply.saved is None and apply.preview and apply.reviewed.is_own  # a preview has not deleted it
    # Beside an unknown input, the provider has not put the others in the API server's spelling.
    if not context.live or apply.forced or is_replaced or has_unknown(apply.wanted):
        return None
    update = apply.reviewed.update
    wanted = with_writes(as_stored(apply.wanted), context.live, update)
    return find_conflict(
        with_live_values(wanted, context.live, update.taken_back), context.live, apply.saved, apply.ignored
    )


def check_secrets(context: ApplyContext) -> str:
    """pulumi-kubernetes would print the API server's refusal, in which Pulumi masks only the config's secrets."""
    apply = context.apply
    is_replaced = apply.saved is None and apply.preview and apply.reviewed.exists
    if not (apply.may_hold_secret and context.mask.secrets) or is_replaced or has_unknown(apply.wanted):
        return ""
    ref, version = Subject.of(apply.wanted)
    try:
        if resource := context.client.resource(*ref.group_kind, version):
            context.client.try_apply(resource.path(ref.namespace, ref.name), apply.wanted, marks.FIELD_MANAGER)
    except (ApiError, Unreachable) as error:
        # Any other refusal is left to the provider, and to its retries.
        if _OF_THE_CONTENT.search(str(error)) and context.mask.finds(str(error)):
            return f"{ref}: {error}"
    return ""


def _mend_mark(context: ApplyContext, urn_tail: str) -> str:
    """The mark is ahead of the state. The next run takes its alias from the mark."""
    changes = {"metadata": {"annotations": {marks.RESOURCE: urn_tail}}}
    context.client.patch(context.live, changes, fieldManager=PULUMI_CLIENT_SIDE[0])
    return (
        f"an earlier run ended before it recorded the move of {context.apply.ref}, so Pulumi would delete it. "
        "That is now mended: run `pulumi up` again"
    )
