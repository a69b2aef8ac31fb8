"""One list-and-watch for each kind and namespace, shared by everyone who reads the cluster."""

import threading
import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakSet

from pulumi_slipway.cluster.client import ApiError, Client, Resource, side_by_side
from pulumi_slipway.cluster.connection import Unreachable
from pulumi_slipway.cluster.informer import Informer, OnDemandInformer
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube.objects import CRD, Object, Ref, is_built_in

# Their bodies are large or secret, and say nothing about readiness.
_METADATA_ONLY = (("", "Secret"), ("", "ConfigMap"))
_UNSERVED_SECONDS = 60
DECIDING_SECONDS = 2.0
"""Nothing passes or fails on a watch that has been silent for longer, until a list has confirmed it."""
WAITING_SECONDS = 15.0
"""The same, while the answer is only to go on waiting."""


class _Key(NamedTuple):
    """What one watch covers. With no name, that is the whole kind in the namespace."""

    resource: Resource
    namespace: str
    name: str


class Cache:
    """Starts each watch when it is first needed, and wakes its readers at each change."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self._lock = threading.Lock()
        self._informers: dict[_Key, Informer] = {}
        self._readers: dict[_Key, WeakSet[threading.Event]] = {}
        self._counting = threading.Lock()
        self._has_few_crds: bool | None = None

    def informer(self, key: _Key, changed: threading.Event) -> Informer:
        with self._lock:
            self._readers.setdefault(key, WeakSet()).add(changed)
            if key not in self._informers:
                self._informers[key] = self._new_informer(key)
            return self._informers[key]

    def has_few_crds(self, crds: Resource) -> bool:
        """Whether one watch can cover them all. A cluster may have thousands, and a user the right to only some."""
        with self._counting:
            if self._has_few_crds is None:
                try:
                    self._has_few_crds = self.client.namespaces_with(crds) is not None
                except ApiError:
                    self._has_few_crds = False
            return self._has_few_crds

    def _new_informer(self, key: _Key) -> Informer:
        wake = partial(self._wake, key)
        if key.name:
            return Informer(self.client, key.resource, key.namespace, wake, field_selector=f"metadata.name={key.name}")
        if (key.resource.group, key.resource.kind) == CRD:
            return OnDemandInformer(self.client, key.resource, wake)
        return Informer(self.client, key.resource, key.namespace, wake, metadata_only=is_metadata_only(key.resource))

    def _wake(self, key: _Key) -> None:
        with self._lock:
            readers = list(self._readers[key])
        for changed in readers:
            changed.set()


def is_metadata_only(resource: Resource) -> bool:
    return (resource.group, resource.kind) in _METADATA_ONLY


class View:
    """One reader's window on the cache. `changed` is set when anything that it has read changes."""

    def __init__(self, cache: Cache, changed: threading.Event | None = None) -> None:
        self.client = cache.client
        self.changed = changed or threading.Event()
        self._cache = cache
        self._used: dict[_Key, Informer] = {}
        self._unserved: dict[tuple[str, str], float] = {}

    @property
    def disconnected(self) -> SlipwayError | None:
        """Why what was read may be out of date."""
        return next((i.error for i in self._used.values() if isinstance(i.error, Unreachable)), None)

    def confirm(self, seconds: float = DECIDING_SECONDS) -> bool:
        """Whether all that was read was right within the last `seconds`. If not, read it again."""
        silent = [informer for informer in self._used.values() if informer.is_silent_for(seconds)]
        return all(side_by_side(lambda informer: informer.confirm(seconds), silent).values())

    def watch(self, resource: Resource, namespace: str, name: str = "") -> Informer:
        """With a name, watches that object alone, and in full."""
        key = _Key(resource, namespace if resource.namespaced else "", name)
        if key not in self._used:
            self._used[key] = self._cache.informer(key, self.changed)
        return self._used[key]

    def watch_object(self, resource: Resource, ref: Ref, *, in_full: bool = False) -> Informer:
        is_one_of_many = ref.group_kind == CRD and not self._cache.has_few_crds(resource)
        alone = is_one_of_many or (in_full and is_metadata_only(resource))
        return self.watch(resource, ref.namespace, ref.name if alone else "")

    def get(self, ref: Ref) -> Object | None:
        resource = self._resource(ref.group, ref.kind)
        return self.watch_object(resource, ref).get(ref.namespace, ref.name) if resource else None

    def all(self, group: str, kind: str, namespace: str) -> Sequence[Object]:
        resource = self._resource(group, kind)
        return self.watch(resource, namespace).objects() if resource else ()

    def kinds(self, group: str) -> Sequence[str]:
        try:
            return list(dict.fromkeys(resource.kind for resource in self.client.resources(group, fresh=False)))
        except ApiError:
            return ()

    def crd(self, group: str, kind: str) -> Object | None:
        resource = None if is_built_in(group) else self._resource(group, kind)
        return self.get(Ref(*CRD, "", f"{resource.plural}.{group}")) if resource else None

    def complete(self, group: str, kind: str, namespace: str) -> bool:
        resource = self._resource(group, kind)
        if resource is None:
            return False
        informer = self.watch(resource, namespace)
        informer.objects()
        return informer.error is None

    def _resource(self, group: str, kind: str) -> Resource | None:
        if time.monotonic() < self._unserved.get((group, kind), 0):
            return None
        try:
            resource = self.client.resource(group, kind)
        except ApiError:
            resource = None
        if resource is None:
            self._unserved[group, kind] = time.monotonic() + _UNSERVED_SECONDS
        return resource
