"""Faces to outcomes, and exact odds. Pure: no I/O, clock or randomness of its own.

>>> Sixes().score([6, 6, 2])["successes"]
2
>>> declare("edge", {"check_dice": 3, "edge_dice": 2}).odds()["successes"][0]
Fraction(50, 243)
"""

from .edge import Edge
from .limits import DICE_IN_A_ROLL, DICE_IN_A_THROW
from .mechanic import Mechanic, TableState
from .odds import Odds
from .registry import MECHANICS, declare, read_state
from .sixes import Sixes
from .steps import Choice, Choose, Mark, Outcome, Pool, Step, Throw, Thrown

__all__ = [
    "DICE_IN_A_ROLL",
    "DICE_IN_A_THROW",
    "MECHANICS",
    "Choice",
    "Choose",
    "Edge",
    "Mark",
    "Mechanic",
    "Odds",
    "Outcome",
    "Pool",
    "Sixes",
    "Step",
    "TableState",
    "Throw",
    "Thrown",
    "declare",
    "read_state",
]
