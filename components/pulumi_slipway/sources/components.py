"""Loads the objects of declared components, and orders them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pulumi_slipway.config.declarations import Declaration, Problems
from pulumi_slipway.errors import InputError
from pulumi_slipway.objects import Object, Ref, is_built_in
from pulumi_slipway.order import Group, Plan, infer
from pulumi_slipway.sources import manifests
from pulumi_slipway.sources.manifests import duplicates
from pulumi_slipway.sources.model import Manifest
from pulumi_slipway.sources.placement import place, scopes_in

MAX_OBJECTS = 50_000


@dataclass(frozen=True)
class Loaded:
    """A component with its objects, each in its namespace."""

    declaration: Declaration
    manifests: dict[Ref, Manifest]
    defaulted: Sequence[Ref] = ()
    """The objects that nothing gave a namespace, so that they went to the default one."""

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def objects(self) -> list[Object]:
        return [manifest.obj for manifest in self.manifests.values()]


def load_components(
    declared: Sequence[Declaration], earlier: Sequence[Loaded], root: Path, default_namespace: str, problems: Problems
) -> list[Loaded]:
    written = {declaration.name: _read(declaration, root, problems) for declaration in declared}
    if sum(map(len, written.values())) > MAX_OBJECTS:
        raise InputError(f"the stack has more objects than the limit of {MAX_OBJECTS:,}")
    scopes = scopes_in([*_objects(earlier), *(item.obj for items in written.values() for item in items)])
    seen = {ref: manifest for component in earlier for ref, manifest in component.manifests.items()}
    loaded = []
    for declaration in declared:
        namespace = declaration.settings.namespace
        placed, defaulted = [], []
        for item in written[declaration.name]:
            placed.append(Manifest(place(item.obj, namespace or default_namespace, scopes), item.origin))
            if placed[-1].ref.namespace and not (namespace or item.ref.namespace):
                defaulted.append(placed[-1].ref)
        if repeats := duplicates(placed, seen):
            problems.add(declaration.name, *repeats)
        loaded.append(Loaded(declaration, {manifest.ref: manifest for manifest in placed}, defaulted))
    return loaded


def groups_of(new: Sequence[Loaded], earlier: Sequence[Loaded] = ()) -> list[Group]:
    components = [*earlier, *new]
    names = {component.name for component in components}
    after = {c.name: [name for name in c.declaration.after if name in names] for c in components}
    _wait_for_external_operators(components, len(earlier), after)
    return [
        Group(
            component.name,
            component.declaration.settings.role,
            component.objects,
            after[component.name],
            [(edge.before, edge.after) for edge in component.declaration.settings.drop_edges],
        )
        for component in components
    ]


def order_components(new: Sequence[Loaded], earlier: Sequence[Loaded]) -> Plan:
    return infer(groups_of(new, earlier), [component.name for component in earlier])


def _read(declaration: Declaration, root: Path, problems: Problems) -> list[Manifest]:
    found: list[Manifest] = []
    for index, entry in enumerate(declaration.settings.manifests):
        try:
            found += manifests.load(entry, root, str(declaration.place / "manifests" / index))
        except InputError as error:
            problems.add(declaration.name, *error.problems)
    return found


def _objects(components: Iterable[Loaded]) -> list[Object]:
    return [obj for component in components for obj in component.objects]


def _wait_for_external_operators(components: Sequence[Loaded], settled: int, after: dict[str, list[str]]) -> None:
    """A kind with no CRD in the stack may be an external operator's, unless that one lists CRDs of other groups."""
    defined = scopes_in(_objects(components))
    for position, operator in enumerate(components):
        external = operator.declaration.settings.installed_elsewhere
        if external is None:
            continue
        served = {name.partition(".")[2] for name in external.crds}
        upstream = [operator.name]
        for name in upstream:
            upstream += (other for other in after[name] if other not in upstream)
        for component in components[min(position, settled) :]:
            groups = {r.group for r in component.manifests if not is_built_in(r.group) and r.group_kind not in defined}
            if (groups & served if served else groups) and component.name not in upstream:
                after[component.name] = list(dict.fromkeys([*after[component.name], operator.name]))
