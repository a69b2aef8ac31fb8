"""What the plugin's parts share during one run of Pulumi."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import astuple
from datetime import datetime
from functools import partial
from typing import Any, Literal

import grpc
from pulumi.runtime.proto import engine_pb2, engine_pb2_grpc

from pulumi_slipway.checks.cluster import other_cluster
from pulumi_slipway.cluster import identity
from pulumi_slipway.cluster.client import Client
from pulumi_slipway.cluster.connection import Target
from pulumi_slipway.cluster.transport import PATIENCE_SECONDS
from pulumi_slipway.config.defaults import DEFAULT_TIMEOUT
from pulumi_slipway.errors import SlipwayError
from pulumi_slipway.kube import marks
from pulumi_slipway.kube.masking import Masker, plain
from pulumi_slipway.kube.objects import Object, Ref, text
from pulumi_slipway.plugin.crd_sets import CrdSets
from pulumi_slipway.plugin.crds import Crds
from pulumi_slipway.plugin.operation import Operation
from pulumi_slipway.plugin.status_bar import StatusBar
from pulumi_slipway.plugin.waits import Waits
from pulumi_slipway.readiness.cache import Cache, View
from pulumi_slipway.state.saved import SavedState
from pulumi_slipway.steps import Uninstalls
from pulumi_slipway.teardown.held import HeldDeletes
from pulumi_slipway.teardown.model import Teardown
from pulumi_slipway.teardown.removals import DeleteGuard

_SEVERITIES = {
    "status": engine_pb2.INFO,
    "info": engine_pb2.INFO,
    "warning": engine_pb2.WARNING,
    "error": engine_pb2.ERROR,
}


class Session:
    """One provider's connections to its cluster and to the engine."""

    def __init__(self, engine_address: str, settings: Mapping[str, Any]) -> None:
        self.operation = Operation(engine_address)
        self.bar = StatusBar(lambda: self.operation.command.terminal())
        self.waits = Waits(self)
        self.crds = Crds(self)
        self.crd_sets = CrdSets(self)
        self.delete_guard = DeleteGuard()
        self.uninstalls = Uninstalls()
        self.mask = Masker()
        self.cancelled = threading.Event()
        delete_unreachable = settings.get("deleteUnreachable", os.environ.get("PULUMI_K8S_DELETE_UNREACHABLE"))
        self._delete_unreachable = str(delete_unreachable).lower() == "true"
        self.replaced_with_route = bool(settings.get("kubeconfig")) and not settings.get("clusterIdentifier")
        """Whether pulumi-kubernetes replaces every object when its kubeconfig comes to name another address."""
        self._engine = engine_pb2_grpc.EngineStub(grpc.insecure_channel(engine_address))
        self._target = Target(*(settings.get(key) or "" for key in ("kubeconfig", "context", "cluster")))
        self._lock = threading.RLock()
        self._reading_state = threading.Lock()
        self._state: SavedState | None = None
        self._cache: Cache | None = None
        self._cluster_id: str | None = None
        self._to_cancel: list[Callable[[], None]] = []
        self._followed: set[Ref] = set()
        self._warned: set[str] = set()

    @property
    def delete_unreachable(self) -> bool:
        """A cluster that has answered in this run is not gone for good, and its guards still count."""
        return self._delete_unreachable and not (self._cache and self._cache.client.has_answered)

    @property
    def client(self) -> Client:
        return self.view().client

    def view(self) -> View:
        with self._lock:
            self._cache = self._cache or Cache(Client(self._target, PATIENCE_SECONDS, self.cancelled))
        return View(self._cache)

    def cluster_id(self) -> str:
        with self._lock:
            if self._cluster_id is None:
                self._cluster_id = identity.cluster_id(self.client)
            return self._cluster_id

    def other_cluster(self, recorded: str) -> str:
        return other_cluster(recorded, self.cluster_id(), self.client.server)

    def cluster_to_record(self, recorded: str) -> str:
        """A refused cluster is never recorded, nor is the view of a user with fewer rights."""
        believed = identity.are_comparable(recorded, self.cluster_id()) and not self.other_cluster(recorded)
        return self.cluster_id() if believed or not recorded else recorded

    def route(self) -> str:
        """Digests of the provider's settings and of the address that they lead to."""
        parts = (repr(astuple(self._target)), self.client.entry)
        return "/".join(hashlib.sha256(part.encode()).hexdigest()[:12] for part in parts)

    def saved_state(self, stack: str | None) -> SavedState:
        """Through the engine's own program and folder. This process has its environment."""
        return SavedState.read(stack, self.operation.command.folder, self.operation.command.program)

    def saved_state_of(self, urn: str, state_id: str | None) -> SavedState:
        """For a request that does not name the organization. The ID proves that it is the right stack's."""
        command = self.operation.command
        saved = self.saved_state(command.stack if command.words else marks.stack_in(urn).partition("/")[2])
        if state_id and state_id not in saved.state_ids:
            raise SlipwayError("cannot read the stack's state: name the stack in full, as organization/project/stack")
        return saved

    def state_before_deletions(self, stack: str) -> SavedState:
        """Read once, since every object of a large stack may ask."""
        with self._reading_state:
            self._state = self._state or self.saved_state(stack)
            return self._state

    def state_before_deletions_of(self, urn: str, state_id: str | None) -> SavedState:
        with self._reading_state:
            self._state = self._state or self.saved_state_of(urn, state_id)
            return self._state

    def on_cancel(self, stop: Callable[[], None]) -> None:
        self._to_cancel.append(stop)
        if self.cancelled.is_set():
            stop()

    def cancel(self) -> None:
        self.cancelled.set()
        for stop in list(self._to_cancel):
            stop()

    def held_deletes(self, teardown: Teardown, gate_urn: str) -> HeldDeletes:
        view = self.view()

        def report(obj: Object, words: str, routine: bool) -> None:
            own = text(obj, "metadata", "annotations", marks.RESOURCE) if marks.owner_of(obj) else ""
            urn = "::".join([*gate_urn.split("::")[:2], marks.as_registered(own)]) if own else gate_urn
            self.log("status" if routine else "warning", urn, self.mask(words))
            self.bar.show(Ref.of(obj), "", self.mask(words), partial(_is_gone, view, obj))

        return HeldDeletes(view, teardown, report)

    def follow_deletions(self, teardown: Teardown, gate_urn: str) -> None:
        """From now on, says what holds any of these objects' deletion."""
        with self._lock:
            refs = teardown.objects - self._followed
            self._followed |= refs
        if refs:
            follow = self.held_deletes(teardown, gate_urn).follow
            threading.Thread(target=follow, args=(refs, self.cancelled), daemon=True).start()

    def await_deletions(self, since: datetime, gate_urn: str) -> bool:
        """Of all the objects that are followed. False if none has been on its way out since then."""
        with self._lock:
            refs = list(self._followed)
        return self.held_deletes(Teardown(), gate_urn).await_deletions(refs, since, DEFAULT_TIMEOUT, self.cancelled)

    def warn_once(self, urn: str, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            self.log("warning", urn, self.mask(message))

    def log(self, level: Literal["status", "info", "warning", "error"], urn: str, message: str) -> None:
        request = engine_pb2.LogRequest(
            severity=_SEVERITIES[level], message=plain(message), urn=urn, ephemeral=level == "status"
        )
        with contextlib.suppress(grpc.RpcError):  # the engine has gone, and there is nobody to tell
            self._engine.Log(request)


def _is_gone(view: View, obj: Object) -> bool:
    try:
        return text(view.get(Ref.of(obj)), "metadata", "uid") != text(obj, "metadata", "uid")
    except SlipwayError:
        return False
