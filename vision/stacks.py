"""Tells a die that lies on another, by its look and by being nearer the camera than the rest."""

import math
import statistics
from collections.abc import Sequence

from .search import Find

_GROWTH = 0.06
"""How much wider a die looks from one die's height nearer, under a camera about 300 mm up."""
_WIDTH_ERROR = 0.025
_LIKE_IN_SIZE = 0.15
_DICE_TO_COMPARE = 3
_MOST_FROM_SIZE = (-3.0, 1.5)
"""In log odds. Size alone never decides, since dice of two makes differ by as much."""
_BAR = 1.2
_BAR_FOR_FEW = 4.0
"""A few dice hardly ever stack, and give nothing to compare with."""


def _is_stacked(find: Find, widths: Sequence[float]) -> bool:
    others = [math.log(find.spot.width / width) for width in widths]
    others = [growth for growth in others if abs(growth - _GROWTH / 2) < _LIKE_IN_SIZE]
    if len(others) < _DICE_TO_COMPARE:
        return find.posture.stacked > _BAR_FOR_FEW
    growth = statistics.median(others)
    error = max(_WIDTH_ERROR, 1.5 * statistics.median(abs(each - growth) for each in others))
    least, most = _MOST_FROM_SIZE
    from_size = min(max(_GROWTH * (growth - _GROWTH / 2) / error**2, least), most)
    return find.posture.stacked + from_size > _BAR


def stacked(finds: Sequence[Find]) -> list[bool]:
    """For each die, whether it seems to lie on another."""
    solid = [find for find in finds if find.solid]
    return [
        find.posture.stacked > _BAR - _MOST_FROM_SIZE[1]
        and _is_stacked(find, [other.spot.width for other in solid if other is not find])
        for find in finds
    ]
