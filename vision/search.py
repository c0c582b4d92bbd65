"""Finds every die in a photo, at whatever scales it takes."""

import math
from dataclasses import dataclass

from .colours import Lab, body_colour
from .faces import Face, glance, study
from .locate import Box, Spot, distinct, locate
from .networks import LOCATOR_WIDTHS_PX
from .pips import Patch, Pip, count_pips, square_up
from .pyramid import Pyramid

SMALLEST_DIE_PX = 20
_FIRST_PASS_PX = 576
"""The photo's longer side in the first pass."""
_COARSE_PASS_PX = 144
_KNOWN_DIE_PX = 19
"""The width to which a calibrated die is shrunk."""
_EASY_DIE_PX = 15
"""Where any die is smaller than this in a pass, others may have been too small to see."""


@dataclass(frozen=True, slots=True)
class Find:
    """Something that may be a die, with the evidence of both the network and the pips."""

    patch: Patch
    pips: list[Pip]

    @property
    def face(self) -> Face:
        """The network's view."""
        return self.patch.face

    @property
    def spot(self) -> Spot:
        """Its place."""
        return self.patch.face.spot

    @property
    def agreed(self) -> bool:
        """Whether the pips give the same face as the network."""
        return len(self.pips) == self.face.kind

    def colour(self) -> tuple[Lab, bool]:
        """Its body's colour, and whether its ink is darker. Doubtful pips are not masked out."""
        return body_colour(self.patch.picture, self.pips if self.agreed else [])

    @property
    def solid(self) -> bool:
        """Whether it is a die beyond doubt."""
        return self.face.presence > 0.95 and self.spot.score > 0.4


def _find(pyramid: Pyramid, face: Face) -> Find:
    patch = square_up(pyramid, face)
    return Find(patch, count_pips(patch))


def _examine(pyramid: Pyramid, spots: list[Spot]) -> list[Find]:
    """Most dice are plain at a glance. Only the rest are studied."""
    finds: list[Find] = []
    unclear: list[Face] = []
    for face in glance(pyramid, spots):
        plain = face.belief > 0.97 and face.shift < 0.15 and max(face.flaws) < 0.1
        if plain and face.spot.score > 0.4 and (find := _find(pyramid, face)).agreed:
            finds.append(find)
        elif face.presence > 0.03 or face.spot.score > 0.4:
            unclear.append(face)
    return finds + [_find(pyramid, face) for face in study(pyramid, unclear) if _die_like(face)]


def _die_like(face: Face) -> bool:
    """Whether the two networks together make it worth a person's look."""
    return face.presence * face.spot.score > 0.5


def _is_part_of(find: Find, other: Find) -> bool:
    """Whether a find is only another's double, or one of its pips or sides."""
    gap = math.hypot(find.spot.x - other.spot.x, find.spot.y - other.spot.y)
    if gap < 0.45 * max(find.spot.width, other.spot.width):
        return True
    return (
        other.solid and find.spot.width < 0.5 * other.spot.width and gap < 0.65 * other.spot.width
    )


def _weed(finds: list[Find]) -> list[Find]:
    kept: list[Find] = []
    for find in sorted(finds, key=lambda find: -find.face.presence * find.spot.score):
        if not any(_is_part_of(find, other) for other in kept):
            kept.append(find)
    return kept


def search(pyramid: Pyramid, box: Box, die_width: float | None = None) -> list[Find]:
    """Every die in the box. Knowing how wide they are saves all passes but one."""
    longest = max(box[2] - box[0], box[3] - box[1])
    finest = SMALLEST_DIE_PX / (LOCATOR_WIDTHS_PX[0] + 2)
    if die_width:
        pixel, spots = max(1.0, die_width / _KNOWN_DIE_PX), list[Spot]()
    else:
        pixel = max(1.0, longest / _FIRST_PASS_PX)
        spots = locate(pyramid, box, max(1.5, longest / _COARSE_PASS_PX))
    finds: list[Find] = []
    while True:
        spots += locate(pyramid, box, pixel)
        known = [find.spot for find in finds if find.solid]
        finds = _weed(finds + _examine(pyramid, distinct(spots, known)))
        widths = [find.spot.width for find in finds if find.solid]
        if pixel <= finest or (min(widths) > _EASY_DIE_PX * pixel if widths else die_width):
            return finds
        pixel, spots = max(finest, pixel / 2), []
