"""Every mechanic, by name."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ..errors import BadInput
from .edge import Edge
from .limits import NAME_LENGTH
from .mechanic import Mechanic, TableState
from .sixes import Sixes
from .steps import Json
from .words import suggest

_ALL: tuple[type[Mechanic], ...] = (
    Sixes,
    Edge,
)
MECHANICS: Mapping[str, type[Mechanic]] = MappingProxyType({kind.name: kind for kind in _ALL})


def _find(name: str) -> type[Mechanic]:
    if name not in MECHANICS:
        raise BadInput(f"There is no mechanic {name[:NAME_LENGTH]!r}. {suggest(name, MECHANICS)}")
    return MECHANICS[name]


def declare(name: str, options: Mapping[str, Any] | None = None) -> Mechanic:
    """A roll under the mechanic of that name. An option that is None takes its default."""
    return _find(name)(
        **{key: value for key, value in (options or {}).items() if value is not None}
    )


def read_state(key: str, state: Json) -> TableState:
    """Check a piece of the table's state, such as one that a person has adjusted."""
    model = _find(key.partition(":")[0]).state_model
    if model is None:
        raise BadInput(f"The table keeps nothing under {key[:NAME_LENGTH]!r}.")
    return model(**state)
