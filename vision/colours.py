"""A die's colour: measuring it, grouping dice that are alike, and naming the groups."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from .pips import PATCH_PX, Pip
from .pyramid import Floats
from .reading import Picture

Lab = tuple[float, float, float]

ALIKE = 1.0
"""Dice whose colours are closer than this, by `distances`, are taken for one colour."""

_FLAT_OF_FACE = np.zeros((PATCH_PX, PATCH_PX), np.uint8)
cv2.circle(_FLAT_OF_FACE, (PATCH_PX // 2, PATCH_PX // 2), int(PATCH_PX * 0.4), (1,), -1)

# Each name, with the hue in degrees up to which it holds.
_HUES = (
    (14, "red"),
    (43, "orange"),
    (72, "yellow"),
    (172, "green"),
    (252, "blue"),
    (300, "purple"),
    (338, "pink"),
    (361, "red"),
)


def to_lab(colours: ArrayLike) -> Floats:
    """CIE L*a*b* of blue, green, red colours (n, 3) from 0 to 1."""
    row = np.asarray(colours, np.float32).reshape(1, -1, 3)
    return np.asarray(cv2.cvtColor(row, cv2.COLOR_BGR2Lab), np.float32)[0]


def from_lab(labs: ArrayLike) -> Floats:
    """The inverse of `to_lab`."""
    row = np.asarray(labs, np.float32).reshape(1, -1, 3)
    return np.asarray(cv2.cvtColor(row, cv2.COLOR_Lab2BGR), np.float32)[0]


def body_colour(patch: Picture, pips: Sequence[Pip]) -> tuple[Lab, bool]:
    """The colour of a squared-up face less its pips and glare, and whether its ink is darker."""
    mask = _FLAT_OF_FACE.copy()
    for x, y, radius in pips:
        cv2.circle(mask, (round(x), round(y)), round(radius * 1.25 + 1), (0,), -1)
    if cv2.countNonZero(mask) < 80:
        mask = _FLAT_OF_FACE
    pixels = np.sort(patch[mask > 0], 0, kind="stable")
    # Glare only ever adds light, so the body is a little darker than the median.
    body = pixels[int(len(pixels) * 0.42)]
    lightness, a, b = (round(value, 1) for value in to_lab(body / 255)[0].tolist())
    return (lightness, a, b), sum(cv2.mean(patch, _FLAT_OF_FACE)) < sum(cv2.mean(patch, mask))


def distances(first: ArrayLike, second: ArrayLike) -> Floats:
    """How unlike each of one list of colours is to each of another.

    Shade changes a die's lightness and glare its saturation, so hue counts for the most.
    """

    def parts(labs: ArrayLike) -> tuple[Floats, Floats, Floats]:
        lightness, a, b = np.asarray(labs, np.float32).reshape(-1, 3).T
        # Dividing by lightness takes out the shade; the floor keeps black dice from being noise.
        return np.log(lightness + 16), np.hypot(a, b) / (lightness + 40), np.arctan2(b, a)

    (light, chroma, hue), (light2, chroma2, hue2) = parts(first), parts(second)
    light, chroma, hue = light[:, None], chroma[:, None], hue[:, None]
    mean = (chroma + chroma2) / 2
    turned = 2 * np.sqrt(chroma * chroma2) * np.sin((hue - hue2) / 2)
    return np.sqrt(
        np.square((light - light2) / 0.45)
        + np.square((chroma - chroma2) / (0.09 + 0.3 * mean))
        + np.square(turned / (0.08 + 0.07 * mean))
    )


def group(labs: Sequence[Lab], dark_ink: Sequence[bool]) -> list[list[int]]:
    """Dice that look alike, by average linkage. Ink of the other shade counts as a difference."""
    inks = np.array(dark_ink)
    gaps = distances(labs, labs) + np.float32(0.4) * (inks[:, None] != inks)
    np.fill_diagonal(gaps, np.inf)
    groups = [[index] for index in range(len(labs))]
    while gaps.size and gaps.min() < ALIKE:
        keep, merge = divmod(int(gaps.argmin()), len(labs))
        kept, merged = len(groups[keep]), len(groups[merge])
        gaps[keep] = gaps[:, keep] = (kept * gaps[keep] + merged * gaps[merge]) / (kept + merged)
        gaps[merge] = gaps[:, merge] = np.inf
        groups[keep], groups[merge] = groups[keep] + groups[merge], []
    return sorted((members for members in groups if members), key=len, reverse=True)


def plain_name(lab: Lab, dark_ink: bool) -> str:
    """What a player would call dice of this colour."""
    hsv = cv2.cvtColor(from_lab(lab)[None], cv2.COLOR_BGR2HSV)
    hue, saturation, value = np.asarray(hsv, np.float32)[0, 0].tolist()
    # Ivory, and white under a warm lamp, are still white.
    if dark_ink and saturation < (0.4 if 20 < hue < 70 else 0.28):
        return "white"
    if math.hypot(lab[1], lab[2]) < 11:
        return "white" if value > 0.75 else "grey" if value > 0.42 else "black"
    name = next(name for limit, name in _HUES if hue < limit)
    if name == "red" and saturation < 0.55 and value > 0.55:
        return "pink"
    return "brown" if name == "orange" and (value < 0.45 or saturation < 0.55) else name


def name_groups(labs: Sequence[Lab], dark_ink: Sequence[bool], taken: set[str]) -> list[str]:
    """A plain name for each die: the same within a group, and unlike any other or any taken."""
    names, used = [""] * len(labs), set(taken)
    firsts: dict[str, float] = {}
    for members in group(labs, dark_ink):
        lightness, a, b = np.median([labs[index] for index in members], 0).tolist()
        dark = 2 * sum(dark_ink[index] for index in members) > len(members)
        base = plain_name((lightness, a, b), dark)
        shade = "light" if lightness > firsts.setdefault(base, lightness) else "dark"
        choices = (base, f"{shade} {base}", *(f"{base} {n}" for n in range(2, len(used) + 3)))
        used.add(name := next(choice for choice in choices if choice not in used))
        for index in members:
            names[index] = name
    return names
