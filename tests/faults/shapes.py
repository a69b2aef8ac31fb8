"""A stack that can lose, move and rename its parts, and the edits that can be made to it."""

from dataclasses import dataclass, field

from tests.faults.subject import Key
from tests.support.widgets import claim, config_map, crd, namespace, obj, pod_template

PROGRAM = """
import json, pathlib
from importlib.metadata import version
import pulumi
from pulumi_slipway import Platform

given = json.loads(pathlib.Path("own.json").read_text())
made = dict(Platform().components)
for name, after in given["own"].items():
    metadata = {"name": f"{pulumi.get_stack()}-{name}", "namespace": "default"}
    inputs = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"release": given["release"]}}
    options = pulumi.ResourceOptions(depends_on=[made[after]], version=version("pulumi-kubernetes"))
    made[name] = pulumi.CustomResource("kubernetes:core/v1:ConfigMap", name, inputs, options)
"""
WIDGETS = ("db", "queue")
CONTAINERS = ("namespace", "annex", "crd")
DATA = ("db", "files", "store")
"""A database, a claim, and a StatefulSet with a claim template."""
SIBLINGS = ("gizmos", "sprockets")
"""More CRDs of the same group, which share a resource with the first while they are treated alike."""
HOOKS = ("backup", "verify")
_IN_A_NAMESPACE = {"namespace": [*WIDGETS, "login", "store", "web", *HOOKS], "annex": ["files", "cache"]}
_GOES_WITH = {**_IN_A_NAMESPACE, "crd": list(WIDGETS)}
_MOVABLE = ("login", "store", "queue", "web", "files", "cache", *SIBLINGS)
_SIZE = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}


def manifest(name, stack, release="", *, widget_version="v1", owns_claims=False):
    """The stack's name is in each object's name or namespace, so that stacks can share a cluster."""
    group = f"{stack}.example.test"
    annex = f"{stack}-annex"
    match name:
        case "crd":
            return crd(group, versions=("v1", "v2"))
        case "gizmos" | "sprockets":
            made = crd(group, name.removesuffix("s").title())
        case "queue":  # no release changes it
            return obj(f"{group}/{widget_version}", "Widget", name, stack, spec={"outcome": "ready"})
        case "db":
            spec = {"outcome": "ready", "storage": {"size": "1Gi"}}
            made = obj(f"{group}/{widget_version}", "Widget", name, stack, spec=spec)
        case "namespace" | "annex":
            made = namespace(annex if name == "annex" else stack)
        case "login":
            made = obj("v1", "Secret", name, stack, stringData={"password": f"password of release {release}"})
        case "files":
            made = claim(name, annex, "sandbox")
        case "store":
            made = obj("apps/v1", "StatefulSet", name, stack, spec=_stateful(name, owns_claims))
        case "backup" | "verify":
            template = pod_template(name)
            template["spec"]["restartPolicy"] = "Never"
            return obj("batch/v1", "Job", name, stack, spec={"template": template})
        case _:
            made = config_map(f"{stack}-{name}", {"cache": annex, "web": stack}.get(name, "default"), release=release)
    made["metadata"]["labels"] = {"release": release}
    return made


def _stateful(name, owns_claims):
    return {
        "serviceName": name,
        "selector": {"matchLabels": {"app": name}},
        "template": pod_template(name),
        "volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": _SIZE}],
        "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Delete" if owns_claims else "Retain"},
    }


def key_of(name, stack):
    return Key.of(manifest(name, stack))


def claim_of_store(stack):
    return Key("PersistentVolumeClaim", stack, "data-store-0")


def data_of(stack):
    """Each object that is data, with the names of which an override must have one."""
    made_by_store = claim_of_store(stack)
    declared = {key: [key] for key in (key_of("db", stack), key_of("files", stack))}
    return declared | {made_by_store: [made_by_store, key_of("store", stack)]}


@dataclass
class Part:
    """A component."""

    section: str
    objects: list[str]
    after: list[str] = field(default_factory=list)
    has_hooks: bool = False
    retain: bool = False


def first_parts(siblings=SIBLINGS):
    return {
        "base": Part("operators", ["namespace", "crd", *siblings]),
        "db": Part("systems", ["db", "login", "store"], has_hooks=True),
        "queue": Part("systems", ["queue"]),
        "cache": Part("systems", ["annex", "files", "cache"]),
        "web": Part("dependents", ["web"], ["db", "cache"]),
        "docs": Part("dependents", ["docs"]),
    }


@dataclass
class Shape:
    """All that the program declares."""

    parts: dict[str, Part] = field(default_factory=first_parts)
    own: dict[str, str] = field(default_factory=dict)
    """The program's own resources, each with the component or earlier resource that it depends on."""
    version: int = 1
    """Of the component that has hooks."""
    widget_version: str = "v1"
    owns_claims: bool = False
    siblings: tuple[str, ...] = SIBLINGS

    @property
    def objects(self):
        return [name for part in self.parts.values() for name in part.objects]

    @property
    def is_whole(self):
        """Whether each object's Namespace and CRD are declared too."""
        return all(need in self.objects for name in self.objects for need in self.needs(name))

    def needs(self, name):
        """The objects that must be there before this one."""
        after = [other for part in self.parts.values() if name in part.objects for other in part.after]
        containers = [container for container, inside in _GOES_WITH.items() if name in inside]
        return [*containers, *(each for other in after for each in self.parts[other].objects)]

    def drop_objects(self, names, *, with_contents=True):
        gone = {*names, *(other for name in names for other in _GOES_WITH.get(name, ()) if with_contents)}
        for name, part in list(self.parts.items()):
            part.objects = [kept for kept in part.objects if kept not in gone]
            if not part.objects:
                self.rename(name, None)

    def rename(self, old, new):
        """A component or one of the program's own resources. None drops it, and re-attaches what followed it."""
        self.parts = {new if name == old else name: part for name, part in self.parts.items() if new or name != old}
        for part in self.parts.values():
            part.after = [new if name == old else name for name in part.after if new or name != old]
        instead = new or next(reversed(self.parts), None)
        self.own = {
            new if name == old else name: instead if after == old else after
            for name, after in self.own.items()
            if instead and (new or name != old)
        }

    def config(self, stack, release, failing=""):
        """The widget `failing` is declared so that its controller refuses it."""
        config = {"systems": {}}
        for name, part in self.parts.items():
            options = {"widget_version": self.widget_version, "owns_claims": self.owns_claims}
            manifests = {each: manifest(each, stack, release, **options) for each in part.objects}
            if failing in manifests:
                manifests[failing]["spec"]["outcome"] = "stalled"
            settings = {"manifests": list(manifests.values()), "dependsOn": part.after, "retain": part.retain}
            settings |= {"timeout": "3m", "gracePeriod": "10s"}
            if part.has_hooks:
                settings |= {"namespace": stack, "version": f"{self.version}.0.0", "hooks": self._hooks(stack)}
            config.setdefault(part.section, {})[name] = settings
        return config

    def _hooks(self, stack):
        backup, verify = ({"job": manifest(name, stack)} for name in HOOKS)
        patch = {"target": "StatefulSet/store", "patch": {"metadata": {"annotations": {"upgrade": str(self.version)}}}}
        return {"beforeUpgrade": [backup, patch], "afterUpgrade": [verify]}


# Each edit changes a shape and says how. It raises IndexError if there is nothing to make it to.


def drop_component(shape, dice):
    name = dice.choice(list(shape.parts))
    shape.drop_objects(shape.parts[name].objects)
    return f"drop {name}"


def drop_object(shape, dice):
    name = dice.choice(shape.objects)
    shape.drop_objects([name])
    return f"drop the object {name}"


def drop_container_alone(shape, dice):
    """What is in it is still declared."""
    name = dice.choice([name for name in shape.objects if name in CONTAINERS])
    shape.drop_objects([name], with_contents=False)
    return f"drop only {name}"


def drop_all(shape, dice):
    shape.drop_objects(shape.objects)
    return "drop all"


def restore(shape, dice):
    shape.parts = first_parts(shape.siblings)
    shape.own = {name: after for name, after in shape.own.items() if after in shape.parts}
    return "restore all"


def move_object(shape, dice):
    name = dice.choice([name for name in shape.objects if name in _MOVABLE])
    # Only to a later component, which keeps the order free of cycles.
    parts = list(shape.parts)
    source = next(part for part in parts if name in shape.parts[part].objects)
    target = dice.choice(parts[parts.index(source) + 1 :])
    shape.drop_objects([name])
    shape.parts[target].objects.append(name)
    return f"move {name} to {target}"


def rename_component(shape, dice):
    name = dice.choice(list(shape.parts))
    shape.rename(name, f"{name}x")
    return f"rename {name}"


def change_role(shape, dice):
    name = dice.choice([name for name, part in shape.parts.items() if part.section != "operators"])
    shape.parts[name].section = "systems" if shape.parts[name].section == "dependents" else "dependents"
    return f"put {name} under {shape.parts[name].section}"


def change_api_version(shape, dice):
    shape.widget_version = "v2" if shape.widget_version == "v1" else "v1"
    return f"declare widgets as {shape.widget_version}"


def change_retain(shape, dice):
    name = dice.choice(list(shape.parts))
    shape.parts[name].retain = not shape.parts[name].retain
    return f"{'retain' if shape.parts[name].retain else 'stop retaining'} {name}"


def upgrade(shape, dice):
    name = dice.choice([name for name, part in shape.parts.items() if part.has_hooks])
    shape.version += 1
    return f"upgrade {name}"


def drop_own(shape, dice):
    name = dice.choice(list(shape.own))
    shape.rename(name, None)
    return f"drop {name}"


def rename_own(shape, dice):
    name = dice.choice(list(shape.own))
    shape.rename(name, f"{name}x")
    return f"rename {name}"
