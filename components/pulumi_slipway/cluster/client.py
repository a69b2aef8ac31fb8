"""JSON requests to the API server, and the discovery of its kinds."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

import urllib3

from pulumi_slipway.cluster.connection import Target, Unreachable
from pulumi_slipway.cluster.transport import ApiError as ApiError
from pulumi_slipway.cluster.transport import Transport, ignoring
from pulumi_slipway.errors import cause_of
from pulumi_slipway.kube.objects import Object, Ref, entries, mapping, strings, text

MERGE_PATCH = "application/merge-patch+json"
FEW = 3
"""For more than these, one list is cheaper than a request for each."""
_REQUESTS_AT_ONCE = 8
_T = TypeVar("_T")
_R = TypeVar("_R")
_WATCH_SECONDS = 240
_NOT_IN_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_METADATA_ONLY = "application/json;as={};g=meta.k8s.io;v=v1,application/json"
_ALL_GROUPS_AT_ONCE = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json"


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

    def __init__(self, target: Target, patience: float = 2.0, cancelled: threading.Event | None = None) -> None:
        """A request that meets a passing fault is tried again for `patience` seconds, or until `cancelled`."""
        self._transport = transport = Transport(target, patience, cancelled or threading.Event())
        self._served: dict[str, list[Object]] = {}
        self._versions: dict[str, list[str]] = {"": ["v1"]}
        self.server = transport.server
        self.namespace, self.entry = transport.connection.namespace, transport.connection.entry

    @property
    def has_answered(self) -> bool:
        return self._transport.has_answered

    def now(self) -> datetime:
        """The API server's time, which is what timestamps in objects must be compared with."""
        return datetime.now(UTC) + self._transport.clock_offset

    def request(
        self, method: str, path: str, body: Any = None, *, content_type: str = "application/json", **query: str
    ) -> Object:
        payload = None if body is None else _encoded(body)
        # A create that is sent twice meets a conflict, unless the server chooses the name.
        repeatable = "dryRun" in query or not (method == "POST" and text(body, "metadata", "generateName"))
        headers = {"Content-Type": content_type}
        return self._parsed(self._transport.send(method, _url(path, query), payload, headers, repeatable=repeatable))

    def patch(self, obj: Object, changes: Object, subresource: str = "", **query: str) -> Object:
        """Merges `changes` into the object, and returns the result."""
        return self.request("PATCH", self._path_of(obj) + subresource, changes, content_type=MERGE_PATCH, **query)

    def patch_unchanged(self, obj: Object, changes: Object, subresource: str = "", **query: str) -> Object:
        """Fails with a conflict if the object has changed since it was read."""
        metadata = mapping(changes, "metadata") | {"resourceVersion": obj["metadata"]["resourceVersion"]}
        return self.patch(obj, changes | {"metadata": metadata}, subresource, **query)

    def delete(self, obj: Object, **options: object) -> None:
        """Deletes this very object, if it is still there. Fails with a conflict if a later one has its name."""
        with ignoring(404):
            self.request("DELETE", self._path_of(obj), {"preconditions": {"uid": obj["metadata"]["uid"]}, **options})

    def _path_of(self, obj: Object) -> str:
        ref = Ref.of(obj)
        if resource := self.resource(*ref.group_kind):
            return resource.path(ref.namespace, ref.name)
        raise ApiError(404, f"the cluster no longer serves the kind of {ref}")

    def try_apply(self, path: str, obj: Object, manager: str) -> Object:
        """What a forced server-side apply would make of the object. Nothing is stored."""
        return self.apply(path, obj, manager, dry_run=True)

    def apply(self, path: str, obj: Object, manager: str, *, dry_run: bool = False) -> Object:
        """A forced server-side apply."""
        # An apply refuses unknown fields by itself. To warn of repeated keys, the server would parse it twice.
        query = {"force": "true", "fieldManager": manager, "fieldValidation": "Ignore"}
        query |= {"dryRun": "All"} if dry_run else {}
        return self.request("PATCH", path, obj, content_type="application/apply-patch+yaml", **query)

    def read_text(self, path: str, **query: str) -> str:
        """For logs and health checks, where a server's error is seldom one that passes."""
        response = self._transport.send("GET", _url(path, query), None, {"Accept": "*/*"}, patient=False)
        return response.data.decode(errors="replace")

    def get(self, resource: Resource, namespace: str, name: str, *, metadata_only: bool = False) -> Object | None:
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadata")} if metadata_only else {}
        with ignoring(404):
            response = self._transport.send("GET", resource.path(namespace, name), None, headers)
            return _typed(self._parsed(response), resource)
        return None

    def find(self, ref: Ref, *, metadata_only: bool = False) -> Object | None:
        """The object, or None if it or its kind does not exist."""
        resource = self.resource(ref.group, ref.kind)
        return self.get(resource, ref.namespace, ref.name, metadata_only=metadata_only) if resource else None

    def listing(
        self,
        resource: Resource,
        namespace: str = "",
        *,
        metadata_only: bool = False,
        patient: bool = True,
        **query: str,
    ) -> tuple[list[Object], str]:
        """The objects, and the resource version to watch from."""
        items: list[Object] = []
        query["limit"] = "500"
        while True:
            page = self._page(resource.path(namespace), query, metadata_only=metadata_only, patient=patient)
            items += (_typed(item, resource) for item in entries(page, "items"))
            query["continue"] = text(page, "metadata", "continue")
            if not query["continue"]:
                return items, text(page, "metadata", "resourceVersion")

    def objects_of(self, kind: Resource | tuple[str, str], namespace: str = "", **options: Any) -> list[Object]:
        """A kind that is not served, or no longer, has none. Any other error is raised, since it proves nothing."""
        resource = kind if isinstance(kind, Resource) else self.resource(*kind)
        with ignoring(404):
            return self.listing(resource, namespace, **options)[0] if resource else []
        return []

    def namespaces_with(self, resource: Resource) -> set[str] | None:
        """Those that have an object of the kind. None if there are too many objects for one small request."""
        page = self._page(resource.path(), {"limit": "200"}, metadata_only=True, patient=True)
        if text(page, "metadata", "continue"):
            return None
        return {text(item, "metadata", "namespace") for item in entries(page, "items")}

    def _page(self, path: str, query: dict[str, str], *, metadata_only: bool, patient: bool) -> Object:
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadataList")} if metadata_only else {}
        return self._parsed(self._transport.send("GET", _url(path, query), None, headers, patient=patient))

    def watch(
        self,
        resource: Resource,
        namespace: str,
        version: str,
        *,
        metadata_only: bool = False,
        on_open: Callable[[], object] = lambda: None,
        **query: str,
    ) -> Iterator[tuple[str, Object]]:
        """Events after `version`, until the server ends the watch."""
        headers = {"Accept": _METADATA_ONLY.format("PartialObjectMetadata")} if metadata_only else {}
        query |= {"watch": "1", "resourceVersion": version, "allowWatchBookmarks": "true"}
        url = _url(resource.path(namespace), query | {"timeoutSeconds": str(_WATCH_SECONDS)})
        response = self._transport.send("GET", url, None, headers, stream_seconds=_WATCH_SECONDS + 15, patient=False)
        try:
            on_open()
            for line in response:
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise Unreachable(f"the cluster at {self.server} ended a watch: {text(event, 'object', 'message')}")
                yield event["type"], _typed(event["object"], resource)
        except (urllib3.exceptions.HTTPError, ValueError) as error:
            raise Unreachable(f"lost the connection to {self.server}: {cause_of(error)}") from None
        finally:
            response.close()

    def resource(self, group: str, kind: str, version: str = "") -> Resource | None:
        """Where the kind is served now, at `version` or else the preferred one."""
        for fresh in (False, True):
            for resource, _ in self._discover(group, version, fresh):
                if resource.kind == kind:
                    return resource
        return None

    def resources(self, group: str, version: str = "", *, fresh: bool = True) -> list[Resource]:
        return [resource for resource, _ in self._discover(group, version, fresh)]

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
        served = self._discover_all(fresh=True)
        return _in_preferred_version(r for r, entry in served if {"list", "delete"} <= set(strings(entry, "verbs")))

    def every_resource(self) -> list[Resource]:
        """Every kind, in every version."""
        return [resource for resource, _ in self._discover_all()]

    def _discover_all(self, only_group: str = "", *, fresh: bool = False) -> Iterator[tuple[Resource, Object]]:
        index = self._parsed(self._transport.send("GET", "/apis", None, {"Accept": _ALL_GROUPS_AT_ONCE}))
        # Before Kubernetes 1.30 it only names the groups.
        groups = ["", *(text(group, "name") for group in entries(index, "groups"))]
        described = set()
        for item in entries(index, "items"):
            groups.append(name := text(item, "metadata", "name"))
            if self._learn(name, entries(item, "versions")):
                described.add(name)

        def served_by(group: str) -> list[tuple[Resource, Object]]:
            found = []
            with suppress(ApiError):  # a broken aggregated API must not hide the others
                for each in self._discover(group, "", fresh and group not in described):
                    found.append(each)
            return found

        return chain.from_iterable(side_by_side(served_by, [only_group] if only_group else groups).values())

    def _learn(self, group: str, versions: list[Object]) -> bool:
        """Takes a group from the aggregated index, unless the server could not ask the group's backend."""
        if any(version.get("freshness") != "Current" for version in versions):
            return False
        for version in versions:
            self._served[f"{group}/{version['version']}"] = [
                entry | {"name": entry["resource"], "kind": kind, "namespaced": entry["scope"] == "Namespaced"}
                for entry in entries(version, "resources")
                if (kind := text(entry, "responseKind", "kind"))
            ]
        self._versions[group] = [version["version"] for version in versions]
        return True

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
        with ignoring(404):
            return self.request("GET", path)
        return {}

    def _parsed(self, response: urllib3.BaseHTTPResponse) -> Object:
        try:
            answer: Object = json.loads(response.data)
        except ValueError:
            raise Unreachable(f"what answers at {self.server} is not an API server: its reply is not JSON") from None
        return answer


def side_by_side(work: Callable[[_T], _R], items: Iterable[_T]) -> dict[_T, _R]:
    distinct = list(dict.fromkeys(items))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return dict(zip(distinct, pool.map(work, distinct), strict=True))


def _encoded(body: Any) -> bytes:
    """An apply is read as YAML, which takes neither an escaped surrogate pair nor these characters as they are."""
    written = json.dumps(body, ensure_ascii=False)
    return _NOT_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", written).encode()


def _url(path: str, query: dict[str, str]) -> str:
    return path + (f"?{urlencode(query)}" if query else "")


def _in_preferred_version(resources: Iterable[Resource]) -> list[Resource]:
    first: dict[tuple[str, str], Resource] = {}
    for resource in resources:
        first.setdefault((resource.group, resource.kind), resource)
    return list(first.values())


def _typed(obj: Object, resource: Resource) -> Object:
    """Items of a list, and metadata-only replies, do not carry their own kind."""
    obj["apiVersion"], obj["kind"] = resource.api_version, resource.kind
    return obj
