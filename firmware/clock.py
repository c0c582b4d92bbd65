"""Time, passed in so that tests and the simulator need not wait for it."""

import heapq
import itertools
import threading
import time
from collections.abc import Callable
from typing import Protocol


class Clock(Protocol):
    """Seconds that only go forwards. A Pi's wall clock jumps when it finds the network."""

    def now(self) -> float: ...

    def sleep(self, seconds: float) -> None: ...


class RealClock:
    """The system's monotonic clock."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(seconds, 0.0))


class FakeClock:
    """A clock that moves only when someone sleeps on it."""

    def __init__(self) -> None:
        self._now = 0.0
        self._lock = threading.Lock()
        self._order = itertools.count()
        self._calls: list[tuple[float, int, Callable[[], object]]] = []

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        until = self._now + max(seconds, 0.0)
        while call := self._advance(until):
            call()

    def call_at(self, moment: float, call: Callable[[], object]) -> None:
        """Have the sleeper that passes this moment make the call."""
        with self._lock:
            heapq.heappush(self._calls, (moment, next(self._order), call))

    def _advance(self, until: float) -> Callable[[], object] | None:
        with self._lock:
            call = None
            if self._calls and self._calls[0][0] <= until:
                until, _, call = heapq.heappop(self._calls)
            self._now = max(self._now, until)
            return call


def wait_until(
    clock: Clock, test: Callable[[], bool], timeout_s: float, poll_s: float = 0.01
) -> bool:
    """Poll until the test holds. False if the time ran out first."""
    deadline = clock.now() + timeout_s
    while not test():
        if clock.now() >= deadline:
            return False
        clock.sleep(poll_s)
    return True
