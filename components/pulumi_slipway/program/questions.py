"""What rendering asks of the cluster. Each question pauses the program's top level until it is answered."""

import asyncio
import contextvars
import threading
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import cache
from typing import Any, TypeVar

from pulumi_slipway import protocol
from pulumi_slipway.errors import InputError
from pulumi_slipway.kube.objects import Object
from pulumi_slipway.program import sdk
from pulumi_slipway.program.providers import NEW_STATE, Providers
from pulumi_slipway.program.run import ProgramRun
from pulumi_slipway.sources.model import Capabilities, History, Lookup

_T = TypeVar("_T")


class Questions:
    """Every answer is empty while the cluster is not known."""

    def __init__(self, providers: Providers) -> None:
        self.is_asking = False
        self.capabilities = self._once(self._capabilities)
        self.history = self._once(self._history)
        self._providers = providers
        self._program = ProgramRun.current()
        self._thread = threading.current_thread()
        self._loop = asyncio.get_event_loop()
        self._sdk_settings = contextvars.copy_context()

    def aside(self, work: Callable[[], _T]) -> _T:
        """Keeps the event loop running, so that the threads of `work` can ask too."""

        async def run() -> _T:
            await self._providers.settings  # from then on the plugin starts, which busy threads would put off
            return await asyncio.to_thread(work)

        return self._wait(run())

    def lookup(self, lookup: Lookup) -> Sequence[Object]:
        found = self._wait(self._providers.call(protocol.LookUp(lookup))) or protocol.Found()
        if found.refusal:
            raise InputError(found.refusal)
        return found.objects

    def provided_namespaces(self, namespaces: Sequence[str]) -> list[str]:
        state_id = self._wait(self._providers.state_id())
        request = protocol.FindProvidedNamespaces(namespaces, self._program.stack, state_id, self._program.stack_id)
        return self._wait(self._providers.call(request)) or []

    async def _capabilities(self) -> Capabilities:
        return await self._providers.call(protocol.GetCapabilities()) or Capabilities()

    async def _history(self) -> History:
        state_id = await self._providers.state_id()
        if state_id == NEW_STATE:
            return History()
        return await self._providers.call(protocol.ReadHistory(self._program.stack_id, state_id)) or History()

    def _once(self, ask: Callable[[], Awaitable[_T]]) -> Callable[[], _T]:
        """Threads that ask at the same time share one request."""
        task = cache(lambda: asyncio.ensure_future(ask()))

        async def answer() -> _T:
            return await task()

        return cache(lambda: self._wait(answer()))

    def _wait(self, answer: Coroutine[Any, Any, _T]) -> _T:
        if threading.current_thread() is not self._thread:
            return self._sdk_settings.copy().run(asyncio.run_coroutine_threadsafe, answer, self._loop).result()
        self.is_asking = True
        try:
            return sdk.wait_for(answer)
        finally:
            self.is_asking = False
