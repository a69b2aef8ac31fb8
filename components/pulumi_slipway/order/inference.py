"""Runs every rule, then resolves what they propose."""

from collections.abc import Iterator, Sequence

from pulumi_slipway.objects import NAMESPACE, Ref
from pulumi_slipway.order.bundle import Bundle
from pulumi_slipway.order.evidence import Candidate, Evidence
from pulumi_slipway.order.model import Group, Needs, Plan
from pulumi_slipway.order.notes import Notes
from pulumi_slipway.order.operators import Operators
from pulumi_slipway.order.overrides import Overrides
from pulumi_slipway.order.rbac import Rbac
from pulumi_slipway.order.resolve import resolve


def infer(groups: Sequence[Group], settled: Sequence[str] = ()) -> Plan:
    bundle, notes = Bundle(groups), Notes()
    rbac = Rbac(bundle)
    operators = Operators(bundle, rbac, {})
    candidates = [*_api_edges(bundle), *rbac.edges()]
    for ref in bundle.custom:
        for operator, reason in operators.of(ref.group_kind, ref.namespace).items():
            candidates.append(Candidate(Evidence.OPERATOR, operator, ref, Needs.READY, reason))
    overrides = Overrides(bundle, groups, settled)
    edges = resolve(bundle, groups, overrides.apply(candidates, notes), [], overrides.allows, notes)
    after = {group.name: sorted(set(group.depends_on)) for group in sorted(groups, key=lambda group: group.name)}
    return Plan(edges, after, notes.lines(), (), operators.summary())


def _api_edges(bundle: Bundle) -> Iterator[Candidate]:
    for ref in bundle.objects:
        if (namespace := Ref(*NAMESPACE, "", ref.namespace)) in bundle.objects:
            yield Candidate(Evidence.API, namespace, ref, Needs.EXISTS, "is its namespace")
        if crd := bundle.crds.get(ref.group_kind):
            yield Candidate(Evidence.API, crd, ref, Needs.READY, "defines its kind")
