"""An HTTP server on loopback, which a test fills with a chart repository or an OCI registry."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Server:
    def __init__(self):
        self.files = {}
        """By path: a body, or a URL to redirect to."""
        self.required = {}
        """By path: the Authorization header that it needs."""
        self.challenge = 'Basic realm="test"'
        self.requests = []
        """Each path, with the Authorization header that came with it."""
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                code, headers, body = server._answer(self.path.partition("?")[0], self.headers["Authorization"])
                self.send_response(code)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._http = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._http.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def push(self, name, tag, archive):
        """Lays a chart out as `helm push` does. Returns the digest of its manifest."""
        layer = {"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": digest(archive)}
        manifest = json.dumps({"schemaVersion": 2, "layers": [layer]}).encode()
        self.files[f"/v2/{name}/blobs/{digest(archive)}"] = archive
        for reference in (tag, digest(manifest)):
            self.files[f"/v2/{name}/manifests/{reference}"] = manifest
        return digest(manifest)

    def _answer(self, path, authorization):
        self.requests.append((path, authorization))
        if self.required.get(path, authorization) != authorization:
            return 401, {"WWW-Authenticate": self.challenge}, b""
        if path not in self.files:
            return 404, {}, b""
        found = self.files[path]
        return (307, {"Location": found}, b"") if isinstance(found, str) else (200, {}, found)


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"
