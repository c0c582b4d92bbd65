"""Calibration from the table's own camera, a step at a time."""

import threading
from collections.abc import Sequence
from pathlib import Path

from ..errors import BadInput
from ..vision import Calibration, Picture, calibrate, find_tray, save_calibration, teach_colours
from .errors import NotNow
from .tray import Tray

Point = tuple[float, float]
"""Shares of the picture's width and height."""


class SetUp:
    """Each step photographs the tray as it is now, and adds to the calibration in `path`."""

    def __init__(self, tray: Tray, path: Path) -> None:
        self._tray = tray
        self._path = path
        self._lock = threading.Lock()

    def outline(self, corners: Sequence[Point] | None = None) -> None:
        """Mark the tray's floor, or find it, so that whatever lies outside is ignored."""
        with self._lock:
            picture = self._still()
            size = picture.shape[1], picture.shape[0]
            base = self._tray.calibration or Calibration()
            if base.size != size or base.camera_mode not in ("", self._mode):
                base = Calibration(size=size, colours=base.colours)
            pixels = [_pixel(picture, at) for at in corners] if corners else find_tray(picture)
            if not pixels:
                raise BadInput("The tray's edge could not be found. Mark its corners instead.")
            self._keep(calibrate(tray=pixels, camera_mode=self._mode, base=base))

    def empty(self) -> None:
        """Learn the tray with no dice in it."""
        with self._lock:
            base = self._tray.calibration
            self._keep(calibrate(empty=self._still(), camera_mode=self._mode, base=base))

    def dice(self) -> None:
        """Learn the size of the dice from several spread flat."""
        with self._lock:
            base = self._tray.calibration
            self._keep(calibrate(dice=self._still(), camera_mode=self._mode, base=base))

    def colour(self, name: str, at: Point | None = None) -> None:
        """Teach a colour from the die at this point, or from every die in the tray."""
        with self._lock:
            picture = self._still()
            place = _pixel(picture, at) if at else None
            self._keep(teach_colours(self._tray.calibration, picture, {name: place}))

    def forget(self) -> None:
        """Go back to reading with no calibration."""
        with self._lock:
            self._path.unlink(missing_ok=True)
            self._tray.calibration, self._tray.warnings = None, ()

    @property
    def _mode(self) -> str:
        return self._tray.rig.camera.mode

    def _still(self) -> Picture:
        if self._tray.activity != "idle":
            raise NotNow("Wait until the tray is still and no hand is in view, then try again.")
        rig = self._tray.rig
        return rig.camera.still(rig.clock.now()).picture

    def _keep(self, calibration: Calibration) -> None:
        save_calibration(calibration, self._path)
        self._tray.calibration, self._tray.warnings = calibration, ()


def _pixel(picture: Picture, point: Point) -> Point:
    return point[0] * picture.shape[1], point[1] * picture.shape[0]
