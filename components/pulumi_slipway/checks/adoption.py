"""Refuses an adoption that would replace or restart an object."""

import re
from collections.abc import Iterator

from pulumi_slipway.adoption.moves import obstacle_to_moving, resources_by_uid
from pulumi_slipway.adoption.takeover import releases_of
from pulumi_slipway.adoption.workloads import template_changes
from pulumi_slipway.checks.context import CheckContext
from pulumi_slipway.checks.model import Finding, refusal, warning
from pulumi_slipway.checks.summary import ComponentSummary
from pulumi_slipway.checks.wording import skipped
from pulumi_slipway.cluster.client import ApiError
from pulumi_slipway.kube.managed_fields import is_another_pulumi, managers
from pulumi_slipway.kube.objects import Ref, text
from pulumi_slipway.order.bundle import SERVERS
from pulumi_slipway.overrides import SKIP_CHECKS, listed_in
from pulumi_slipway.sources.model import Manifest
from pulumi_slipway.teardown.review import live_objects

_RESTART = "restart"
_IMMUTABLE = re.compile(r"([\w.]+): Invalid value: .*?: field is immutable|(spec): Forbidden: updates to")


def check(context: CheckContext) -> Iterator[Finding]:
    plan = context.plan
    taken = [(component, m) for component, m in plan.new_manifests() if context.live[m.ref].adopting]
    if not (taken and plan.provider):
        return
    resources = resources_by_uid(context.saved())
    for component, manifest in taken:
        resource = resources.get(context.live[manifest.ref].uid)
        if resource and (obstacle := obstacle_to_moving(resource, manifest, plan.provider, context.saved())):
            yield refusal(f"{manifest.origin}: {obstacle}", component.name)
        if manifest.ref.group_kind in SERVERS:
            yield from _check_workload(context, component, manifest)
    yield from _former_owners(context, [manifest.ref for _, manifest in taken])


def _check_workload(context: CheckContext, component: ComponentSummary, manifest: Manifest) -> Iterator[Finding]:
    ref = manifest.ref
    try:
        fields = template_changes(context.client, manifest, component.ignored.get(ref, ()))
    except ApiError as error:
        if error.code == 422 and (fixed := _IMMUTABLE.search(str(error))):
            cause = f"it differs from what runs in {fixed[1] or fixed[2]}, where that cannot change"
            yield refusal(f"{manifest.origin}: {ref} cannot be adopted as declared: {cause}", component.name)
        else:
            yield warning(skipped(_RESTART, f"whether adopting {ref} restarts it: {error}"))
        return
    if fields and _RESTART not in listed_in(SKIP_CHECKS):
        yield refusal(
            f"{manifest.origin}: adopting {ref} would restart it, because this differs from what runs: "
            f"{', '.join(fields)}. Declare what runs and change it afterwards, or restart it: "
            f"{SKIP_CHECKS}={_RESTART} pulumi up",
            component.name,
        )


def _former_owners(context: CheckContext, refs: list[Ref]) -> Iterator[Finding]:
    live = list(live_objects(context.client, refs))
    for namespace, name in releases_of(live):
        yield warning(
            f"adopting from Helm's release {namespace}/{name}, which Helm will no longer see. "
            "Whatever else is in that release stays, and is nobody's"
        )
    saved = context.saved()
    in_this_stack = {text(saved.object_of(resource), "metadata", "uid") for resource in saved.object_resources}
    for obj in live:
        by_pulumi = any(map(is_another_pulumi, managers(obj))) and not releases_of([obj])
        if by_pulumi and text(obj, "metadata", "uid") not in in_this_stack:
            yield warning(
                f"another Pulumi stack may have made {Ref.of(obj)}, and could still delete it. "
                "Make that stack forget what is adopted, with `retain_on_delete` or `pulumi state delete`"
            )
            return
