"""Finds what reaches into the view from its edge. Dice come in free; a hand has an arm."""

from dataclasses import dataclass
from math import sqrt

import cv2
import numpy as np

from .watch_change import Glance, Levels, Mask, change, coarse_peaks, grown, levels, strongest

_TINT = 0.16  # log ratios between channels; a shadow darkens all three alike
_DARKER = -0.9
_BRIGHTER = 0.25
_SMALLEST_HAND = 0.004  # of the view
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
    ratios = np.log((now.coarse + 8) / (backdrop.coarse + 8))
    ratios = levels(ratios - np.median(ratios[::2, ::2].reshape(-1, 3), axis=0))
    most, least = strongest(ratios), -strongest(-ratios)
    solid = ((most - least > _TINT) | (most < _DARKER) | (least > _BRIGHTER)) & inside
    outlined = (coarse_peaks(change(backdrop, now)) > 1) & inside

    rim = inside & grown(np.pad(~inside, 1, constant_values=True), 1)[1:-1, 1:-1]
    cover, hand = np.zeros_like(inside), np.zeros_like(inside)
    # A hand of the floor's own colour shows only as an outline, so gaps are closed first.
    body = _opened(solid | _opened(_closed(solid | outlined), 5), 3) & inside
    for part in _reaching(body, rim):
        if _has_own_outline(part, backdrop, now, outlined, rim):
            hand |= part
            cover |= part
    for part in _reaching(solid & grown(outlined, 2) | outlined, rim):
        cover |= part
    return Reach(cover, hand, _skin_share(now.coarse[hand]) > 0.3)


def _reaching(mask: Mask, rim: Mask) -> list[Mask]:
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    names = np.asarray(labels, np.intp)
    areas = np.bincount(names.ravel(), minlength=count)
    contacts = np.bincount(names[rim], minlength=count)
    large = (areas >= _SMALLEST_HAND * mask.size) & (contacts >= _NARROWEST_WRIST * sqrt(mask.size))
    return [names == name for name in range(1, count) if large[name]]


def _has_own_outline(part: Mask, backdrop: Glance, now: Glance, outlined: Mask, rim: Mask) -> bool:
    """A patch of light has no sharp outline, and a thing taken away leaves its own behind."""
    outline = grown(part, 1) & grown(~part, 1) & ~rim
    if not outline.any():
        return False
    was = coarse_peaks(backdrop.edges / (backdrop.grey.mean() + 8))[outline]
    here = coarse_peaks(now.edges / (now.grey.mean() + 8))[outline]
    sharper, duller = np.mean(here > _SHARPER * was + 0.02), np.mean(was > _SHARPER * here + 0.02)
    return bool(np.mean(outlined[outline]) > 0.2 and sharper > duller)


def _skin_share(colours: Levels) -> float:
    if not len(colours):
        return 0.0
    blue, green, red = (colours + 4).T
    return float(np.mean((red > 1.08 * green) & (red < 2.1 * green) & (green > 0.85 * blue)))


def _opened(mask: Mask, side: int) -> Mask:
    square = np.ones((side, side), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square), np.bool_)


def _closed(mask: Mask) -> Mask:
    square = np.ones((3, 3), np.uint8)
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, square), np.bool_)
