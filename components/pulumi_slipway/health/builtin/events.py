"""Events that explain why an object is not ready."""

from datetime import UTC, datetime

from pulumi_slipway.health.reading import moment
from pulumi_slipway.health.verdict import Relatives
from pulumi_slipway.objects import Object, Ref, text

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def latest_event(obj: Object, relatives: Relatives, *reasons: str) -> Object | None:
    """The object's newest event among those with one of the reasons."""
    ref, uid = Ref.of(obj), text(obj, "metadata", "uid")
    if not ref.namespace:
        return None
    matching = [
        event
        for event in relatives.all("", "Event", ref.namespace)
        if text(event, "reason") in reasons
        and (text(event, "involvedObject", "kind"), text(event, "involvedObject", "name")) == (ref.kind, ref.name)
        and (not uid or text(event, "involvedObject", "uid") in ("", uid))
    ]
    # Times are whole seconds; of equals, the later reason in the argument list wins.
    return max(matching, key=lambda event: (last_seen(event), reasons.index(event["reason"])), default=None)


def last_seen(event: Object) -> datetime:
    paths = (("series", "lastObservedTime"), ("lastTimestamp",), ("eventTime",), ("metadata", "creationTimestamp"))
    return next(filter(None, (moment(event, *path) for path in paths)), _LONG_AGO)
