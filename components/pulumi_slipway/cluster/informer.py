"""One list-and-watch, kept current on a thread of its own."""

import threading
from collections.abc import Callable

from pulumi_slipway.cluster.client import ApiError, Client, Resource
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.objects import Object, text

_FIRST_RETRY_SECONDS = 0.2
_LONGEST_RETRY_SECONDS = 5.0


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
        self.error: SlipwayError | None = None
        """Why the copy cannot be trusted right now."""
        self._client, self._namespace, self._on_change = client, namespace, on_change
        self._metadata_only = metadata_only
        selectors = {"fieldSelector": field_selector, "labelSelector": label_selector}
        self._query = {key: value for key, value in selectors.items() if value}
        self._objects: dict[tuple[str, str], Object] = {}
        self._first_answer = threading.Event()
        self._stopped = threading.Event()
        threading.Thread(target=self._run, name=f"watch {resource.path(namespace)}", daemon=True).start()

    def objects(self) -> list[Object]:
        """Blocks until the first list has been answered or has failed."""
        self._first_answer.wait()
        return list(self._objects.values())

    def get(self, namespace: str, name: str) -> Object | None:
        self._first_answer.wait()
        return self._objects.get((namespace if self.resource.namespaced else "", name))

    def stop(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        delay = _FIRST_RETRY_SECONDS
        while not self._stopped.is_set():
            try:
                version = self._list()
                while not self._stopped.is_set():
                    version = self._watch(version)
                    delay = _FIRST_RETRY_SECONDS
            except SlipwayError as error:
                if isinstance(error, ApiError) and error.code == 404:
                    self._objects = {}  # the kind is not served, so there are none
                    self._publish(None)
                elif not (isinstance(error, ApiError) and error.code == 410 and self._first_answer.is_set()):
                    self._publish(error)
                self._stopped.wait(delay)
                delay = min(delay * 2, _LONGEST_RETRY_SECONDS)

    def _list(self) -> str:
        items, version = self._client.listing(
            self.resource, self._namespace, metadata_only=self._metadata_only, **self._query
        )
        self._objects = {_key(obj): obj for obj in items}
        self._publish(None)
        return version

    def _watch(self, version: str) -> str:
        for event, obj in self._client.watch(
            self.resource, self._namespace, version, metadata_only=self._metadata_only, **self._query
        ):
            if self._stopped.is_set():
                break
            version = text(obj, "metadata", "resourceVersion")
            if event == "BOOKMARK":
                continue
            if event == "DELETED":
                self._objects.pop(_key(obj), None)
            else:
                self._objects[_key(obj)] = obj
            self._on_change()
        return version

    def _publish(self, error: SlipwayError | None) -> None:
        self.error = error
        self._first_answer.set()
        self._on_change()


def _key(obj: Object) -> tuple[str, str]:
    return text(obj, "metadata", "namespace"), text(obj, "metadata", "name")
