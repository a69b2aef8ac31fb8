"""The node's control loop, and its answers to the API server's calls."""

import ipaddress
import logging
import shutil
from collections import Counter

from pulumi_slipway.cluster.client import ApiError
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.objects import Object, entries, mapping, selects, text
from pulumi_slipway.sandbox.node import registration
from pulumi_slipway.sandbox.node.container import Container
from pulumi_slipway.sandbox.node.host import Host
from pulumi_slipway.sandbox.node.local_process import container_port
from pulumi_slipway.sandbox.node.pod import Pod

_RETRY_SECONDS = 1
_log = logging.getLogger("node")


class Kubelet:
    """`sync` belongs to one thread. The look-ups may be called from any."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._pods: dict[str, Pod] = {}
        self._addresses = ipaddress.ip_network(registration.POD_RANGE).hosts()

    def sync(self) -> None:
        host = self._host
        try:
            registration.keep_registered(host.client, host.nodes.get("", registration.NAME))
        except SlipwayError as error:
            self._retry("the Node", error)
        listed = {pod["metadata"]["uid"]: pod for pod in host.pods.objects()}
        if host.pods.error:
            return
        for uid in self._pods.keys() - listed.keys():
            self._pods.pop(uid).discard()
        failed = Counter(_controller(pod) for pod in listed.values() if text(pod, "status", "phase") == "Failed")
        for uid, pod in listed.items():
            try:
                if uid not in self._pods:
                    self._pods[uid] = Pod(host, pod, text(pod, "status", "podIP") or self._free_address(listed))
                self._pods[uid].sync(pod, failed[_controller(pod)])
            except Exception as error:  # one odd pod must not stop the others
                self._retry(f"{pod['metadata']['namespace']}/{pod['metadata']['name']}", error)

    def remove_stale_folders(self) -> None:
        """Of pods that were deleted while the node was down."""
        listed = {pod["metadata"]["uid"] for pod in self._host.pods.objects()}
        for folder in self._host.folder.pods.glob("*"):
            if folder.name not in listed and not self._host.pods.error:
                shutil.rmtree(folder)

    def container(self, namespace: str, pod_name: str, name: str) -> Container | None:
        for pod in list(self._pods.values()):
            if (pod.object["metadata"]["namespace"], pod.object["metadata"]["name"]) == (namespace, pod_name):
                return next((container for container in pod.containers if container.name == name), None)
        return None

    def backends(self, address: str, port: int) -> list[int]:
        """The loopback ports of the ready pods behind a Service's address."""
        found = []
        for service in self._host.services.objects():
            selector = mapping(service, "spec", "selector")
            targets = [entry["targetPort"] for entry in entries(service, "spec", "ports") if entry["port"] == port]
            if text(service, "spec", "clusterIP") != address or not selector or not targets:
                continue
            for pod in list(self._pods.values()):
                metadata = pod.object["metadata"]
                selected = selects({"matchLabels": selector}, mapping(metadata, "labels"))
                if pod.ready and selected and metadata["namespace"] == service["metadata"]["namespace"]:
                    for container in pod.containers:
                        process = container.process
                        if process and (local := process.ports.get(container_port(container.spec, targets[0]))):
                            found.append(local)
        return found

    def _free_address(self, listed: dict[str, Object]) -> str:
        taken = {pod.address for pod in self._pods.values()} | {text(p, "status", "podIP") for p in listed.values()}
        while True:
            for address in map(str, self._addresses):
                if address not in taken:
                    return address
            self._addresses = ipaddress.ip_network(registration.POD_RANGE).hosts()

    def _retry(self, subject: str, error: Exception) -> None:
        if not (isinstance(error, ApiError) and error.code == 404):
            _log.warning("%s: %s", subject, error, exc_info=not isinstance(error, SlipwayError))
        self._host.alarm.ring_in(_RETRY_SECONDS)


def _controller(pod: Object) -> str:
    """The uid of the pod's controller, or its own."""
    owners = [owner for owner in entries(pod, "metadata", "ownerReferences") if owner.get("controller")]
    return text(owners[0] if owners else pod["metadata"], "uid")
