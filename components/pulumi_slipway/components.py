"""The components that a program declares."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, ClassVar, Self, Unpack, cast

import pulumi
from pydantic.alias_generators import to_camel

from pulumi_slipway.args import ComponentArgs, OperatorArgs, PlatformConfig
from pulumi_slipway.config.declarations import Declaration, Place, Problems, declare, read_stack
from pulumi_slipway.config.models import (
    ComponentSettings,
    DependentSettings,
    OperatorSettings,
    SystemSettings,
    check_name,
)
from pulumi_slipway.errors import InputError, SlipwayError, suggestion
from pulumi_slipway.health import produces
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.objects import Object, Ref, mapping
from pulumi_slipway.order import Role
from pulumi_slipway.program import inputs
from pulumi_slipway.program.arguments import in_config_spelling, platform_in_config_spelling, without_args
from pulumi_slipway.program.cluster_run import ClusterRun
from pulumi_slipway.program.component_run import ComponentRun
from pulumi_slipway.program.objects import KubernetesObject
from pulumi_slipway.program.outputs import ComponentHealth, Health, after_gates, from_objects, when_ready
from pulumi_slipway.program.run import ProgramRun
from pulumi_slipway.program.stack_config import platform_config, stack_settings
from pulumi_slipway.readiness.watchlist import Subject
from pulumi_slipway.sources.components import RenderedComponent
from pulumi_slipway.sources.model import NotKnownYet


class Component(pulumi.ComponentResource):
    """The base of `Operator`, `System` and `Dependent`: objects that are applied in order, and are ready together."""

    _model: ClassVar[type[ComponentSettings]]
    _run: ComponentRun

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None, args: Mapping[str, Any]) -> None:
        program = ProgramRun.current()
        opts = opts or pulumi.ResourceOptions()
        place = Place(call=f"{self._model.role.title()}({name!r})")
        values = {to_camel(key): value for key, value in args.items() if value is not None}
        try:
            cluster = ClusterRun.of(stack_settings(values.pop("clusterKey", None)), opts, place)
            values["dependsOn"], opts = _with_dependencies(values.get("dependsOn", []), opts, cluster)
            values = without_args(values)
            # Its order can be inferred only once the objects of all earlier components are known.
            if inputs.needs_resolving(values) or cluster.has_unplanned:
                _check_new_name(name, cluster, place)
                self._join(name, opts, cluster)
                program.start(self._declare_when_known(values, place, cluster))
            else:
                problems = Problems()
                components = cluster.render([self._declaration(name, values, place, problems)], problems)
                self._join(name, opts, cluster)
                cluster.submit(components)
        except SlipwayError as error:
            program.refuse(error, args.get("cluster_key") or "")

    @classmethod
    def _of_platform(cls, name: str, opts: pulumi.ResourceOptions, cluster: ClusterRun) -> Self:
        """A platform loads and orders its components together, so this one skips its own."""
        component = cls.__new__(cls)
        component._join(name, opts, cluster)
        return component

    def _join(self, name: str, opts: pulumi.ResourceOptions, cluster: ClusterRun) -> None:
        role = self._model.role
        super().__init__(f"slipway:index:{role.title()}", marks.with_key(name, cluster.key), None, opts)
        self._run = cluster.join(name, role, self, opts)

    def _declaration(self, name: str, values: Mapping[str, Any], place: Place, problems: Problems) -> Declaration:
        settings = in_config_spelling(self._model, values)
        return declare(name, self._model, settings, place, problems, stack_settings(None).variables)

    async def _declare_when_known(self, values: Mapping[str, Any], place: Place, cluster: ClusterRun) -> None:
        run = self._run
        problems = Problems()
        for earlier in list(takewhile(lambda other: other is not run, cluster.components.values())):
            await run.program.unless_stopped(earlier.planned)
        try:
            known = await inputs.known_settings(values)
            if known is None and not pulumi.runtime.is_dry_run():
                # Going on without its objects would delete them.
                raise InputError(f"{place}: a setting is unknown, because what it comes from failed or was skipped")
            if known is None:
                raise NotKnownYet("one of its settings is not known yet")
            run.settings_from = await inputs.resources_behind(values)
            declaration = self._declaration(run.name, known, place, problems)
            cluster.submit(cluster.render([declaration], problems, late=True))
        except NotKnownYet as cause:
            await run.leave_unknown(str(cause))
        except SlipwayError as error:
            await run.program.stop(error, cluster.key)

    @property
    def health(self) -> pulumi.Output[ComponentHealth]:
        """This component's entry in the stack output `health`."""
        run = self._run

        async def entry() -> ComponentHealth:
            await run.program.unless_stopped(run.ready.result)
            return cast(Health, await run.program.health.value([run.key]))["components"][run.key]

        return run.program.health.export.note_view(after_gates([run], entry()))

    @property
    def resources(self) -> pulumi.Output[list[KubernetesObject]]:
        """The Pulumi resources of its Kubernetes objects."""
        return from_objects(self._run, lambda by_ref: list(dict.fromkeys(by_ref.values())))

    def resource(self, object_id: str) -> pulumi.Output[KubernetesObject]:
        """The Pulumi resource of one of its objects. The ID is `Kind/namespace/name` or `Kind/name`."""
        return from_objects(self._run, lambda by_ref: by_ref[self._ref_of(object_id, by_ref)])

    def status(self, object_id: str) -> pulumi.Output[dict[str, Any]]:
        """The status of one of its objects once it is ready. The ID is `Kind/namespace/name` or `Kind/name`."""

        def locate(component: RenderedComponent) -> Subject:
            return Subject.of(component.manifests[self._ref_of(object_id, component.manifests)].obj)

        mask = self._run.program.mask
        status = when_ready(self._run, locate, lambda obj: mapping(obj, "status"), secret=False)
        return status.apply(lambda found: pulumi.Output.secret(found) if mask.finds(str(found)) else found)

    def secret(self, name: str, namespace: str | None = None) -> pulumi.Output[dict[str, str]]:
        """The decoded data of a Secret, such as one that the operator made, once the component is ready."""

        def decode(secret: Object) -> dict[str, str]:
            data = {
                k: base64.b64decode(v).decode(errors="backslashreplace") for k, v in mapping(secret, "data").items()
            }
            self._run.program.mask.add(data.values())
            return data

        return when_ready(self._run, lambda c: self._product(c, "Secret", name, namespace), decode, secret=True)

    def config_map(self, name: str, namespace: str | None = None) -> pulumi.Output[dict[str, str]]:
        """The data of a ConfigMap, such as one that the operator made, once the component is ready."""
        return when_ready(
            self._run,
            lambda component: self._product(component, "ConfigMap", name, namespace),
            lambda config_map: mapping(config_map, "data"),
            secret=False,
        )

    def _ref_of(self, object_id: str, refs: Iterable[Ref]) -> Ref:
        by_id = {str(ref): ref for ref in refs}
        if object_id not in by_id:
            raise InputError(f"{self._run.name} has no object {object_id}{suggestion(object_id, by_id)}")
        return by_id[object_id]

    def _product(self, component: RenderedComponent, kind: str, name: str, namespace: str | None) -> Subject:
        candidates = [*(ref for obj in component.objects for ref in produces(obj)), *component.manifests]
        namesakes = (ref.namespace for ref in candidates if ref.name == name and ref.namespace)
        return Subject(Ref("", kind, namespace or next(namesakes, self._run.home) or "default", name))


class Operator(Component):
    """Ready when its CRDs are established, its workloads have rolled out and its webhooks answer."""

    _model = OperatorSettings

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[OperatorArgs]) -> None:
        super().__init__(name, opts, args)


class System(Component):
    """Applied once its operator is ready, and ready when the operator says so for its current generation."""

    _model = SystemSettings

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[ComponentArgs]) -> None:
        super().__init__(name, opts, args)


class Dependent(Component):
    """Applied once what it needs is ready, and deleted before that goes."""

    _model = DependentSettings

    def __init__(self, name: str, opts: pulumi.ResourceOptions | None = None, **args: Unpack[ComponentArgs]) -> None:
        super().__init__(name, opts, args)


_CLASSES: dict[Role, type[Component]] = {Role.OPERATOR: Operator, Role.SYSTEM: System, Role.DEPENDENT: Dependent}


class Platform(pulumi.ComponentResource):
    """Builds the components under `slipway:operators`, `slipway:systems` and `slipway:dependents`.

    `config` stands in for the stack's config, with the same keys but no `slipway:` prefix. The stack's own
    `secrets` still apply, and so do its `protect` and `expectedObjects` unless `config` has them.
    """

    components: Mapping[str, Component]
    """By name."""

    def __init__(
        self,
        name: str = "platform",
        opts: pulumi.ResourceOptions | None = None,
        *,
        config: PlatformConfig | None = None,
        cluster_key: str | None = None,
    ) -> None:
        self._program = ProgramRun.current()
        opts = opts or pulumi.ResourceOptions()
        problems = Problems()
        key = cluster_key or ""
        try:
            given = None if config is None else platform_in_config_spelling(without_args(config))
            values, origins = platform_config(given)
            settings, declared = read_stack(values | ({"clusterKey": key} if key else {}), origins, problems)
            key = settings.cluster_key or ""
            self._program.health.expect(marks.with_key(declaration.name, key) for declaration in declared)
            cluster = ClusterRun.of(settings, opts, Place(call=f"Platform({name!r})"))
            rendered = cluster.render(declared, problems)
        except SlipwayError as error:
            self._program.refuse(error, key)
        super().__init__("slipway:index:Platform", marks.with_key(name, key), None, opts)
        inherited = pulumi.ResourceOptions(parent=self, retain_on_delete=opts.retain_on_delete)
        self.components = {d.name: _CLASSES[d.settings.role]._of_platform(d.name, inherited, cluster) for d in declared}
        self._runs = [cluster.components[name] for name in self.components]
        self._registered = cluster.submit(rendered)
        self.register_outputs({})

    @property
    def health(self) -> pulumi.Output[Health]:
        """The stack output `health`, for this platform's components."""

        async def settled() -> Health:
            await self._program.unless_stopped(self._registered)
            for run in self._runs:
                await self._program.unless_stopped(run.ready.result)
            return cast(Health, await self._program.health.value(run.key for run in self._runs))

        return self._program.health.export.note_view(after_gates(self._runs, settled()))


def _check_new_name(name: str, cluster: ClusterRun, place: Place) -> None:
    try:
        check_name(name)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None
    if name in cluster.components:
        raise InputError(f"{place}: another component has the name {name!r}")


def _with_dependencies(
    declared: Any, opts: pulumi.ResourceOptions, cluster: ClusterRun
) -> tuple[list[Any], pulumi.ResourceOptions]:
    """Splits dependencies into the names of this cluster's components, and other resources for Pulumi to await."""
    names = {id(run.resource): name for name, run in cluster.components.items()}
    given = [
        *_as_list(declared),
        *(_as_list(opts.depends_on) if isinstance(opts.depends_on, Sequence | Component) else ()),
    ]
    by_name = [names.get(id(item), item) for item in given if isinstance(item, str) or id(item) in names]
    if isinstance(declared, pulumi.Output):
        return by_name, pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(depends_on=declared.apply(_as_list)))
    others = [item for item in _as_list(declared) if not isinstance(item, str) and id(item) not in names]
    return by_name, pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(depends_on=others)) if others else opts


def _as_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Sequence) and not isinstance(value, str) else [value]
