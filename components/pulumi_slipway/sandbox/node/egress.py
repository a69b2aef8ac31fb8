"""The API server's only way into the cluster's network: an HTTP CONNECT proxy on a private Unix socket."""

import random
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from pulumi_slipway.sandbox.credentials import Credentials
from pulumi_slipway.sandbox.folder import EGRESS_SOCKET
from pulumi_slipway.sandbox.node import registration
from pulumi_slipway.sandbox.node.kubelet import Kubelet
from pulumi_slipway.sandbox.node.logs import LogRequest
from pulumi_slipway.sandbox.ports import LOOPBACK


class EgressProxy(socketserver.ThreadingUnixStreamServer):
    """Leads a Service's address to a ready pod's process, and the node's to its logs. Refuses any other."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, kubelet: Kubelet, credentials: Credentials) -> None:
        self.kubelet = kubelet
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(credentials.certificate, credentials.key)
        Path(EGRESS_SOCKET).unlink(missing_ok=True)
        super().__init__(EGRESS_SOCKET, _Tunnel)


class _Tunnel(BaseHTTPRequestHandler):
    server: EgressProxy
    protocol_version = "HTTP/1.1"

    def do_CONNECT(self) -> None:
        self.close_connection = True
        address, _, port = self.path.rpartition(":")
        with suppress(OSError):  # either side may hang up at any time
            if self.path == f"{registration.ADDRESS}:{registration.KUBELET_PORT}":
                self._answer(200, "OK")
                with self.server.tls.wrap_socket(self.connection.dup(), server_side=True) as connection:
                    LogRequest(connection, self.server, self.server.kubelet)
            elif port.isdecimal() and (backends := self.server.kubelet.backends(address, int(port))):
                self._connect(random.choice(backends))
            else:
                self._answer(503, "connection refused: no ready pod serves this address")

    def _connect(self, port: int) -> None:
        try:
            backend = socket.create_connection((LOOPBACK, port))
        except OSError:
            self._answer(503, "connection refused")
            return
        with backend:
            backend.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._answer(200, "OK")
            replies = threading.Thread(target=_pump, args=(backend, self.connection), daemon=True)
            replies.start()
            _pump(self.connection, backend)
            replies.join()

    def _answer(self, code: int, phrase: str) -> None:
        self.send_response_only(code, phrase)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """The API server reports a refusal to whoever caused the call."""


def _pump(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_RDWR)
