"""Kueue's release manifest, changed so that it can run as a local process."""

from pathlib import Path

import yaml

from pulumi_slipway.objects import Object
from pulumi_slipway.sandbox.tools import pinned
from tests.support.sandbox import REPOSITORY

_UNSERVED = ("kueue-visibility-server", "kueue-controller-manager-metrics-service")
_CONFIG_KEY = "controller_manager_config.yaml"


def write_kueue(shared: Path, folder: Path) -> Path:
    """Writes `folder`/kueue.yaml, and fetches Kueue now so that no wait in the test includes its build."""
    pinned.KUEUE.install()
    source = shared / "manifests" / "kueue" / f"kueue-{pinned.KUEUE.version}.yaml"
    objects = [obj for obj in yaml.load_all(source.read_bytes(), yaml.CSafeLoader) if obj and _is_served(obj)]
    for obj in objects:
        if obj["kind"] == "ConfigMap" and _CONFIG_KEY in obj["data"]:
            obj["data"][_CONFIG_KEY] = _on_loopback(obj["data"][_CONFIG_KEY])
    folder.mkdir(parents=True, exist_ok=True)
    copy = folder / "kueue.yaml"
    copy.write_text(yaml.dump_all(objects, Dumper=yaml.CSafeDumper, sort_keys=False))
    return copy


def queues(flavor: str = "standard") -> list[Object]:
    """The stack's ResourceFlavor `standard`, its ClusterQueue, made to name `flavor`, and its LocalQueue."""
    objects = list(yaml.safe_load_all((REPOSITORY / "stacks" / "kueue" / "queues.yaml").read_text()))
    objects[1]["spec"]["resourceGroups"][0]["flavors"][0]["name"] = flavor
    return objects


def _is_served(obj: Object) -> bool:
    return obj["kind"] != "APIService" and not (obj["kind"] == "Service" and obj["metadata"]["name"] in _UNSERVED)


def _on_loopback(config_text: str) -> str:
    config = yaml.safe_load(config_text)
    config["health"]["healthProbeBindAddress"] = "127.0.0.1:8081"
    config["webhook"]["host"] = "127.0.0.1"
    config["metrics"]["bindAddress"] = "0"
    config["leaderElection"]["leaderElect"] = False
    config["featureGates"] = {"VisibilityOnDemand": False}
    return yaml.safe_dump(config)
