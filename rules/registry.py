"""Every mechanic, by name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ..errors import BadInput
from .advantage import Advantage
from .arkham import Arkham
from .armour import Armour
from .attack import Attack
from .contest import Contest
from .edge import Edge
from .formula import Formula
from .highest import Highest
from .horde import Horde
from .limits import NAME_LENGTH
from .mechanic import Mechanic, TableState
from .ouroboros import Ouroboros
from .precision import Precision
from .sixes import Sixes
from .skill import Skill
from .steps import Json
from .words import suggest

_ALL: tuple[type[Mechanic], ...] = (
    Sixes,
    Skill,
    Precision,
    Highest,
    Horde,
    Armour,
    Contest,
    Arkham,
    Advantage,
    Ouroboros,
    Edge,
    Formula,
    Attack,
)
MECHANICS: Mapping[str, type[Mechanic]] = MappingProxyType({kind.name: kind for kind in _ALL})


def _find(name: str) -> type[Mechanic]:
    if name not in MECHANICS:
        raise BadInput(f"There is no mechanic {name[:NAME_LENGTH]!r}. {suggest(name, MECHANICS)}")
    return MECHANICS[name]


def declare(name: str, options: Mapping[str, Any] | None = None, *, player: str = "") -> Mechanic:
    """A roll under the mechanic of that name. An option that is None takes its default.

    `player` says whose state it plays on, where each player has their own, as with armour.
    """
    kind = _find(name)
    given = {key: value for key, value in (options or {}).items() if value is not None}
    if player and kind.player_option:
        given.setdefault(kind.player_option, player)
    return kind(**given)


def read_state(key: str, state: Json) -> TableState:
    """Check a piece of the table's state, such as one that a person has adjusted."""
    model = _find(key.partition(":")[0]).state_model
    if model is None:
        raise BadInput(f"The table keeps nothing under {key[:NAME_LENGTH]!r}.")
    return model(**state)
