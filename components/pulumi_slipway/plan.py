"""Which gates a graph needs, and what each resource depends on. Needs no Pulumi."""

import json
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from typing import TypeVar

from pulumi_slipway.config.defaults import DEFAULT_TIMEOUT
from pulumi_slipway.health import default_timeout
from pulumi_slipway.kube.objects import CRD, NAMESPACE, WEBHOOK_CONFIGURATIONS, Object, Ref, kind_defined_by, text
from pulumi_slipway.kube.values import as_json
from pulumi_slipway.order import Deadlock, Needs, Plan, Role, deadlocks
from pulumi_slipway.order.graph import reachable
from pulumi_slipway.readiness.watchlist import Search, Subject, Watchlist
from pulumi_slipway.sources.components import RenderedComponent
from pulumi_slipway.sources.model import Step
from pulumi_slipway.teardown import kept
from pulumi_slipway.teardown.makers import makers_in
from pulumi_slipway.teardown.model import Teardown, offspring_of

_Node = TypeVar("_Node")


@dataclass
class Prerequisites:
    exist: set[Ref] = field(default_factory=set)
    ready: set[Ref] = field(default_factory=set)
    """Those that need a gate of their own, because no component that is awaited as a whole covers them."""
    wholes: set[str] = field(default_factory=set)
    """Components to await as a whole: an operator, for the webhooks that it registers, and one of a single object."""


class GatePlan:
    def __init__(self, components: Sequence[RenderedComponent], plans: Sequence[Plan]) -> None:
        """A program that declares its components one by one has one plan for each."""
        self.components = {component.name: component for component in components}
        self.owner = {ref: component.name for component in components for ref in component.manifests}
        self.after = {name: list(earlier) for plan in plans for name, earlier in plan.after.items()}
        self.operators = {kind: frozenset(runners) for plan in plans for kind, runners in plan.operators.items()}
        self.needs = {ref: Prerequisites() for ref in self.owner}
        self._requirements = list(dict.fromkeys(each for plan in plans for each in plan.requirements))
        edges = [edge for plan in plans for edge in plan.edges]
        earlier = {name: set(names) for name, names in self.after.items()}
        for edge in edges:
            earlier[self.owner[edge.after]].add(self.owner[edge.before])
        declared = {name: _closure([name], self.after) - {name} for name in self.after}
        needed = {name: _closure([name], earlier) for name in earlier}
        for edge in edges:
            needs, first, then = self.needs[edge.after], self.owner[edge.before], self.owner[edge.after]
            needs.exist.add(edge.before)
            if edge.needs is Needs.READY and first not in declared[then]:
                component = self.components[first]
                as_one = component.declaration.settings.role is Role.OPERATOR or len(component.manifests) == 1
                if as_one and then not in needed[first]:
                    needs.wholes.add(first)
                else:
                    needs.ready.add(edge.before)

    def deadlocks(self) -> list[Deadlock]:
        """Unlike the order alone, this knows which components are awaited as a whole."""

        def steps() -> Iterator[deadlocks.Step]:
            members = {name: component.manifests for name, component in self.components.items()}
            yield from deadlocks.steps_of_components(members, self.after)
            for ref, needs in self.needs.items():
                applied = ref, Needs.EXISTS
                yield from (((before, Needs.EXISTS), applied) for before in sorted(needs.exist))
                yield from (((before, Needs.READY), applied) for before in sorted(needs.ready))
                yield from (((name, Needs.READY), applied) for name in sorted(needs.wholes))

        return deadlocks.find_deadlocks(steps(), self._requirements)

    def in_order(self, names: Collection[str]) -> list[Ref | str]:
        """The objects of these components; a name stands for the end of its component."""
        graph: dict[Ref | str, list[Ref | str]] = {}
        for name in names:
            refs = self.components[name].manifests
            graph[name] = [*refs, *self.after[name]]
            graph |= {ref: [*sorted(self.needs[ref].exist), *self.after[name]] for ref in refs}
        sorter = TopologicalSorter(graph)
        sorter.prepare()
        order: list[Ref | str] = []
        while wave := sorter.get_ready():
            order += sorted((node for node in wave if node in graph), key=self._weight_in_state)
            sorter.done(*wave)
        return order

    def _weight_in_state(self, node: Ref | str) -> int:
        """Pulumi writes all that it has made at each later step, so large objects are best made last."""
        if isinstance(node, str) or node.group_kind == CRD:
            return 0
        return len(json.dumps(as_json(self.components[self.owner[node]].manifests[node].obj)))

    def retained(self, names: Collection[str], adopted: Iterable[Ref]) -> dict[Ref, str]:
        """Why each object stays. Those of these components and those that a chart keeps hold all that they need."""
        needed: dict[Ref | str, list[Ref | str]] = {}
        reasons: dict[Ref, str] = {}
        for name, component in self.components.items():
            needed[name] = [*component.manifests, *self.after[name]]
            for ref, manifest in component.manifests.items():
                needed[ref] = [*sorted(self.needs[ref].exist), *self.after[name]]
                if name in names:
                    reasons[ref] = kept.by_component(name)
                elif _is_kept(manifest.obj):
                    reasons[ref] = kept.BY_HELM_POLICY
        causes: dict[Ref | str, str] = {ref: kept.needed_by(ref) for ref in sorted(reasons)}
        causes |= {name: kept.by_component(name) for name in names}
        queue = list(causes)
        for node in queue:
            new = [other for other in needed.get(node, ()) if other not in causes]
            causes |= dict.fromkeys(new, causes[node])
            queue += new
        needs = {node: cause for node, cause in causes.items() if isinstance(node, Ref)}
        return needs | dict.fromkeys(adopted, kept.ADOPTED) | reasons

    def teardown(self, names: Collection[str], retained: Collection[Ref], secrets: Collection[str]) -> Teardown:
        objects = [obj for name in names for obj in self.components[name].objects]
        refs = frozenset(ref for name in names for ref in self.components[name].manifests if ref not in retained)
        makers = makers_in(self.components.values(), self.operators, secrets)
        return Teardown(refs, self.operators, offspring_of(objects), makers)

    def before_step(self, step: Step) -> Prerequisites:
        """A step needs what the objects that follow it need.

        It does not wait for those objects, nor for any that wait for a webhook that it may have to set up.
        """
        followers: dict[Ref, list[Ref]] = {}
        for ref, needs in self.needs.items():
            for before in needs.exist:
                followers.setdefault(before, []).append(ref)
        # Two charts may each need an object of the other. Their first hooks would then wait for each other.
        own = {self.owner.get(ref) for ref in step.before}
        for name in self.components.keys() - own if own else ():
            for other in self.components[name].steps:
                awaited = {before for ref in other.before for before in self.needs[ref].exist}
                for before in awaited.difference(self.components[name].manifests):
                    followers[before] += other.before
        served = {ref for ref in step.after if ref.group_kind in WEBHOOK_CONFIGURATIONS or ref.kind == "APIService"}
        later = _closure([*step.before, *(ref for ref, needs in self.needs.items() if needs.ready & served)], followers)
        inherited = [self.needs[ref] for ref in step.before]
        wanted = {*step.after, Ref(*NAMESPACE, "", step.namespace)}.union(*(needs.exist for needs in inherited))
        return Prerequisites(
            (wanted - later) & self.owner.keys(),
            set().union(*(needs.ready for needs in inherited)) - later,
            set().union(*(needs.wholes for needs in inherited)),
        )

    def before_hooks(self, name: str) -> tuple[Prerequisites, set[Ref]]:
        """What a component's upgrade waits for in others, and those of its objects that do not wait for its hooks.

        They are its Namespaces, in which its operator may run. A component that needs more of it cannot be awaited.
        """
        own = self.components[name].manifests
        early = {ref for ref in own if ref.group_kind == NAMESPACE and not self.needs[ref].exist}
        needed = {other: set(earlier) for other, earlier in self.after.items()}
        for ref, needs in self.needs.items():
            needed[self.owner[ref]] |= {self.owner[before] for before in needs.exist - early}
        upstream = {other for other in needed[name] if name not in _closure([other], needed)}
        ready = {before for ref in own for before in self.needs[ref].ready if self.owner[before] in upstream}
        return Prerequisites(ready=ready, wholes={other for ref in own for other in self.needs[ref].wholes}), early

    def place_of(self, ref: Ref) -> Hashable:
        """Objects with the same place come after the same things, so one resource for them all makes no cycle."""
        needs = self.needs[ref]
        steps = tuple(step.name for step in self.components[self.owner[ref]].steps if ref in step.before)
        return self.owner[ref], frozenset(needs.exist), frozenset(needs.ready), frozenset(needs.wholes), steps

    def containers(self, name: str) -> list[Ref]:
        """The objects of a component that take others with them when they go."""
        return [ref for ref in self.components[name].manifests if ref.group_kind in (CRD, NAMESPACE)]

    def watchlist(self, name: str) -> Watchlist:
        component = self.components[name]
        settings = component.declaration.settings
        subjects = [Subject.of(obj) for obj in component.objects]
        search = None
        if external := settings.installed_elsewhere:
            namespace = settings.namespace or ""
            subjects += (Subject(Ref(*CRD, "", crd)) for crd in external.crds)
            for kind, _, workload in (written.partition("/") for written in external.workloads):
                subjects.append(Subject(Ref("apps", kind, namespace, workload)))
            search = Search(namespace, external.selector) if external.selector or not external.workloads else None
        longer = (default_timeout(*kind) for kind in {subject.ref.group_kind for subject in subjects})
        usual = max([DEFAULT_TIMEOUT, *(timeout.total_seconds() for timeout in longer if timeout)])
        return Watchlist(
            subjects,
            usual if settings.timeout is None else settings.timeout,
            settings.grace_period,
            settings.accept_degraded,
            [readiness.rule() for readiness in settings.readiness],
            operator=settings.role is Role.OPERATOR,
            search=search,
            operator_versions=self._operator_versions(component),
        )

    def object_watchlist(self, ref: Ref, of_component: Watchlist) -> Watchlist:
        """An operator's workload is ready only with its webhooks, but those may be what waits for it."""
        subject = Subject.of(self.components[self.owner[ref]].manifests[ref].obj)
        return replace(of_component, subjects=[subject], operator=False)

    def _operator_versions(self, component: RenderedComponent) -> dict[str, str]:
        """For each group that the component uses, the declared version of the operator that serves it."""
        versions: dict[str, str] = {}
        for operator in self.components.values():
            settings = operator.declaration.settings
            if settings.role is Role.OPERATOR and settings.version:
                served = {kind_defined_by(m.obj)[0] for ref, m in operator.manifests.items() if ref.group_kind == CRD}
                if external := settings.installed_elsewhere:
                    served = {crd.partition(".")[2] for crd in external.crds}
                versions |= dict.fromkeys(served, settings.version)
        return {ref.group: versions[ref.group] for ref in component.manifests if ref.group in versions}


def _is_kept(obj: Object) -> bool:
    return text(obj, "metadata", "annotations", "helm.sh/resource-policy").strip().lower() == "keep"


def _closure(start: Iterable[_Node], graph: Mapping[_Node, Collection[_Node]]) -> set[_Node]:
    return set(reachable(start, lambda node: graph.get(node, ())))
