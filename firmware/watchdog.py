"""Ends the step pulses when the code that should be steering them has hung."""

import faulthandler
import sys
import threading
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager

_LAST_RESORT_S = 3.0


class Watchdog:
    """Runs on real time, since a hang stops an injected clock too.

    With `last_resort`, a hang that holds the interpreter's lock, and so silences every Python
    thread, ends the process. The pulses come from a thread of this process and end with it.
    """

    def __init__(self, patience_s: float, *, last_resort: bool = False) -> None:
        self._patience_s = patience_s
        self._last_resort = last_resort
        self._fed = 0.0

    def feed(self) -> None:
        """Say that the move is still being steered."""
        self._fed = time.monotonic()

    @contextmanager
    def guarding(self, bite: Callable[[], None]) -> Generator[None]:
        """Call `bite` from another thread if the block goes unfed for too long."""
        done = threading.Event()
        guard = threading.Thread(target=self._guard, args=(done, bite), name="watchdog")
        self.feed()
        self._put_off_last_resort()
        try:
            guard.start()
            yield
        finally:
            done.set()
            if guard.is_alive():
                guard.join()
            if self._last_resort:
                faulthandler.cancel_dump_traceback_later()

    def _guard(self, done: threading.Event, bite: Callable[[], None]) -> None:
        bitten = False
        while not done.wait(self._patience_s / 4):
            if not bitten and time.monotonic() - self._fed > self._patience_s:
                bite()
                bitten = True
            self._put_off_last_resort()

    def _put_off_last_resort(self) -> None:
        if self._last_resort:
            # faulthandler's timer is a C thread that needs no interpreter lock.
            faulthandler.dump_traceback_later(_LAST_RESORT_S, exit=True, file=sys.__stderr__ or 2)
