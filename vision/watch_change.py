"""Where two small pictures differ, once light, noise and a trembling camera are allowed for."""

from functools import cached_property
from math import hypot, sqrt

import cv2
import numpy as np
from numpy.typing import NDArray

from .reading import Picture

Levels = NDArray[np.float32]
Mask = NDArray[np.bool_]

_PIXELS = 100_000  # enough to see a die spin, and few enough for a Pi to keep up
COARSE = 4  # hands and light are judged on a grid this many times coarser

_FLOOR_LEVELS = 4.0
_FLOOR_SHARE = 0.05
_NOISE_MEDIANS = 9.0  # six standard deviations
_EDGE_SHARE = 0.22  # of an edge's contrast: what a shift of half a pixel makes
_FEWEST_PIXELS = 4
_LARGEST_SHAKE_PX = 4.0
_LIGHT_RATIO = 1.25


def levels(array: object) -> Levels:
    """OpenCV's answer, typed."""
    return np.asarray(array, np.float32)


def strongest(channels: Levels) -> Levels:
    """The largest of the three channels; several times as quick as `max(axis=2)`."""
    return np.maximum(np.maximum(channels[..., 0], channels[..., 1]), channels[..., 2])


def grown(mask: Mask, by: int) -> Mask:
    """The mask, spread by this many pixels."""
    square = np.ones((2 * by + 1, 2 * by + 1), np.uint8)
    return np.asarray(cv2.dilate(mask.view(np.uint8), square), np.bool_)


def coarsened(fine: Levels) -> Levels:
    """The mean of each cell of the coarse grid."""
    size = (fine.shape[1] // COARSE, fine.shape[0] // COARSE)
    return levels(cv2.resize(fine, size, interpolation=cv2.INTER_AREA))


class Glance:
    """A frame made ready to compare: small and a little smoothed."""

    def __init__(self, fine: Levels) -> None:
        self.fine = fine

    @classmethod
    def at(cls, picture: Picture) -> "Glance":
        """A glance at a picture of any size."""
        height, width = picture.shape[:2]
        scale = min(sqrt(_PIXELS / (height * width)), 1.0)
        size = [max(round(side * scale / COARSE), 4) * COARSE for side in (width, height)]
        small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
        return cls(levels(cv2.GaussianBlur(levels(small), (5, 5), 0.8)))

    @cached_property
    def coarse(self) -> Levels:
        """The picture on the coarse grid."""
        return coarsened(self.fine)

    @cached_property
    def glow(self) -> Levels:
        """Each pixel's surroundings, whose ratio between two frames is the change of light."""
        soft = cv2.GaussianBlur(self.coarse, (5, 5), 1.0)
        return levels(cv2.resize(soft, self.fine.shape[1::-1])) + np.float32(1)

    @cached_property
    def edges(self) -> Levels:
        """The contrast around each pixel."""
        square = np.ones((3, 3), np.uint8)
        return strongest(levels(cv2.morphologyEx(self.fine, cv2.MORPH_GRADIENT, square)))

    @cached_property
    def grey(self) -> Levels:
        """The brightness alone."""
        return levels(cv2.cvtColor(self.fine, cv2.COLOR_BGR2GRAY))


def change(before: Glance, now: Glance) -> Levels:
    """Each pixel's change, where 1 is the most that a still scene can account for."""
    relit = before.fine * (now.glow / before.glow)
    difference = levels(cv2.absdiff(now.fine, relit))
    # Burnt-out and black parts have no noise, and would make the rest look quieter than it is.
    sample = difference[::5, ::5][(now.fine[::5, ::5] > 2) & (now.fine[::5, ::5] < 250)]
    noise = float(np.median(sample)) if sample.size else 0.0
    floor = np.maximum(_FLOOR_SHARE * now.grey, max(_FLOOR_LEVELS, _NOISE_MEDIANS * noise))
    return strongest(difference) / (floor + _EDGE_SHARE * np.minimum(before.edges, now.edges))


def movement(before: Glance, now: Glance) -> Levels:
    """Like `change`, but a small shift of the whole view is no movement."""
    moved = change(before, now)
    places = cv2.connectedComponents(grown(coarse_peaks(moved) > 1, 1).view(np.uint8))[0] - 1
    # One die sliding over a plain floor also looks like a shift of the whole view.
    if places < 3 and np.mean(moved > 1) < 0.02:
        return moved
    window = cv2.createHanningWindow(now.grey.shape[::-1], cv2.CV_32F)
    (across, down), _ = cv2.phaseCorrelate(before.grey.copy(), now.grey.copy(), window)
    if not 0.2 < hypot(across, down) < _LARGEST_SHAKE_PX:
        return moved
    shift = levels([[1, 0, across], [0, 1, down]])
    shifted = cv2.warpAffine(
        before.fine, shift, now.grey.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )
    steadied = change(Glance(levels(shifted)), now)
    steadied[:COARSE] = steadied[-COARSE:] = steadied[:, :COARSE] = steadied[:, -COARSE:] = 0
    return steadied if np.sum(steadied > 1) < np.sum(moved > 1) / 2 else moved


def coarse_peaks(fine: Levels) -> Levels:
    """The largest value in each cell of the coarse grid."""
    peaks = cv2.dilate(fine, np.ones((COARSE, COARSE), np.uint8), anchor=(0, 0))
    return levels(peaks[::COARSE, ::COARSE])


def enough(moved: Mask) -> bool:
    """Whether more pixels moved together than a speck of noise would."""
    if np.count_nonzero(moved) < _FEWEST_PIXELS:
        return False
    together = cv2.boxFilter(moved.view(np.uint8), -1, (7, 7), normalize=False)
    return int(np.max(together)) >= _FEWEST_PIXELS


def unchanged(before: Picture, after: Picture) -> bool:
    """Whether everything lies where it lay, whatever the light has done."""
    first, second = Glance.at(before), Glance.at(after)
    return first.fine.shape == second.fine.shape and not enough(movement(first, second) > 1)


def light_changed(before: Picture, after: Picture) -> bool:
    """Whether the light is a quarter brighter or dimmer in any colour, wherever the dice lie."""
    first, second = Glance.at(before).coarse, Glance.at(after).coarse
    if first.shape != second.shape:
        return True
    ratios = np.median(np.log((second + 4) / (first + 4)), axis=(0, 1))
    return bool(np.max(np.abs(ratios)) > np.log(_LIGHT_RATIO))
