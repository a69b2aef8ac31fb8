"""Signs other than RBAC of what runs or defines a kind: packages, names, webhooks and templates of CRDs."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from pulumi_slipway.objects import WEBHOOK_CONFIGURATIONS, Ref, entries, is_built_in, mapping, text
from pulumi_slipway.order import known, paths
from pulumi_slipway.order.backends import Backends
from pulumi_slipway.order.bundle import SERVERS, Bundle, GroupKind
from pulumi_slipway.order.interception import names_kind
from pulumi_slipway.order.names import likeness, words
from pulumi_slipway.order.rules import Definition
from pulumi_slipway.order.workloads import pod_template

# Where a resource that stands for a CRD usually keeps that CRD's fields.
_USUAL_DEFINITIONS = [
    Definition.model_validate({"kindAt": f"{spec}.names.kind", "groupAt": f"{spec}.group"})
    for spec in ("spec", "spec.crd.spec")
]


def definers(bundle: Bundle) -> dict[GroupKind, list[Ref]]:
    """For each kind with no CRD here, the custom resources from which an operator makes its CRD."""
    undefined = defaultdict(list)
    for kind in bundle.by_kind:
        if not is_built_in(kind[0]) and kind not in bundle.crds:
            undefined[kind[1]].append(kind)
    found = defaultdict(list)
    for ref in bundle.custom:
        obj = bundle.objects[ref]
        described = [definition for rules in known.rules_for(*ref.group_kind) for definition in rules.defines]
        for definition in described or _USUAL_DEFINITIONS:
            for name in paths.texts(obj, definition.kind_at):
                groups = paths.texts(obj, definition.group_at) or [definition.group]
                for kind in undefined.get(name, ()):
                    if groups[0] in ("", kind[0]):
                        found[kind].append(ref)
    return found


def is_installer(ref: Ref) -> bool:
    return any(rules.installs for rules in known.rules_for(*ref.group_kind))


def likely_operators(bundle: Bundle, backends: Backends) -> dict[GroupKind, dict[Ref, str]]:
    """For each custom kind, what runs it by the best sign there is, with the reason."""
    kinds = sorted(kind for kind in {*bundle.crds, *bundle.by_kind} if not is_built_in(kind[0]))
    packages = dict(_packages(bundle))
    api_groups = {kind[0] for kind in kinds}
    installers = {api_group: _best_named(api_group, packages) for api_group in api_groups}
    names = {ref: _names(bundle, ref) for ref in bundle.of_kind(*SERVERS)} if kinds else {}
    namesakes = {api_group: _namesakes(api_group, names) for api_group in api_groups}
    claimed = {ref for refs in installers.values() for ref in refs}
    unclaimed = [
        ref
        for ref in packages
        if ref not in claimed
        and any(rules.installs and rules.installs.always_brings_kinds for rules in known.rules_for(*ref.group_kind))
    ]
    defined = definers(bundle) if unclaimed else {}

    found = {}
    for kind in kinds:
        api_group, objects = kind[0], f"{kind[1]} objects"
        unexplained = kind not in bundle.crds and kind not in defined and not known.packages_of(api_group)
        signs = (
            (installers[api_group], f"installs the operator of {objects}"),
            (namesakes[api_group], f"runs {objects}, going by its name"),
            (_webhook_servers(bundle, backends, kind), f"runs {objects}: it serves their webhook"),
            (
                [ref for ref in unclaimed if unexplained and ref.group != api_group],
                f"may install the operator of {objects}, as nothing else here does",
            ),
        )
        if best := next((dict.fromkeys(refs, reason) for refs, reason in signs if refs), None):
            found[kind] = best
    return found


def _packages(bundle: Bundle) -> Iterator[tuple[Ref, str]]:
    for kind, refs in bundle.by_kind.items():
        for installation in (rules.installs for rules in known.rules_for(*kind) if rules.installs):
            for ref in refs:
                names = paths.texts(bundle.objects[ref], installation.package_at)
                yield ref, _last_part(names[0]) if names else ref.name


def _best_named(api_group: str, packages: dict[Ref, str]) -> list[Ref]:
    ranks = {
        ref: (_is_listed(api_group, package), likeness(api_group, package))
        for ref, package in packages.items()
        if ref.group != api_group
    }
    best = max(ranks.values(), default=(False, 0))
    return [ref for ref, rank in ranks.items() if rank == best and any(best)]


def _namesakes(api_group: str, names: dict[Ref, set[str]]) -> list[Ref]:
    return [
        ref
        for ref, known_as in names.items()
        if any(_is_listed(api_group, name) for name in known_as)
        or (words(ref.name)[-1:] in (("operator",), ("controller",)) and likeness(api_group, ref.name))
    ]


def _webhook_servers(bundle: Bundle, backends: Backends, kind: GroupKind) -> list[Ref]:
    crd = bundle.crds.get(kind)
    if not crd:
        return []
    return list(backends.of_conversion(crd).workloads) or [
        workload
        for configuration in bundle.of_kind(*WEBHOOK_CONFIGURATIONS)
        if bundle.together(configuration, crd)
        for webhook in entries(bundle.objects[configuration], "webhooks")
        if names_kind(bundle, webhook, kind)
        for workload in backends.of(configuration, mapping(webhook, "clientConfig")).workloads
    ]


def _names(bundle: Bundle, workload: Ref) -> set[str]:
    containers = entries(pod_template(workload, bundle.objects[workload]), "spec", "containers")
    return {workload.name, *(_last_part(text(container, "image")) for container in containers)}


def _is_listed(api_group: str, name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in known.packages_of(api_group))


def _last_part(image: str) -> str:
    return image.rpartition("/")[2].partition("@")[0].partition(":")[0]
