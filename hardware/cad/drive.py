"""What carries and turns the axle: bearings, belt, motor and home sensor."""

import math

from build123d import Shape

from ..shape import Point
from . import sizes
from .sizes import AXLE_X, AXLE_Z, CASE, CASE_HALF, CASE_WALL, FRAME, LID, MOTOR_Z, POST_X
from .solids import box, countersunk, disc, four, opposite, prism, rod, slab

_AXLE, _MOTOR = (AXLE_X, AXLE_Z), (AXLE_X, MOTOR_Z)
_ACROSS = (AXLE_X - CASE_HALF, AXLE_X + CASE_HALF)
_ROUND_AXLE = (AXLE_Z - CASE_HALF, AXLE_Z + CASE_HALF)
_ROUND_MOTOR = (MOTOR_Z - CASE_HALF, AXLE_Z - CASE_HALF)
_LID = (LID, LID + sizes.LID_THICKNESS)
_CASE_SCREWS = four(_AXLE, (28, 28))
_POST_INSET = 5.0
_NUT_ROOM = 19.0


def _lid_screws(z: tuple[float, float]) -> list[Point]:
    sides = (2 * (CASE_HALF - _POST_INSET), z[1] - z[0] - 2 * _POST_INSET)
    return four((AXLE_X, sum(z) / 2), sides)


def bearing_arm() -> Shape:
    """Reaches from a post to the axle. Its recess shrouds the end of the hub."""
    y, seat = (FRAME, CASE), sizes.BEARING + sizes.BEARING_WIDTH
    arm = slab((AXLE_X - 20, POST_X - 1), y, (AXLE_Z - 20, AXLE_Z + 20))
    foot = box((POST_X - 6, POST_X), y, (AXLE_Z - 40, AXLE_Z + 40))
    holes = [
        disc(_AXLE, (FRAME, sizes.BEARING), 2 * (sizes.BOSS_RADIUS + sizes.RUNNING_GAP)),
        disc(_AXLE, (FRAME, seat), 2 * (sizes.BEARING_RADIUS + sizes.BEARING_FIT)),
        disc(_AXLE, y, _NUT_ROOM),
        *(disc(at, (CASE - 10, CASE), sizes.M3_TAP) for at in _CASE_SCREWS),
        *(rod((POST_X, sum(y) / 2, AXLE_Z + dz), (-6, 0, 0), sizes.M5_CLEAR) for dz in (-30, 30)),
    ]
    return arm + foot - holes


def _case(*lids: tuple[float, float]) -> Shape:
    """A tub on the outside of a bearing arm, with posts for these lids."""
    low, high = min(map(min, lids)), max(map(max, lids))
    inside = (_ACROSS[0] + CASE_WALL, _ACROSS[1] - CASE_WALL)
    hollow = box(inside, (CASE + CASE_WALL, LID), (low + CASE_WALL, high - CASE_WALL))
    screws = [at for lid in lids for at in _lid_screws(lid)]
    tub = slab(_ACROSS, (CASE, LID), (low, high)) - hollow
    holes = [disc(at, (LID - 10, LID), sizes.M3_TAP) for at in screws]
    holes += [countersunk(at, (CASE + CASE_WALL, CASE)) for at in _CASE_SCREWS]
    holes += [disc(_AXLE, (CASE, LID), _NUT_ROOM)]
    return tub + [disc(at, (CASE, LID), 8) for at in screws] - holes


def _lid(z: tuple[float, float]) -> Shape:
    return slab(_ACROSS, _LID, z) - [disc(at, _LID, sizes.M3_CLEAR) for at in _lid_screws(z)]


def belt_guard() -> Shape:
    return _case(_ROUND_AXLE, _ROUND_MOTOR)


def cover() -> Shape:
    """Closes the belt guard over the big pulley. A second one closes the sensor holder."""
    return _lid(_ROUND_AXLE)


def motor_mount() -> Shape:
    """Closes the rest of the belt guard. The motor slides on it to tension the belt."""

    def slot(at: Point, width: float) -> Shape:
        (x, z), half, slack = at, width / 2, sizes.BELT_SLACK
        return slab((x - half, x + half), _LID, (z - half - slack, z + half + slack), half - 0.01)

    screws = [slot(at, sizes.M3_CLEAR) for at in four(_MOTOR, (sizes.MOTOR_HOLES,) * 2)]
    return _lid(_ROUND_MOTOR) - [slot(_MOTOR, sizes.MOTOR_BOSS + 1), *screws]


def _sensor_body(slack: float = 0.0) -> Shape:
    (x, y), top = (side / 2 + slack for side in sizes.SENSOR_BODY), AXLE_Z + CASE_HALF
    return box(
        (AXLE_X - x, AXLE_X + x), (sizes.FLAG - y, sizes.FLAG + y), (top - sizes.SENSOR_REACH, top)
    )


def sensor_holder() -> Shape:
    """Encloses the flag. The sensor reaches in through its top."""
    ears = (sizes.FLAG + side * sizes.SENSOR_HOLES / 2 for side in (-1, 1))
    pilots = [rod((AXLE_X, y, AXLE_Z + CASE_HALF), (0, 0, -6), sizes.M3_TAP) for y in ears]
    return opposite(_case(_ROUND_AXLE) - [_sensor_body(sizes.SLIDE_FIT), *pilots])


def sensor() -> Shape:
    top, half, middle = AXLE_Z + CASE_HALF, sizes.SENSOR_BODY[0] / 2, sizes.FLAG
    ears = box((AXLE_X - half, AXLE_X + half), (middle - 12.25, middle + 12.25), (top, top + 3.1))
    gap = (middle - sizes.SENSOR_SLOT / 2, middle + sizes.SENSOR_SLOT / 2)
    return opposite(_sensor_body() - box(_ACROSS, gap, (AXLE_Z, top)) + ears)


def bearing() -> Shape:
    y = (sizes.BEARING, sizes.BEARING + sizes.BEARING_WIDTH)
    return disc(_AXLE, y, 2 * sizes.BEARING_RADIUS) - disc(_AXLE, y, 8.05)


def motor() -> Shape:
    half, face = sizes.MOTOR_SIDE / 2, _LID[1]
    body = slab(
        (AXLE_X - half, AXLE_X + half),
        (face, face + sizes.MOTOR_LENGTH),
        (MOTOR_Z - half, MOTOR_Z + half),
    )
    boss = disc(_MOTOR, (face - 2, face), sizes.MOTOR_BOSS)
    return body + boss + disc(_MOTOR, (face - sizes.MOTOR_SHAFT, face), 5)


def pulley(big: bool) -> Shape:
    at, radius, bore = (
        (_AXLE, sizes.BIG_PULLEY, 8.05) if big else (_MOTOR, sizes.SMALL_PULLEY, 5.05)
    )
    start, end = sizes.PULLEYS, sizes.PULLEYS + sizes.PULLEY_WIDTH
    flanges = [disc(at, (y, y + 1), 2 * (radius + sizes.PULLEY_FLANGE)) for y in (end - 9, end - 1)]
    teeth = disc(at, (end - 9, end), 2 * radius - 0.6)
    return (
        teeth
        + flanges
        + disc(at, (start, end - 9), min(25, 2.5 * radius))
        - disc(at, (start, end), bore)
    )


def belt() -> Shape:
    wrap = math.asin((sizes.BIG_PULLEY - sizes.SMALL_PULLEY) / (AXLE_Z - MOTOR_Z))
    end = sizes.PULLEYS + sizes.PULLEY_WIDTH - 1.5

    def loop(beyond: float) -> Shape:
        points = []
        for (x, z), radius, first, last in (
            (_AXLE, sizes.BIG_PULLEY + beyond, -wrap, math.pi + wrap),
            (_MOTOR, sizes.SMALL_PULLEY + beyond, math.pi + wrap, math.tau - wrap),
        ):
            turns = (first + (last - first) * n / 24 for n in range(25))
            points += [(x + radius * math.cos(t), z + radius * math.sin(t)) for t in turns]
        return prism(points, (end - 6, end))

    return loop(1.2) - loop(0)
