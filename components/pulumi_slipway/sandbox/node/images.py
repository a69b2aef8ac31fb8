"""The images that run as local processes. The node builds each command: none of it comes from the pod."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import yaml

from pulumi_slipway.objects import Object, dig, mapping, strings, text
from pulumi_slipway.sandbox.folder import write_private
from pulumi_slipway.sandbox.node.behaviour import CannotStart
from pulumi_slipway.sandbox.node.volumes import Volumes
from pulumi_slipway.sandbox.ports import LOOPBACK, free_ports
from pulumi_slipway.sandbox.processes import python_module
from pulumi_slipway.sandbox.tools import pinned
from pulumi_slipway.sandbox.tools.tool import Tool

_HEALTH_PORT, _WEBHOOK_PORT = 8081, 9443
_KUEUE_CERTIFICATES = "/tmp/k8s-webhook-server/serving-certs"
# The rest can open ports, read local files or run credential plugins.
_KUEUE_SETTINGS = (
    "admissionFairSharing",
    "apiVersion",
    "clientConnection",
    "controller",
    "fairSharing",
    "integrations",
    "internalCertManagement",
    "kind",
    "manageJobsWithoutQueueName",
    "managedJobsNamespaceSelector",
    "objectRetentionPolicies",
    "resources",
    "waitForPodsReady",
)


class Setting(NamedTuple):
    """Where a container is about to run."""

    container: Object
    namespace: str
    folder: Path
    kubeconfig: Path
    volumes: Volumes


class Launch(NamedTuple):
    command: list[str]
    ports: dict[int, int]
    """The loopback port that stands for each container port."""


@dataclass(frozen=True)
class KnownImage:
    prepare: Callable[[Setting], Launch]
    tool: Tool | None = None


def known_image(image: str) -> KnownImage | None:
    name = image.partition("@")[0].rpartition("/")[2].partition(":")[0]
    return _KNOWN.get(name)


def kueue_config(given: Object, namespace: str, health: int, webhook: int, certificates: Path) -> Object:
    """A copy of Kueue's configuration that stays on loopback and inside the sandbox's folder."""
    gates = {name: on for name, on in mapping(given, "featureGates").items() if not str(name).startswith("MultiKueue")}
    return {
        "apiVersion": "config.kueue.x-k8s.io/v1beta2",
        "kind": "Configuration",
        **{key: given[key] for key in _KUEUE_SETTINGS if key in given},
        "namespace": namespace,
        "health": {"healthProbeBindAddress": f"{LOOPBACK}:{health}"},
        "webhook": {"host": LOOPBACK, "port": webhook, "certDir": str(certificates)},
        "metrics": {"bindAddress": "0"},
        "leaderElection": {"leaderElect": False},
        "featureGates": gates | {"VisibilityOnDemand": False, "MultiKueue": False},
    }


def _kueue(setting: Setting) -> Launch:
    given = _given_kueue_config(setting)
    mount_path = text(given, "webhook", "certDir") or _KUEUE_CERTIFICATES
    certificates = setting.volumes.mount(setting.container, mount_path)
    certificates = certificates or setting.volumes.mount(setting.container, _KUEUE_CERTIFICATES)
    if not certificates:
        raise CannotStart(f"Kueue needs the Secret with its certificate mounted at {mount_path}")
    health, webhook = free_ports(2)
    config = setting.folder / "config.yaml"
    write_private(config, yaml.safe_dump(kueue_config(given, setting.namespace, health, webhook, certificates)))
    command = [str(pinned.KUEUE.folder / "kueue"), f"--config={config}", f"--kubeconfig={setting.kubeconfig}"]
    ports = {_HEALTH_PORT: health, _WEBHOOK_PORT: webhook}
    health_port = text(given, "health", "healthProbeBindAddress").rpartition(":")[2]
    for configured, local in ((health_port, health), (str(dig(given, "webhook", "port")), webhook)):
        if configured.isdecimal():
            ports[int(configured)] = local
    return Launch(command, ports)


def _given_kueue_config(setting: Setting) -> Object:
    arguments = [part for argument in strings(setting.container, "args") for part in argument.split("=", 1)]
    if "--config" not in arguments[:-1]:
        return {}
    path = arguments[arguments.index("--config") + 1]
    content = setting.volumes.read(setting.container, path)
    if content is None:
        raise CannotStart(f"no Secret or ConfigMap is mounted at {path}, Kueue's --config")
    try:
        return mapping(yaml.safe_load(content))
    except (yaml.YAMLError, ValueError) as error:
        raise CannotStart(f"{path} is not valid YAML: {error}") from None


def _noobaa_stand_in(setting: Setting) -> Launch:
    health, webhook = free_ports(2)
    command = [*python_module("standin"), str(setting.kubeconfig), str(health), str(webhook)]
    return Launch(command, {_HEALTH_PORT: health, _WEBHOOK_PORT: webhook})


_KNOWN = {"kueue": KnownImage(_kueue, pinned.KUEUE), "noobaa-stand-in": KnownImage(_noobaa_stand_in)}
