"""Puts a review of a teardown into words."""

import shlex
from itertools import groupby

from pulumi_slipway.objects import Ref
from pulumi_slipway.overrides import ALLOW_DELETE
from pulumi_slipway.teardown.review import Review

_MOST_LISTED = 20


def refusal(review: Review, command: str) -> str:
    """Empty if there is nothing to refuse. `command` is the one to run again."""
    lines = []
    for cause, group in groupby(review.casualties, key=lambda casualty: casualty.cause):
        casualties = list(group)
        lines.append(f"  with {cause}:")
        lines += (f"    {c.victim} {c.harm}" if c.victim else f"    {c.harm}" for c in casualties[:_MOST_LISTED])
        lines += [f"    and {len(casualties) - _MOST_LISTED} more"] if casualties[_MOST_LISTED:] else []
    if lines:
        lines.insert(0, "Refusing to delete, because objects that are not leaving with the stack would be harmed:")
    if review.data:
        lines.append("Refusing to delete what holds data, unless you name it:")
        lines += (f"  {describe_holder(holder, volumes)}" for holder, volumes in sorted(review.data.items()))
    if not lines:
        return ""
    few = len(review.casualties) <= 5
    names = [(c.victim if few else None) or c.cause for c in review.casualties] + sorted(review.data)
    choices = ["delete or move those objects first"] if review.casualties else ["put it back in the stack"]
    choices.append("keep it in the cluster: set `retain: true` on its component and run `pulumi up`, then remove it")
    choices.append(f"accept the loss, this once: {allowing(names)} {command}")
    return "\n".join([*lines, "You can:", *(f"  - {choice}" for choice in choices)])


def allowing(refs: list[Ref]) -> str:
    return f"{ALLOW_DELETE}={shlex.quote(','.join(dict.fromkeys(map(str, refs))))}"


def describe_holder(holder: Ref, volumes: list[Ref]) -> str:
    others = [str(volume) for volume in volumes if volume != holder]
    return f"{holder}, with the volumes {', '.join(others)}" if others else str(holder)
