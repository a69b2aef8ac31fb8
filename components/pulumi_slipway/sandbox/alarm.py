"""Lets a control loop sleep until something changes or a deadline comes."""

import math
import threading
import time


class Alarm:
    """`ring` may be called from any thread; the rest belongs to the loop's own."""

    def __init__(self) -> None:
        self._rung = threading.Event()
        self._earliest = math.inf

    def ring(self) -> None:
        self._rung.set()

    def ring_in(self, seconds: float) -> None:
        self._earliest = min(self._earliest, time.monotonic() + seconds)

    def has_passed(self, since: float, seconds: float) -> bool:
        """Whether `seconds` have gone by since that monotonic time. If not, the loop wakes when they have."""
        remaining = since + seconds - time.monotonic()
        if remaining > 0:
            self.ring_in(remaining)
        return remaining <= 0

    def sleep(self, at_most: float) -> None:
        self._rung.wait(max(0.0, min(at_most, self._earliest - time.monotonic())))
        self._rung.clear()
        self._earliest = math.inf
