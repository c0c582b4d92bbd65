"""The frame, with its mast for the camera and the lights, and the plain stand."""

from build123d import Shape

from . import sizes
from .sizes import CASE, FRAME, LENS_X, LENS_Z, M5_CLEAR, POST_X, RAIL, TABLE, TOP
from .solids import box, disc, four, opposite, placed, prism, rod, slab

_FEET = (sizes.AXLE_X - 160, sizes.AXLE_X + 180)
_POST = (POST_X, POST_X + RAIL)
_GUSSET = 3.0
_BOARD = LENS_Z + sizes.CAMERA_LENS
"""The front of the camera's board."""
_CAMERA_SCREWS = four((LENS_X - sizes.CAMERA_HOLES[0] / 2, 0), sizes.CAMERA_HOLES)
_LIGHT = (30.0, 110.0)


def feet() -> list[Shape]:
    foot = box(_FEET, (FRAME, CASE), (TABLE, TABLE + RAIL))
    return [foot, opposite(foot)]


def cross_rails() -> list[Shape]:
    starts = (_FEET[0], _FEET[1] - RAIL)
    return [box((x, x + RAIL), (-FRAME, FRAME), (TABLE, TABLE + RAIL)) for x in starts]


def posts() -> list[Shape]:
    post = box(_POST, (FRAME, CASE), (TABLE + RAIL, TOP - RAIL))
    return [post, opposite(post)]


def beam() -> Shape:
    return box(_POST, (-CASE, CASE), (TOP - RAIL, TOP))


def gusset() -> Shape:
    """Drawn with its corner at the origin, and its legs along x and z."""
    y = (-_GUSSET / 2, _GUSSET / 2)
    holes = [disc(at, y, M5_CLEAR) for at in ((30, 10), (50, 10), (10, 30), (10, 50))]
    return prism([(0, 0), (60, 0), (60, 20), (20, 60), (0, 60)], y) - holes


def gussets() -> list[Shape]:
    plate, off, placings = gusset(), _GUSSET / 2, []
    for side in (1, -1):
        inwards, on_feet = (0, -side, 0), TABLE + RAIL + off
        placings += [
            ((_POST[1], side * (CASE + off), TABLE), (-1, 0, 0), (0, 0, 1)),
            ((_POST[1] + off, side * CASE, TOP), inwards, (0, 0, -1)),
            ((_FEET[0], side * CASE, on_feet), (1, 0, 0), inwards),
            ((_FEET[1], side * CASE, on_feet), (-1, 0, 0), inwards),
        ]
    return [placed(plate, *placing) for placing in placings]


def camera_holder() -> Shape:
    """Holds the picture's long side along the axle. The ribbon leaves through a slot."""
    shelf = box((LENS_X - 16, POST_X), (-15, 15), (TOP - 3, TOP))
    flange = box((POST_X - 4, POST_X), (-30, 30), (TOP - RAIL, TOP))
    legs = [rod((x, y, _BOARD + 1), (0, 0, TOP - _BOARD - 1), 4.4) for x, y in _CAMERA_SCREWS]
    holes = [rod((x, y, _BOARD), (0, 0, 6.5), sizes.M2_TAP) for x, y in _CAMERA_SCREWS]
    holes += [rod((POST_X, y, TOP - RAIL / 2), (-4, 0, 0), M5_CLEAR) for y in (-22, 22)]
    holes += [box((LENS_X + 17, LENS_X + 20), (-9, 9), (_BOARD, TOP))]
    return shelf + flange + legs - holes


def camera() -> Shape:
    board = box((LENS_X - 14.5, LENS_X + 9.5), (-12.5, 12.5), (_BOARD, _BOARD + 1))
    return board + box((LENS_X - 5.5, LENS_X + 5.5), (-5.5, 5.5), (LENS_Z, _BOARD))


def light_holder() -> Shape:
    """A channel under the beam for a length of LED strip. Its lips keep glare from the lens."""
    low, (start, end) = TOP - RAIL - 5, _LIGHT
    channel = box(_POST, (start, end + 12), (low, TOP - RAIL))
    channel -= box((_POST[0] + 3, _POST[1] - 3), (start + 2, end + 12), (low, low + 2.5))
    middle = POST_X + RAIL / 2
    return channel - [rod((middle, y, low), (0, 0, 5), M5_CLEAR) for y in (start + 8, end + 5)]


def _boards() -> tuple[tuple[float, float], tuple[float, float]]:
    """The middles of the Pi and of the driver's board."""
    return (POST_X + RAIL / 2, TOP - 85), (POST_X + RAIL / 2, TOP - 160)


def pi_mount() -> Shape:
    (x, pi), (_, driver) = _boards()
    y, legs = (CASE, CASE + 3), (CASE + 3, CASE + 9)
    plate = slab((x - 38, x + 38), y, (driver - 42, pi + 58))
    plate -= [disc((x, z), y, M5_CLEAR) for z in (driver - 34, pi + 50)]
    for middle, apart, hole in (
        (pi, sizes.PI_HOLES, sizes.M25_TAP),
        (driver, sizes.DRIVER_BOARD_HOLES, sizes.M2_TAP),
    ):
        for at in four((x, middle), apart):
            plate = plate + disc(at, legs, 6) - disc(at, (y[0], legs[1]), hole)
    return opposite(plate)


def boards() -> list[Shape]:
    """The room that the Pi and the driver's board take up. The Pi's sockets face down."""
    (x, pi), (_, driver) = _boards()
    y = (CASE + 9, CASE + 11)
    return [
        opposite(slab((x - 28, x + 28), y, (pi - 49, pi + 36), 3)),
        opposite(slab((x - 35, x + 35), y, (driver - 25, driver + 25), 1)),
    ]


# The stand is drawn round the same camera holder, over a table that lies this far below the lens.
STAND_TABLE = TOP - 345
_STAND_POST = (-185.0, -165.0)


def stand_foot() -> Shape:
    (left, right), (back, front), fit = _POST, _STAND_POST, sizes.SLIDE_FIT
    plate = box((left - 60, right + 50), (back - 35, front + 55), (STAND_TABLE, STAND_TABLE + 5))
    socket = box((left - 4, right + 4), (back - 4, front + 4), (STAND_TABLE, STAND_TABLE + 55))
    holes = [box((left - fit, right + fit), (back - fit, front + fit), (STAND_TABLE + 5, TOP))]
    for z in (STAND_TABLE + 18, STAND_TABLE + 44):
        holes += [rod((left + RAIL / 2, back, z), (0, -5, 0), M5_CLEAR)]
    return plate + socket - holes


def stand_post() -> Shape:
    return box(_POST, _STAND_POST, (STAND_TABLE + 5, TOP - RAIL))


def stand_arm() -> Shape:
    return box(_POST, (_STAND_POST[0], 35), (TOP - RAIL, TOP))


def stand_gusset() -> Shape:
    return placed(gusset(), (_POST[1] + _GUSSET / 2, _STAND_POST[0], TOP), (0, 1, 0), (0, 0, -1))
