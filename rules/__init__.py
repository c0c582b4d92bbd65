"""Faces to outcomes, and exact odds. Pure: no I/O, clock or randomness of its own.

>>> Sixes().resolve([6, 6, 2])["successes"]
2
>>> declare("edge", {"check_dice": 3, "edge_dice": 2}).odds()["successes"][0]
Fraction(50, 243)
"""

from .advantage import Advantage
from .arkham import Arkham
from .armour import Armour
from .attack import Attack
from .contest import Contest
from .edge import Edge
from .formula import Formula
from .highest import Highest
from .horde import Horde
from .limits import DICE_IN_A_ROLL, DICE_IN_A_THROW
from .mechanic import Mechanic, TableState
from .odds import Odds
from .ouroboros import Ouroboros
from .precision import Precision
from .registry import MECHANICS, declare, read_state
from .sixes import Sixes
from .skill import Skill
from .steps import Choice, Choose, Mark, Outcome, Pool, Step, Throw, Thrown
from .study import Study
from .words import percent

__all__ = [
    "DICE_IN_A_ROLL",
    "DICE_IN_A_THROW",
    "MECHANICS",
    "Advantage",
    "Arkham",
    "Armour",
    "Attack",
    "Choice",
    "Choose",
    "Contest",
    "Edge",
    "Formula",
    "Highest",
    "Horde",
    "Mark",
    "Mechanic",
    "Odds",
    "Ouroboros",
    "Outcome",
    "Pool",
    "Precision",
    "Sixes",
    "Skill",
    "Step",
    "Study",
    "TableState",
    "Throw",
    "Thrown",
    "declare",
    "percent",
    "read_state",
]
