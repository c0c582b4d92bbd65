"""Tells a throw from everything else that ends with dice lying still."""

from collections import Counter
from collections.abc import Sequence
from math import dist

import numpy as np

from .reading import Die, Reading
from .watch import Sight, Trail

# In widths of a die.
_SAME_PLACE = 0.35
_NUDGE = 2.5
_NUDGE_SWEEP = 6.0


class ThrowSpotter:
    """Remembers how the dice lay at the last rest, to judge the next one."""

    def __init__(self) -> None:
        self._lying: tuple[Die, ...] = ()
        self._last_seen: tuple[Die, ...] = ()
        self.left_lying: tuple[int, ...] = ()
        """Which dice of the reading last judged had not moved."""

    def remember(self, reading: Reading) -> None:
        """Take these dice as already dealt with, as after a move of the tower."""
        self._lying = reading.dice
        # Kept through an empty reading, which may only mean that the light went out.
        self._last_seen = reading.dice or self._last_seen

    def is_throw(self, sight: Sight, reading: Reading) -> bool:
        """Judge the reading made when `sight.came_to_rest`, and remember it."""
        before, last_seen = self._lying, self._last_seen
        self.left_lying = tuple(n for n, die in enumerate(reading.dice) if _among(die, before))
        thrown = (
            sight.trail is not None
            and not all(_among(die, last_seen) for die in reading.dice)
            and _thrown(sight.trail, before, reading)
        )
        # A hand may be hiding dice that will be there again when it leaves.
        if thrown or not sight.hand:
            self.remember(reading)
        return thrown


def _thrown(trail: Trail, before: Sequence[Die], reading: Reading) -> bool:
    came = [die for die in reading.dice if not _among(die, before)]
    went = [die for die in before if not _among(die, reading.dice)]
    if not came:
        return False
    if trail.rolling_frames >= 2 and any(_rolled_to(die, trail, reading.size) for die in came):
        return not _nudged(came, went, trail, reading.size)
    # A shaken tray hides the rolling. It keeps its dice, and a mere shove keeps their faces too.
    return (
        trail.upheaval_frames >= 4
        and len(came) == len(reading.dice) == len(before)
        and _turned(came, went) > len(came) / 3
    )


def _among(die: Die, others: Sequence[Die]) -> bool:
    return any(
        _widths_apart(die, other) < _SAME_PLACE
        and (die.face == other.face or not (die.sure and other.sure))
        for other in others
    )


def _widths_apart(die: Die, other: Die) -> float:
    return dist((die.x, die.y), (other.x, other.y)) / max(die.width, other.width, 1.0)


def _turned(came: Sequence[Die], went: Sequence[Die]) -> int:
    """How many dice must have changed face."""
    return (Counter(die.face for die in came) - Counter(die.face for die in went)).total()


def _rolled_to(die: Die, trail: Trail, size: tuple[int, int]) -> bool:
    rows, columns = np.nonzero(trail.rolled)
    cell = size[0] / trail.rolled.shape[1]
    gaps = np.hypot((columns + 0.5) * cell - die.x, (rows + 0.5) * cell - die.y)
    return bool(np.any(gaps < 1.5 * die.width + cell))


def _nudged(came: Sequence[Die], went: Sequence[Die], trail: Trail, size: tuple[int, int]) -> bool:
    """Whether the dice only slid or tipped a little way from where others were."""
    if len(came) > len(went):
        return False
    turned = _turned(came, went)
    if turned == 0 and len(came) >= 3 and _kept_formation(came, went):
        return True
    cell = size[0] / trail.rolled.shape[1]
    swept = np.count_nonzero(trail.rolled) * cell**2
    return (
        turned <= 1
        and all(any(_widths_apart(die, other) < _NUDGE for other in went) for die in came)
        and swept < _NUDGE_SWEEP * sum((die.width + cell) ** 2 for die in came)
    )


def _kept_formation(came: Sequence[Die], went: Sequence[Die]) -> bool:
    """Whether all moved as one, as when the tray or the camera is shoved."""
    if len(came) != len(went):
        return False

    def spans(dice: Sequence[Die]) -> list[float]:
        return sorted(_widths_apart(a, b) for n, a in enumerate(dice) for b in dice[:n])

    return all(abs(a - b) < 0.3 + 0.1 * a for a, b in zip(spans(came), spans(went), strict=True))
