"""Who is at the table, and how they have set it up. All of it survives a restart."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..errors import BadInput
from ..ledger import Json, Ledger, Player, Roll, Throw
from ..rules import declare
from .checking import in_play
from .errors import NotFound

_MOST_PLAYERS = 50
_MOST_SAVED_ROLLS = 50
_COLOUR_PAIRS = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Declaration:
    """A roll as someone asks for it."""

    mechanic: str = "sixes"
    options: Json = field(default_factory=dict[str, Any])
    player: str = ""
    label: str = ""

    def checked(self) -> "Declaration":
        """The same, with its options as the mechanic takes them. Raises BadInput."""
        mechanic = declare(self.mechanic, self.options)
        return replace(self, options=mechanic.model_dump(mode="json", exclude_defaults=True))


@dataclass(frozen=True, slots=True, kw_only=True)
class Arrangement:
    """The table's own settings."""

    selected: Declaration = field(default_factory=Declaration)
    """The roll that a hand throw or the tower's button makes when nobody is in line."""
    hand_throws: bool = True
    dice_set: str = ""
    """Names the dice in use, so that their fairness is judged apart from other sets'."""
    handful: int
    """The most dice that go in the tray at once."""


class Seating:
    """Players, saved rolls and settings. The caller holds the book's lock."""

    def __init__(self, ledger: Ledger, handful: int) -> None:
        self._ledger = ledger
        self.players = tuple(ledger.players.all())
        kept: Json = {"handful": handful, **(ledger.notes.get("arrangement") or {})}
        selected = Declaration(**kept.pop("selected", {}))
        self.arrangement = Arrangement(**kept, selected=selected)
        self._pool_colours: dict[str, str] = ledger.notes.get("pool colours") or {}

    def arrange(self, changes: Json) -> None:
        """Change some settings. Only those are kept, so the others go on following the rig."""
        if "selected" in changes:
            changes = changes | {"selected": changes["selected"].checked()}
        arrangement = replace(self.arrangement, **changes)
        kept: Json = self._ledger.notes.get("arrangement") or {}
        plain = asdict(arrangement)
        self._ledger.notes.put("arrangement", kept | {name: plain[name] for name in changes})
        self.arrangement = arrangement

    def seat(self, name: str) -> Player:
        """The player of this name, added if new."""
        if all(player.name != name for player in self.players):
            if len(self.players) >= _MOST_PLAYERS:
                raise BadInput(f"The table seats {_MOST_PLAYERS}. Remove a player first.")
            self._ledger.players.add(name)
            self._reload()
        return next(player for player in self.players if player.name == name)

    def unseat(self, player_id: int) -> None:
        """Remove a player and their saved rolls."""
        player = self._player(player_id)
        self._ledger.players.remove(player.id)
        self._reload()
        if self.arrangement.selected.player == player.name:
            self.arrange({"selected": replace(self.arrangement.selected, player="")})

    def save_roll(self, player_id: int, roll: Declaration) -> Player:
        """Keep a roll under its label, for one tap later."""
        roll = roll.checked()
        if not roll.label:
            raise BadInput("Give the saved roll a label, such as Longbow.")
        others = [saved for saved in self._player(player_id).saved if saved.label != roll.label]
        if len(others) >= _MOST_SAVED_ROLLS:
            raise BadInput(f"A player keeps {_MOST_SAVED_ROLLS} rolls at most. Remove one first.")
        self._ledger.players.save_roll(player_id, roll.label, roll.mechanic, roll.options)
        self._reload()
        return self._player(player_id)

    def forget_roll(self, player_id: int, saved_id: int) -> None:
        """Drop a saved roll."""
        if all(saved.id != saved_id for saved in self._player(player_id).saved):
            raise NotFound(f"That player has no saved roll {saved_id}.")
        self._ledger.players.forget_roll(player_id, saved_id)
        self._reload()

    def second_colour(self, roll: Roll, throw: Throw) -> str | None:
        """Which of this throw's colours its player last said was the second pool."""
        return self._pool_colours.get(_pair(roll, throw))

    def note_second_colour(self, roll: Roll, throw: Throw, colour: str) -> None:
        """Remember a player's answer, so that they are not asked on every throw."""
        known = [*self._pool_colours.items(), (_pair(roll, throw), colour)]
        self._pool_colours = dict(known[-_COLOUR_PAIRS:])
        self._ledger.notes.put("pool colours", self._pool_colours)

    def _player(self, player_id: int) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise NotFound(f"There is no player {player_id}.")

    def _reload(self) -> None:
        self.players = tuple(self._ledger.players.all())


def _pair(roll: Roll, throw: Throw) -> str:
    return "\n".join([roll.player, *sorted({die.colour for die in in_play(throw)})])
