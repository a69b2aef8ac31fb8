"""One list-and-watch, kept current on a thread of its own."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from pulumi_slipway.cluster.client import ApiError, Client, Resource
from pulumi_slipway.cluster.connection import Unreachable
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube.objects import Object, text

_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 5.0
_LONGEST_RETRY_IN_OUTAGE_SECONDS = 2.0
# A watch that is back this soon is not worth a word. Until then its readers wait.
_GAP_SECONDS = 2.0


class Informer:
    """A live copy of one kind in one namespace (all of them if empty).

    `on_change` is called on the informer's thread after each change to the objects or to `error`.
    """

    def __init__(
        self,
        client: Client,
        resource: Resource,
        namespace: str = "",
        on_change: Callable[[], None] = lambda: None,
        *,
        metadata_only: bool = False,
        field_selector: str = "",
        label_selector: str = "",
    ) -> None:
        self.resource = resource
        self._error: SlipwayError | None = None
        self._client = client
        self._namespace = namespace
        self._on_change = on_change
        self._metadata_only = metadata_only
        selectors = {"fieldSelector": field_selector, "labelSelector": label_selector}
        query: dict[str, Any] = {key: value for key, value in selectors.items() if value}
        self._listing = partial(client.listing, resource, namespace, **query)
        self._events = partial(client.watch, resource, namespace, metadata_only=metadata_only, **query)
        self._objects: dict[tuple[str, str], Object] = {}
        self._first_answer = threading.Event()
        self._connected = threading.Event()
        self._lost_at = 0.0
        self._heard_at = 0.0
        self._confirming = threading.Lock()
        self._start()

    @property
    def error(self) -> SlipwayError | None:
        """Why the copy cannot be trusted right now."""
        if self._first_answer.is_set() and not self._is_current():
            return self._error or Unreachable(f"lost the connection to {self._client.server}")
        return self._error

    def objects(self) -> list[Object]:
        """Blocks until the first list has been answered or has failed, and for a moment while a watch is renewed."""
        self._first_answer.wait()
        self._is_current()
        return list(self._objects.values())

    def get(self, namespace: str, name: str) -> Object | None:
        self._first_answer.wait()
        self._is_current()
        return self._objects.get((namespace if self.resource.namespaced else "", name))

    def is_silent_for(self, seconds: float) -> bool:
        return self._connected.is_set() and not self._error and time.monotonic() - self._heard_at >= seconds

    def confirm(self, seconds: float) -> bool:
        """Whether the copy was right within the last `seconds`. If not, it is listed and watched anew.

        A connection can go silent without being closed, and only a list tells that from a kind that is at rest.
        """
        with self._confirming:
            if not self.is_silent_for(seconds):
                return self._connected.is_set()
            asked_at = time.monotonic()
            with suppress(SlipwayError):  # the new list meets it too, and reports it
                listed, _ = self._listing(metadata_only=True)
                if _versions(listed) == _versions(self.objects()):
                    self._heard_at = asked_at
                    return True
            self.stop()
            self._lose(None)
            self._start()
            return False

    def stop(self) -> None:
        self._stopped.set()

    def _start(self) -> None:
        """A thread that waits on a silent connection cannot be woken, so each has its own signal to end."""
        self._stopped = threading.Event()
        name = f"watch {self.resource.path(self._namespace)}"
        self._thread = threading.Thread(target=self._run, args=[self._stopped], name=name, daemon=True)
        self._thread.start()

    def _is_current(self) -> bool:
        if self._connected.is_set() or threading.current_thread() is self._thread:
            return self._connected.is_set()
        return self._connected.wait(self._lost_at + _GAP_SECONDS - time.monotonic())

    def _run(self, stopped: threading.Event) -> None:
        delay = _FIRST_RETRY_SECONDS
        version = ""
        while not stopped.is_set():
            began = time.monotonic()
            longest = _LONGEST_RETRY_IN_OUTAGE_SECONDS
            try:
                version = self._watch(version or self._list(), stopped)
                if not stopped.is_set():
                    self._lose(None)
            except SlipwayError as error:
                if stopped.is_set():
                    return
                version = ""
                if not isinstance(error, ApiError) or error.code == 410:
                    self._lose(error if isinstance(error, Unreachable) else Unreachable(str(error)))
                else:
                    longest = _LONGEST_RETRY_SECONDS
                    if error.code == 404:
                        self._objects = {}  # the kind is not served, so there are none
                        self._heard_at = math.inf  # it is asked for again and again
                    self._publish(None if error.code == 404 else error)
            if time.monotonic() - began > _LONGEST_RETRY_SECONDS:
                delay = _FIRST_RETRY_SECONDS
            stopped.wait(min(delay, longest))
            delay = min(delay * 2, _LONGEST_RETRY_SECONDS)

    def _list(self) -> str:
        """Only the first is patient. Later, readers are better served by hearing that the copy is out of date."""
        items, version = self._listing(metadata_only=self._metadata_only, patient=not self._first_answer.is_set())
        self._objects = {_key(obj): obj for obj in items}
        self._heard_at = time.monotonic()
        self._publish(None)
        return version

    def _watch(self, version: str, stopped: threading.Event) -> str:
        objects = self._objects
        for event, obj in self._events(version=version, on_open=partial(self._resume, stopped)):
            if stopped.is_set():
                break
            self._heard_at = time.monotonic()
            version = text(obj, "metadata", "resourceVersion")
            if event == "BOOKMARK":
                continue
            if event == "DELETED":
                objects.pop(_key(obj), None)
            else:
                objects[_key(obj)] = obj
            self._on_change()
        return version

    def _lose(self, error: Unreachable | None) -> None:
        """From now until the next list or watch is answered, the copy may be missing a change."""
        self._error = error
        if self._connected.is_set():
            self._lost_at = time.monotonic()
            self._connected.clear()
        self._first_answer.set()
        self._on_change()

    def _resume(self, stopped: threading.Event) -> None:
        if not (self._connected.is_set() or stopped.is_set()):
            self._publish(None)

    def _publish(self, error: SlipwayError | None) -> None:
        self._error = error
        self._connected.set()
        self._first_answer.set()
        self._on_change()


class OnDemandInformer(Informer):
    """For large objects. It watches their metadata, and `get` reads one in full when it has changed."""

    def __init__(self, client: Client, resource: Resource, on_change: Callable[[], None]) -> None:
        self._bodies: dict[tuple[str, str], tuple[str, Object | None]] = {}
        """Each with the version that the watch showed before it was read."""
        super().__init__(client, resource, "", on_change, metadata_only=True)

    def get(self, namespace: str, name: str) -> Object | None:
        watched = super().get(namespace, name)
        if watched is None:
            return None
        version = text(watched, "metadata", "resourceVersion")
        read_at, body = self._bodies.get(_key(watched), ("", None))
        if version not in (read_at, text(body, "metadata", "resourceVersion")):
            # As a list, so that it takes no other right than the watch does.
            found, _ = self._client.listing(self.resource, namespace, fieldSelector=f"metadata.name={name}")
            body = next(iter(found), None)
            self._bodies[_key(watched)] = version, body
        return body


def _key(obj: Object) -> tuple[str, str]:
    return text(obj, "metadata", "namespace"), text(obj, "metadata", "name")


def _versions(objects: list[Object]) -> dict[tuple[str, str], str]:
    return {_key(obj): text(obj, "metadata", "resourceVersion") for obj in objects}
