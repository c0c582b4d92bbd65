"""The simulated camera: it draws the scene, and knows nothing else of it."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import cv2
import numpy as np

from ..firmware import CameraFault, Clock, FakeClock, Frame
from ..vision import Picture
from .dice import Scene
from .faults import Faults
from .scene import draw_tray

STILL_SIZE = (1152, 648)
WATCH_SIZE = (384, 216)
_FRAME_S = 1 / 15
_IDLE_FRAMES = 30
_IDLE_S = 0.01


@dataclass(frozen=True, slots=True)
class Shot:
    """All that decides how a frame looks."""

    scene: Scene
    tower_deg: float
    light: float


def _draw(shot: Shot, size: tuple[int, int]) -> Picture:
    scene = shot.scene
    picture = draw_tray(
        scene.dice,
        size=size,
        tower_deg=shot.tower_deg,
        hand=scene.hand,
        light=shot.light,
    )
    picture.flags.writeable = False  # it may be handed out again
    return picture


class DrawnCamera:
    """On a fake clock each frame moves the time on, so that nobody waits."""

    mode = f"simulated {STILL_SIZE[0]}x{STILL_SIZE[1]}"

    def __init__(
        self,
        clock: Clock,
        faults: Faults,
        deadline_s: float,
        shot: Callable[[], Shot],
        turning: Callable[[], bool],
    ) -> None:
        self._clock, self._faults, self._deadline_s = clock, faults, deadline_s
        self._shot, self._turning = shot, turning
        self._full = lru_cache(maxsize=1)(partial(_draw, size=STILL_SIZE))
        self._small = lru_cache(maxsize=2)(self._draw_small)
        self._lock = threading.Lock()
        self._last: Scene | None = None
        self._idle = 0

    def watch(self) -> Frame:
        shot, moment = self._expose(self._clock.now() + _FRAME_S)
        return Frame(self._small(shot), moment)

    def still(self, after: float) -> Frame:
        shot, moment = self._expose(max(after, self._clock.now()))
        return Frame(self._full(shot), moment)

    def close(self) -> None:
        self._small.cache_clear()
        self._full.cache_clear()

    def _draw_small(self, shot: Shot) -> Picture:
        if shot.scene.rolling or shot.scene.hand or shot.tower_deg:
            return _draw(shot, WATCH_SIZE)
        # Dice at rest are about to be read, and one drawing can serve both streams.
        small = cv2.resize(self._full(shot), WATCH_SIZE, interpolation=cv2.INTER_AREA)
        return np.asarray(small, np.uint8)

    def _expose(self, moment: float) -> tuple[Shot, float]:
        if self._faults.silent_camera:
            self._idle += 1
            self._wait(self._deadline_s)
            raise CameraFault(f"The camera sent no picture for {self._deadline_s:g} s.")
        self._wait(moment - self._clock.now())
        with self._lock:
            shot = self._shot()
            same = self._last is not None and self._last.dice == shot.scene.dice
            self._idle, self._last = self._idle + 1 if same else 0, shot.scene
            return shot, self._clock.now()

    def _wait(self, seconds: float) -> None:
        if isinstance(self._clock, FakeClock):
            # A live view must not push the time past a move that another thread is steering.
            if self._turning():
                time.sleep(_IDLE_S)
                return
            # Nor may a loop that watches an idle tray take a whole core.
            if self._idle > _IDLE_FRAMES:
                time.sleep(_IDLE_S)
                if self._turning():
                    return
        self._clock.sleep(seconds)
