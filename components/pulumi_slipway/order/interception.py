"""Which objects an admission webhook is called for."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pulumi_slipway.objects import NAMESPACE, WEBHOOK_CONFIGURATIONS, Ref, entries, mapping, selects, strings, text
from pulumi_slipway.order.bundle import POD, SERVERS, Bundle, GroupKind, text_map
from pulumi_slipway.order.workloads import RUNS_PODS, pod_template


class Interception(NamedTuple):
    ref: Ref
    through_pods: bool
    by_name: bool
    """Whether a rule names its API group, rather than matching everything."""


def intercepted(bundle: Bundle, webhook: Mapping[str, Any]) -> Iterator[Interception]:
    for kind, refs in bundle.by_kind.items():
        # The API server exempts webhook configurations, so that a broken one can be removed.
        if kind in WEBHOOK_CONFIGURATIONS:
            continue
        itself = _matches(bundle, webhook, kind, bool(refs[0].namespace))
        pods = _matches(bundle, webhook, POD, True) if kind in RUNS_PODS else None
        if itself is None and pods is None:
            continue
        selector = mapping(webhook, "objectSelector")
        for ref in refs:
            obj = bundle.objects[ref]
            if not _namespace_matches(bundle, webhook, ref):
                continue
            if pods is not None and selects(selector, text_map(pod_template(ref, obj), "metadata", "labels")):
                yield Interception(ref, kind in SERVERS, pods)
            elif itself is not None and selects(selector, text_map(obj, "metadata", "labels")):
                yield Interception(ref, False, itself)


def names_kind(bundle: Bundle, webhook: Mapping[str, Any], kind: GroupKind) -> bool:
    return bool(_matches(bundle, webhook, kind, None))


def _matches(bundle: Bundle, webhook: Mapping[str, Any], kind: GroupKind, namespaced: bool | None) -> bool | None:
    """None if no rule matches the kind, or else whether one names its API group."""
    resources = {bundle.plural(kind), f"{bundle.plural(kind)}/*", "*", "*/*"}
    wrong_scope = {True: "Cluster", False: "Namespaced", None: None}[namespaced]
    groups = {
        group
        for rule in entries(webhook, "rules")
        if not resources.isdisjoint(strings(rule, "resources"))
        and strings(rule, "operations") != ["CONNECT"]
        and text(rule, "scope") != wrong_scope
        for group in strings(rule, "apiGroups")
    }
    return True if kind[0] in groups else False if "*" in groups else None


def _namespace_matches(bundle: Bundle, webhook: Mapping[str, Any], ref: Ref) -> bool:
    name = ref.name if ref.group_kind == NAMESPACE else ref.namespace
    selector = mapping(webhook, "namespaceSelector")
    if not name or not selector:
        return True
    labels = text_map(bundle.objects.get(Ref(*NAMESPACE, "", name)), "metadata", "labels")
    return selects(selector, {**labels, "kubernetes.io/metadata.name": name})
