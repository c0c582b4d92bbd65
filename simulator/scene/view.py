"""A pinhole camera. The floor is z = 0, and z grows towards the camera."""

from dataclasses import dataclass, replace
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]


def turn(axis: ArrayLike, degrees: float) -> Floats:
    """The matrix of a rotation about an axis."""
    along = np.asarray(axis, float)
    return np.asarray(cv2.Rodrigues(along * np.radians(degrees) / np.linalg.norm(along))[0], float)


def unit(vectors: Floats) -> Floats:
    """Vectors, held along the first axis, scaled to length 1."""
    return vectors / np.sqrt((vectors * vectors).sum(0) + 1e-12)


@dataclass(frozen=True)
class View:
    """Where the camera is, and how it maps the world to pixels."""

    eye: Floats
    axes: Floats
    """Rows: the picture's right, its down, and straight ahead."""
    focal_px: float
    size: tuple[int, int]
    off_axis_px: tuple[float, float] = (0.0, 0.0)
    """Where this picture's middle lies in a wider one, of which it is a crop."""

    @property
    def _ahead_px(self) -> Floats:
        return (np.array(self.size) - 1) / 2 - self.off_axis_px

    @classmethod
    def overhead(cls, eye: ArrayLike, focal_px: float, size: tuple[int, int]) -> Self:
        """A camera that looks straight down, with x to the right and y down the picture."""
        return cls(np.asarray(eye, float), np.diag([1.0, 1.0, -1.0]), focal_px, size)

    def turned(self, rotation: Floats, pivot: ArrayLike) -> "View":
        """The same camera, swung round a point."""
        about = np.asarray(pivot, float)
        eye = rotation @ (self.eye - about) + about
        return replace(self, eye=eye, axes=self.axes @ rotation.T)

    def project(self, points: ArrayLike) -> Floats:
        """The pixels at which points (..., 3) appear."""
        seen = (np.asarray(points, float) - self.eye) @ self.axes.T
        ahead = np.maximum(seen[..., 2:], 1e-3)
        return seen[..., :2] / ahead * self.focal_px + self._ahead_px

    def rays(self, xs: Floats, ys: Floats) -> Floats:
        """Unit directions (3, n) through a grid of pixels, row by row."""
        grid = np.ones((3, len(ys), len(xs)), np.float32)
        ahead_x, ahead_y = self._ahead_px.tolist()
        grid[0] = (xs - ahead_x) / self.focal_px
        grid[1] = ((ys - ahead_y) / self.focal_px)[:, None]
        return unit(self.axes.T.astype(np.float32) @ grid.reshape(3, -1))

    def pixels_per_mm(self, point: Floats) -> float:
        """The picture's scale at a point."""
        return self.focal_px / max(float((point - self.eye) @ self.axes[2]), 1e-3)
