"""`slipway plan`: the order, and the reasons for it."""

import sys
from itertools import combinations
from typing import TYPE_CHECKING, Annotated

import typer

from pulumi_slipway.cli.common import Context, Kubeconfig, Stack, print_json, read_files
from pulumi_slipway.errors import InputError

if TYPE_CHECKING:
    from pulumi_slipway.order import ComponentObjects
    from pulumi_slipway.report.ordering import Ordering

_EXCLUSIVE = (
    ("-f", "--stack"),
    ("-f", "--destroy"),
    ("--mermaid", "--json", "--why"),
    ("--mermaid", "--destroy"),
    ("COMPONENT", "--json"),
    ("COMPONENT", "--objects", "--why", "--destroy"),
)


def plan(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="COMPONENT", help="Show the objects of this component.")
    ] = None,
    stack: Stack = None,
    objects: Annotated[bool, typer.Option("--objects", help="Show the objects of every component.")] = False,
    why: Annotated[
        tuple[str, str] | None,
        typer.Option(
            "--why", metavar="A B", help="Say why A comes before B. Each is a component or Kind/namespace/name."
        ),
    ] = None,
    files: Annotated[
        list[str] | None, typer.Option("--file", "-f", metavar="FILE...", help="Order these files, not a stack.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every object and edge as JSON.")] = False,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a picture, as a Mermaid flowchart.")] = False,
    destroy: Annotated[
        bool, typer.Option("--destroy", help="Ask the cluster what `pulumi destroy` would refuse. Deletes nothing.")
    ] = False,
    kubeconfig: Kubeconfig = "",
    context: Context = "",
) -> None:
    """Print the order of the components, and why each follows another. Needs no cluster."""
    from pulumi_slipway.order import infer, render_json, render_mermaid, render_text
    from pulumi_slipway.report import ordering as views

    component, *others = [""] if files or not arguments else arguments
    if others:
        raise InputError(f"unexpected argument {others[0]!r}: name one component, or files with -f")
    _check_combination(
        {"-f": files, "--stack": stack, "COMPONENT": component, "--objects": objects, "--why": why}
        | {"--json": as_json, "--mermaid": mermaid, "--destroy": destroy}
    )
    if destroy:
        raise typer.Exit(_review_destroy(stack, kubeconfig, context, as_json))
    if files:
        groups = _of_files([*files, *(arguments or ())])
        ordering = views.Ordering(infer(groups), groups)
    else:
        ordering = _of_stack(stack)
    holds = True
    if why:
        holds, words = views.why(ordering, *why)
    elif as_json or objects or files:
        render = render_json if as_json else render_mermaid if mermaid else render_text
        words = render(ordering.plan, ordering.groups)
    elif component and mermaid:
        words = render_mermaid(*views.around(ordering, component))
    elif component:
        words = views.component_text(ordering, component)
    else:
        words = views.components_mermaid(ordering) if mermaid else views.components_text(ordering)
    print(words.rstrip("\n"), flush=True)
    raise typer.Exit(0 if holds else 1)


def _check_combination(options: dict[str, object]) -> None:
    for group in _EXCLUSIVE:
        for first, second in combinations(filter(options.get, group), 2):
            raise InputError(f"{first} cannot be combined with {second}")


def _of_files(names: list[str]) -> list["ComponentObjects"]:
    from pulumi_slipway.order import ComponentObjects, Role
    from pulumi_slipway.sources.manifests import duplicates
    from pulumi_slipway.sources.model import Manifest
    from pulumi_slipway.sources.placement import is_namespaced, place, scopes_in

    written = read_files(names)
    scopes = scopes_in(manifest.obj for manifest in written)
    # With no cluster to ask, a kind of unknown scope is taken as it was written.
    placed = [
        Manifest(place(item.obj, "default" if is_namespaced(item.ref, scopes) else "", scopes), item.origin)
        for item in written
    ]
    if problems := duplicates(placed, {}):
        raise InputError(problems)
    return [ComponentObjects("files", Role.SYSTEM, [manifest.obj for manifest in placed])]


def _of_stack(stack: str | None) -> "Ordering":
    from pulumi_slipway.cli import stacks
    from pulumi_slipway.order import infer
    from pulumi_slipway.plan import GatePlan
    from pulumi_slipway.report.ordering import Ordering
    from pulumi_slipway.sources.components import groups_of
    from pulumi_slipway.sources.stack import read_config

    components = read_config(stacks.root(), stack or stacks.selected_stack()).load()
    groups = groups_of(components)
    order = infer(groups)
    return Ordering(order, groups, {ref: needs.wholes for ref, needs in GatePlan(components, [order]).needs.items()})


def _review_destroy(stack: str | None, kubeconfig: str, context: str, as_json: bool) -> int:
    from pulumi_slipway.cli import stacks
    from pulumi_slipway.kube import marks
    from pulumi_slipway.kube.objects import Ref
    from pulumi_slipway.overrides import ALLOW_DELETE, listed_in
    from pulumi_slipway.teardown import kept
    from pulumi_slipway.teardown.review import Owner, Review, Reviewer
    from pulumi_slipway.teardown.wording import describe_holder, refusal

    whole = Review()
    objects: list[str] = []
    staying: dict[Ref, str] = {}
    for cluster in stacks.deployed(stack, kubeconfig, context):
        teardown = cluster.inputs.teardown
        state_id = cluster.inputs.state
        owner = Owner(marks.stack_in(cluster.urn), state_id, cluster.saved.objects.copy)
        reviewer = Reviewer(stacks.connect(cluster), owner, teardown, None)
        whole.affected += reviewer.review().without(listed_in(ALLOW_DELETE)).affected
        whole.data |= reviewer.data()
        retained = map(cluster.saved.object_of, (r for r in cluster.saved.object_resources if r.get("retainOnDelete")))
        own = {Ref.of(obj) for obj in retained if marks.state_of(obj) == state_id}
        # Each of a cluster's first gates has the reasons for its own objects only.
        staying |= kept.with_reasons(own & cluster.inputs.inventory, cluster.inputs.kept)
        objects += sorted(map(str, teardown.objects - own))
    if as_json:
        refused = [{"id": str(c.victim or c.cause), "with": str(c.cause), "harm": c.harm} for c in whole.affected]
        data = {str(holder): list(map(str, held.dependents)) for holder, held in sorted(whole.data.items())}
        keeps = {str(ref): reason for ref, reason in staying.items()}
        print_json({"deletes": objects, "keeps": keeps, "data": data, "refused": refused})
    else:
        print(f"`pulumi destroy` would delete {len(objects)} objects.")
        if staying:
            print(kept.describe(staying, "It would keep"))
        sys.stdout.writelines(f"Holds data: {describe_holder(*holder)}\n" for holder in sorted(whole.data.items()))
        print(refusal(Review(whole.affected), "pulumi destroy") or "Nothing else would be harmed.")
    return 1 if whole.affected else 0
