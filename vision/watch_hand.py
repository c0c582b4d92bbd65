"""Finds what reaches into the view from its edge. Dice come in free; a hand has an arm."""

from dataclasses import dataclass
from math import sqrt

import cv2
import numpy as np

from .watch_change import Glance, Levels, Mask, change, coarse_peaks, grown, levels

_TINT = 0.08
_TINT_LEVELS = 6.0
_DARKER = 0.42
_BRIGHTER = 1.3
_SMALLEST_COVER = 0.004  # of the view
_SMALLEST_HAND = 0.012
_NARROWEST_WRIST = 0.04  # of the view's mean side
_SHARPER = 1.25


@dataclass(frozen=True, slots=True)
class Reach:
    """What is in view that the backdrop lacks, on the coarse grid."""

    cover: Mask
    """Everything joined to the edge of the view, even a smear or a hard shadow."""
    hand: Mask
    """The parts of it that are solid, with an outline of their own."""
    skin: bool


def find_reach(backdrop: Glance, now: Glance, inside: Mask) -> Reach:
    """Compare with the last hand-free picture, within the watched part of the view."""
    solid = _solid(backdrop.coarse, now.coarse) & inside
    outlined = (coarse_peaks(change(backdrop, now)) > 1) & inside
    rim = inside & grown(np.pad(~inside, 1, constant_values=True), 1)[1:-1, 1:-1]

    cover, hand = np.zeros_like(inside), np.zeros_like(inside)
    for part in _reaching(_closed(solid | outlined) & inside, rim, _SMALLEST_COVER):
        cover |= part
    # A hand of the floor's own colour shows only as texture, which counts where it is broad.
    body = _opened(solid | _opened(_closed(solid | outlined), 7), 3) & inside
    for part in _reaching(body, rim, _SMALLEST_HAND):
        if _is_there(part, backdrop, now, outlined, rim):
            hand |= part
    return Reach(cover | hand, hand, _is_skin(now.coarse[hand]))


def _solid(backdrop: Levels, now: Levels) -> Mask:
    """Where the change is more than a shadow, which darkens all three colours alike."""
    exposure = np.median(((now + 4) / (backdrop + 4))[::2, ::2].reshape(-1, 3), axis=0)
    expected = (backdrop + 4) * levels(exposure)
    brightness = np.sum(now + 4, axis=2)
    gain = brightness / np.sum(expected, axis=2)
    tint = np.sum(np.abs(now + 4 - expected * gain[..., None]), axis=2)
    return (tint > _TINT * brightness + _TINT_LEVELS) | (gain < _DARKER) | (gain > _BRIGHTER)


def _reaching(mask: Mask, rim: Mask, smallest: float) -> list[Mask]:
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    names = np.asarray(labels, np.intp)
    areas = np.bincount(names.ravel(), minlength=count)
    contacts = np.bincount(names[rim], minlength=count)
    large = (areas >= smallest * mask.size) & (contacts >= _NARROWEST_WRIST * sqrt(mask.size))
    return [names == name for name in range(1, count) if large[name]]


def _is_there(part: Mask, backdrop: Glance, now: Glance, outlined: Mask, rim: Mask) -> bool:
    """A patch of light has no sharp outline, and a thing taken away leaves its own behind."""
    outline = grown(part, 1) & grown(~part, 1) & ~rim
    if not outline.any():
        return False
    was = coarse_peaks(backdrop.edges / (backdrop.grey.mean() + 8))[outline]
    here = coarse_peaks(now.edges / (now.grey.mean() + 8))[outline]
    sharper, duller = np.mean(here > _SHARPER * was + 0.02), np.mean(was > _SHARPER * here + 0.02)
    plain = np.mean(outlined[outline]) > 0.2 or _is_skin(now.coarse[part])
    return bool(plain and sharper > duller)


def _is_skin(colours: Levels) -> bool:
    if not len(colours):
        return False
    blue, green, red = (colours + 4).T
    return bool(np.mean((red > 1.08 * green) & (red < 2.1 * green) & (green > 0.75 * blue)) > 0.3)


def _opened(mask: Mask, side: int) -> Mask:
    square = np.ones((side, side), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square), np.bool_)


def _closed(mask: Mask) -> Mask:
    square = np.ones((3, 3), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, square), np.bool_)
