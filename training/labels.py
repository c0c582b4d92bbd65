"""What is known about each die in a training picture, as one row of numbers."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from dicetower.simulator.scene.view import Floats
from dicetower.vision import Picture

NOT_A_DIE = 0
SYMBOL = 7
UNKNOWN = np.nan
"""Stands for anything that the networks should not be marked on."""


class Column(IntEnum):
    X = 0
    Y = 1
    WIDTH = 2
    KIND = 3
    """NOT_A_DIE, a face from 1 to 6, or SYMBOL."""
    ANGLE = 4
    """Of the face's edges, in radians."""
    LEAN_X = 5
    """The face's normal, as seen along the line of sight."""
    LEAN_Y = 6
    STACKED = 7
    COVERED = 8
    BLURRED = 9
    HIDDEN = 10
    """1 where so little shows that neither finding it nor missing it is wrong."""


@dataclass
class Example:
    picture: Picture
    labels: Floats
    """A row for each die, and for each place known to hold none."""


def row(**known: float) -> Floats:
    values = np.full(len(Column), UNKNOWN, np.float32)
    for name, value in {"hidden": 0, **known}.items():
        values[Column[name.upper()]] = value
    return values


def on_dice(labels: Floats) -> np.ndarray:
    """Which rows are dice, and not clutter."""
    return labels[:, Column.KIND] != NOT_A_DIE


def is_clear(labels: Floats, x: float, y: float, width: float) -> bool:
    """Whether no die's top face is at about this place and size."""
    dice = labels[on_dice(labels)]
    near = np.hypot(dice[:, Column.X] - x, dice[:, Column.Y] - y) < 0.5 * dice[:, Column.WIDTH]
    return not (near & (abs(np.log(dice[:, Column.WIDTH] / width)) < 0.75)).any()
