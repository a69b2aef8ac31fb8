"""One run of a known image: a process under the pod's ServiceAccount, and its readiness probe."""

import http.client
import os
import signal
import socket
import ssl
import threading
from pathlib import Path

from pulumi_slipway.cluster.client import ApiError, Resource
from pulumi_slipway.objects import Object, entries, mapping, text
from pulumi_slipway.sandbox.credentials import Credentials
from pulumi_slipway.sandbox.folder import write_private
from pulumi_slipway.sandbox.node.behaviour import CannotStart
from pulumi_slipway.sandbox.node.host import Host
from pulumi_slipway.sandbox.node.images import KnownImage, Setting
from pulumi_slipway.sandbox.node.volumes import Volumes
from pulumi_slipway.sandbox.ports import LOOPBACK

PROCESS_PREFIX = "pod-"
_ACCOUNTS = Resource("v1", "ServiceAccount", "serviceaccounts")
# Long enough never to need renewal. The token still dies with its pod or its ServiceAccount.
_TOKEN_SECONDS = 365 * 24 * 3600
_EAGER_PROBE_SECONDS = 0.1
_PROBE_TIMEOUT_SECONDS = 5
_INHERITED = ("PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH")


class LocalProcess:
    def __init__(self, host: Host, pod: Object, spec: Object, image: KnownImage, volumes: Volumes, log: Path) -> None:
        self._host, self._spec = host, spec
        self._name = f"{PROCESS_PREFIX}{pod['metadata']['uid']}-{spec['name']}"
        self._ended = threading.Event()
        self.exit_code: int | None = None
        self.probe_failure = "not probed yet"
        """Empty while the process is ready."""

        folder, namespace = log.parent, pod["metadata"]["namespace"]
        kubeconfig = folder / "kubeconfig"
        write_private(kubeconfig, Credentials(host.folder).kubeconfig(host.client.server, _token(host, pod), namespace))
        command, self.ports = image.prepare(Setting(spec, namespace, folder, kubeconfig, volumes))
        env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        env |= {"HOME": str(folder), "TMPDIR": str(folder), "NAMESPACE": namespace}
        self._process = host.processes.start(self._name, command, env, log, self._on_exit)
        threading.Thread(target=self._keep_probing, name=f"probe {self._name}", daemon=True).start()

    def terminate(self) -> None:
        self._process.signal(signal.SIGTERM)

    def kill(self) -> None:
        self._process.kill()
        self._host.processes.forget(self._name)

    def _on_exit(self, code: int) -> None:
        self.exit_code = code
        self._ended.set()
        self._host.alarm.ring()

    def _keep_probing(self) -> None:
        """Probes eagerly until the first success, then at the pod's own period."""
        probe = mapping(self._spec, "readinessProbe")
        failures, pause = 0, _EAGER_PROBE_SECONDS
        while not self._ended.wait(pause):
            failure = self._probe(probe)
            failures = failures + 1 if failure else 0
            if not failure:
                pause = probe.get("periodSeconds", 10)
            if failure != self.probe_failure and (not failure or failures >= probe.get("failureThreshold", 3)):
                self.probe_failure = failure
                self._host.alarm.ring()

    def _probe(self, probe: Object) -> str:
        """Only ever dials the process itself. An exec or gRPC probe is not run, and passes."""
        action = mapping(probe, "httpGet") or mapping(probe, "tcpSocket")
        if not action:
            return ""
        port = self.ports.get(container_port(self._spec, action["port"]))
        if port is None:
            return f"nothing listens on port {action['port']}"
        try:
            if "httpGet" in probe:
                return _http_failure(port, action)
            socket.create_connection((LOOPBACK, port), _PROBE_TIMEOUT_SECONDS).close()
        except (OSError, http.client.HTTPException, ValueError) as error:
            return str(error) or type(error).__name__
        return ""


def container_port(container: Object, port: int | str) -> int:
    """The number of a port that may be given by name, or 0."""
    if isinstance(port, int):
        return port
    return next((entry["containerPort"] for entry in entries(container, "ports") if entry.get("name") == port), 0)


def _http_failure(port: int, action: Object) -> str:
    connection = http.client.HTTPConnection(LOOPBACK, port, _PROBE_TIMEOUT_SECONDS)
    if action.get("scheme") == "HTTPS":
        unverified = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # a kubelet does not verify either
        unverified.check_hostname, unverified.verify_mode = False, ssl.CERT_NONE
        connection = http.client.HTTPSConnection(LOOPBACK, port, timeout=_PROBE_TIMEOUT_SECONDS, context=unverified)
    try:
        connection.request("GET", "/" + text(action, "path").lstrip("/"))
        status = connection.getresponse().status
    finally:
        connection.close()
    return "" if 200 <= status < 400 else f"HTTP probe failed with statuscode: {status}"


def _token(host: Host, pod: Object) -> str:
    metadata = pod["metadata"]
    bound_to = {"apiVersion": "v1", "kind": "Pod", "name": metadata["name"], "uid": metadata["uid"]}
    path = _ACCOUNTS.path(metadata["namespace"], text(pod, "spec", "serviceAccountName") or "default") + "/token"
    request = {"spec": {"expirationSeconds": _TOKEN_SECONDS, "boundObjectRef": bound_to}}
    try:
        return text(host.client.request("POST", path, request), "status", "token")
    except ApiError as error:
        raise CannotStart(f"failed to fetch token: {error}", "ContainerCreating", "FailedMount") from None
