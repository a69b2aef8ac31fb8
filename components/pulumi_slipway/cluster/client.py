"""JSON requests to the API server, with discovery, retries and errors of Slipway's own."""

import json
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import quote, urlencode

import urllib3

from pulumi_slipway.cluster.connection import Target, Unreachable, connect
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.objects import Object, Ref, entries, text

_BUSY = (429, 502, 503, 504)
_ATTEMPTS = 4
_WATCH_SECONDS = 240
_METADATA_ONLY = "application/json;as={};g=meta.k8s.io;v=v1,application/json"


class ApiError(SlipwayError):
    """The API server answered with an error."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Resource:
    """Where a kind is served."""

    api_version: str
    kind: str
    plural: str
    namespaced: bool = True

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def path(self, namespace: str = "", name: str = "") -> str:
        root = "/apis/" if "/" in self.api_version else "/api/"
        scope = f"/namespaces/{quote(namespace, safe='')}" if self.namespaced and namespace else ""
        return f"{root}{self.api_version}{scope}/{self.plural}" + (f"/{quote(name, safe='')}" if name else "")


class Client:
    """Safe to share between threads."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._served: dict[str, list[Object]] = {}
        self._versions: dict[str, list[str]] = {"": ["v1"]}
        self._clock_offset = timedelta()
        self._log_in()

    def _log_in(self) -> None:
        from kubernetes.client.rest import RESTClientObject

        connection = connect(self._target)
        connection.configuration.connection_pool_maxsize = 32
        self._configuration = connection.configuration
        self._pool: urllib3.PoolManager = RESTClientObject(connection.configuration).pool_manager
        self._token_lock = threading.Lock()
        self.server: str = connection.configuration.host
        self.namespace, self.entry = connection.namespace, connection.entry

    def now(self) -> datetime:
        """The API server's time, which is what timestamps in objects must be compared with."""
        return datetime.now(UTC) + self._clock_offset

    def request(
        self, method: str, path: str, body: Any = None, *, content_type: str = "application/json", **query: str
    ) -> Object:
        answer: Object = json.loads(self._send(method, path, query, body, {"Content-Type": content_type}).data)
        return answer

    def read_text(self, path: str, **query: str) -> str:
        return self._send("GET", path, query, None, {"Accept": "*/*"}).data.decode(errors="replace")

    def get(self, resource: Resource, namespace: str, name: str, *, metadata_only: bool = False) -> Object | None:
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadata")} if metadata_only else {}
        try:
            return _typed(
                json.loads(self._send("GET", resource.path(namespace, name), {}, None, headers).data), resource
            )
        except ApiError as error:
            if error.code == 404:
                return None
            raise

    def find(self, ref: Ref, *, metadata_only: bool = False) -> Object | None:
        """The object, or None if it or its kind does not exist."""
        resource = self.resource(ref.group, ref.kind)
        return self.get(resource, ref.namespace, ref.name, metadata_only=metadata_only) if resource else None

    def listing(
        self, resource: Resource, namespace: str = "", *, metadata_only: bool = False, **query: str
    ) -> tuple[list[Object], str]:
        """The objects, and the resource version to watch from."""
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadataList")} if metadata_only else {}
        items: list[Object] = []
        query = {**query, "limit": "500"}
        while True:
            page = json.loads(self._send("GET", resource.path(namespace), query, None, headers).data)
            items += (_typed(item, resource) for item in entries(page, "items"))
            query["continue"] = text(page, "metadata", "continue")
            if not query["continue"]:
                return items, text(page, "metadata", "resourceVersion")

    def watch(
        self, resource: Resource, namespace: str, version: str, *, metadata_only: bool = False, **query: str
    ) -> Iterator[tuple[str, Object]]:
        """Events after `version`, until the server ends the watch."""
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadata")} if metadata_only else {}
        query |= {"watch": "1", "resourceVersion": version, "allowWatchBookmarks": "true"}
        query["timeoutSeconds"] = str(_WATCH_SECONDS)
        response = self._send("GET", resource.path(namespace), query, None, headers, stream=True)
        try:
            for line in response:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError(event["object"].get("code", 500), text(event, "object", "message"))
                yield event["type"], _typed(event["object"], resource)
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise Unreachable(f"lost the connection to {self.server}: {_cause(error)}") from None
        finally:
            response.close()

    def resource(self, group: str, kind: str, version: str = "") -> Resource | None:
        """Where the kind is served now, at `version` or else the preferred one."""
        for fresh in (False, True):
            for resource, _ in self._discover(group, version, fresh):
                if resource.kind == kind:
                    return resource
        return None

    def resources(self, group: str, version: str = "") -> list[Resource]:
        return [resource for resource, _ in self._discover(group, version, fresh=True)]

    def resources_called(self, word: str) -> list[Resource]:
        """The kinds that kubectl would take `word` for: a kind, plural or short name, with an optional `.group`."""
        word, _, group = word.lower().partition(".")
        return _in_preferred_version(
            resource
            for resource, entry in self._discover_all(group)
            if word in (resource.kind.lower(), resource.plural, *entry.get("shortNames", ()))
        )

    def stored_resources(self) -> list[Resource]:
        """Every kind that has objects to list and delete. Asked anew, since a kind that is missed goes unguarded."""
        stored = (r for r, entry in self._discover_all(fresh=True) if {"list", "delete"} <= set(entry.get("verbs", ())))
        return _in_preferred_version(stored)

    def every_resource(self) -> list[Resource]:
        """Every kind, in every version."""
        return [resource for resource, _ in self._discover_all()]

    def _discover_all(self, only_group: str = "", *, fresh: bool = False) -> Iterator[tuple[Resource, Object]]:
        groups = ["", *(text(group, "name") for group in entries(self.request("GET", "/apis"), "groups"))]
        for group in [only_group] if only_group else groups:
            try:
                yield from self._discover(group, "", fresh)
            except ApiError:
                continue  # a broken aggregated API must not hide the others

    def _discover(self, group: str, version: str, fresh: bool) -> Iterator[tuple[Resource, Object]]:
        if not version and group and (fresh or group not in self._versions):
            document = self._discovery_document(f"/apis/{group}")
            preferred = text(document, "preferredVersion", "version")
            listed = [text(entry, "version") for entry in entries(document, "versions")]
            self._versions[group] = sorted(listed, key=lambda name: name != preferred)
        for name in [version] if version else self._versions[group]:
            api_version = f"{group}/{name}" if group else name
            if fresh or api_version not in self._served:
                document = self._discovery_document(f"/apis/{api_version}" if group else f"/api/{name}")
                self._served[api_version] = entries(document, "resources")
            for entry in self._served[api_version]:
                if "/" not in entry["name"]:
                    yield Resource(api_version, entry["kind"], entry["name"], entry["namespaced"]), entry

    def _discovery_document(self, path: str) -> Object:
        try:
            return self.request("GET", path)
        except ApiError as error:
            if error.code == 404:
                return {}
            raise

    def _send(
        self, method: str, path: str, query: dict[str, str], body: Any, headers: dict[str, str], stream: bool = False
    ) -> urllib3.BaseHTTPResponse:
        target = path + (f"?{urlencode(query)}" if query else "")
        payload = None if body is None else json.dumps(body).encode()
        timeout = urllib3.Timeout(connect=10, read=_WATCH_SECONDS + 15 if stream else 45)
        for attempt in range(1, _ATTEMPTS + 1):
            with self._token_lock:
                token = self._configuration.get_api_key_with_prefix("BearerToken", alias="authorization")
            sent = {"Accept": "application/json", "User-Agent": "slipway", **headers}
            try:
                response = self._pool.request(
                    method,
                    self.server + target,
                    body=payload,
                    headers=sent | ({"Authorization": token} if token else {}),
                    timeout=timeout,
                    retries=False,
                    preload_content=not stream,
                )
            except urllib3.exceptions.HTTPError as error:
                # A pooled connection that the server has closed fails only once it is used.
                if isinstance(error, urllib3.exceptions.ProtocolError) and method == "GET" and attempt == 1:
                    continue
                raise Unreachable(f"cannot reach the cluster at {self.server}: {_cause(error)}") from None
            self._set_clock(response.headers.get("Date"))
            if response.status < 300:
                return response
            refusal = _error(response)
            if response.status == 401 and attempt == 1:
                self._log_in()
            elif response.status in _BUSY and attempt < _ATTEMPTS:
                time.sleep(0.1 * 2**attempt)
            else:
                break
        if refusal.code == 401:
            raise Unreachable(f"the cluster at {self.server} does not accept the kubeconfig's credentials")
        raise refusal

    def _set_clock(self, date: str | None) -> None:
        try:
            offset = parsedate_to_datetime(date or "") - datetime.now(UTC)
        except (TypeError, ValueError):
            return
        # The header has whole seconds, so a small difference is rounding and not skew.
        self._clock_offset = offset if abs(offset) > timedelta(seconds=2) else timedelta()


def _in_preferred_version(resources: Iterable[Resource]) -> list[Resource]:
    first: dict[tuple[str, str], Resource] = {}
    for resource in resources:
        first.setdefault((resource.group, resource.kind), resource)
    return list(first.values())


def _typed(obj: Object, resource: Resource) -> Object:
    """Items of a list, and metadata-only replies, do not carry their own kind."""
    obj["apiVersion"], obj["kind"] = resource.api_version, resource.kind
    return obj


def _error(response: urllib3.BaseHTTPResponse) -> ApiError:
    body = response.data.decode(errors="replace")
    try:
        message = text(json.loads(body), "message")
    except ValueError:
        message = body.strip()[:300]
    return ApiError(response.status, message or f"the API server answered {response.status} {response.reason}")


def _cause(error: BaseException) -> str:
    while error.__cause__:
        error = error.__cause__
    return (error.strerror if isinstance(error, OSError) else None) or str(error) or type(error).__name__
