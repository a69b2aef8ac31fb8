"""The order in which the evidence on an object is weighed."""

from collections.abc import Sequence
from datetime import datetime

from pulumi_slipway.health.builtin import judge_built_in
from pulumi_slipway.health.freshness import observed_generation, stale_generation
from pulumi_slipway.health.reading import condition, is_deleting
from pulumi_slipway.health.rules import Rule
from pulumi_slipway.health.verdict import Relatives, Verdict, available, progressing, unhealthy
from pulumi_slipway.objects import Object, Ref, is_built_in


def judge(
    obj: Object, relatives: Relatives, now: datetime, rules: Sequence[Rule] = (), *, use_catalog: bool = True
) -> Verdict:
    if is_deleting(obj):
        return progressing("Terminating", "it is being deleted")
    if stale := stale_generation(obj, observed_generation(obj)):
        return stale
    if is_built_in(Ref.of(obj).group):
        return judge_built_in(obj, relatives, now)
    for type_ in ("Ready", "Available", "Active"):
        found = condition(obj, type_)
        if found.holds is not None:
            return (available if found.holds else unhealthy)(found.reason or type_, found.account)
    return progressing("NoStatus", "its controller has not said that it is ready")
