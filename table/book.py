"""The one way that a roll changes: onto the disk, then into the line, then out to the pages."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from ..errors import BadInput
from ..ledger import OPEN_STATES, Ledger, Piece, Roll
from ..rules import declare
from .errors import NotFound
from .line import line_after
from .pieces import follow_roll
from .scoring import live_throws, settle, thrown

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Luck:
    """How lucky a finished roll was. It follows the result, which does not wait for it."""

    roll: int
    revision: int
    chance: float


class Book:
    """The rolls in play, and the table's state. Hold `lock` from reading a roll to committing it.

    `tell` is called with the lock held, so that news keeps its order; it must not block.
    """

    def __init__(self, ledger: Ledger, tell: Callable[[Roll | Luck], None]) -> None:
        self.lock = threading.RLock()
        self.ledger = ledger
        self.open = {roll.id: roll for roll in ledger.rolls.unfinished()}
        line: list[int] = ledger.notes.get("line") or []
        self.line = [roll_id for roll_id in line if roll_id in self.open]
        self.pieces: dict[str, Piece] = ledger.pieces.all()
        self._tell = tell
        self._reckoner = ThreadPoolExecutor(1, "luck")
        for roll in ledger.rolls.history(limit=5):
            self._reckon_luck(roll)

    @property
    def holder(self) -> Roll | None:
        """The roll that has the tray."""
        with self.lock:
            return self.open[self.line[0]] if self.line else None

    def get(self, roll_id: int) -> Roll:
        """Any roll, open or not."""
        roll = self.open.get(roll_id) or self.ledger.rolls.get(roll_id)
        if roll is None:
            raise NotFound(f"There is no roll {roll_id}.")
        return roll

    def commit(self, old: Roll | None, new: Roll) -> Roll:
        """Save a roll with all that follows from it, in one transaction, and only then show it."""
        with self.lock:
            with self.ledger.writing():
                new = self.ledger.rolls.save(new)
                follow_roll(self.ledger, old, new)
                rolls = {**self.open, new.id: new}
                if new.state not in OPEN_STATES:
                    del rolls[new.id]
                joins = old is None or new.state == "waiting"
                line = line_after(self.line, rolls, new if joins else None)
                if line != self.line:
                    self.ledger.notes.put("line", line)
                pieces = self.ledger.pieces.all() if new.piece else self.pieces
            self.open, self.line = rolls, line
            moved, self.pieces = pieces != self.pieces, pieces
            self._tell(new)
            self._reckon_luck(new)
            if moved:
                self.catch_up()
            return new

    def join_line(self, roll: Roll) -> None:
        """Put a roll that had left the line back at its end."""
        with self.lock:
            if roll.state == "failed":
                roll = self.commit(roll, settle(roll))
                self.catch_up()
            if roll.id not in self.line:
                self._set_line(line_after(self.line, self.open, roll))

    def release_tray(self) -> None:
        """Take the tray from its holder, whose roll stays open."""
        with self.lock:
            self._set_line(self.line[1:])

    def catch_up(self) -> None:
        """Have each roll that has not begun play on its piece as that now stands."""
        with self.lock:
            self.pieces = self.ledger.pieces.all()
            for roll_id in list(self.open):
                roll = self.open.get(roll_id)
                if roll is None or roll.piece is None or roll.state == "throwing":
                    continue
                piece = self.pieces.get(roll.piece)
                value = piece.value if piece else None
                if value != roll.piece_before and not live_throws(roll):
                    moved_on = replace(roll, piece_before=value)
                    try:
                        moved_on = settle(moved_on)
                    except BadInput as refusal:
                        moved_on = replace(roll, state="failed", reason=str(refusal))
                    self.commit(roll, moved_on)

    def close(self) -> None:
        """Finish the sum in hand, and drop the rest."""
        self._reckoner.shutdown(cancel_futures=True)

    def _set_line(self, line: list[int]) -> None:
        self.ledger.notes.put("line", line)
        self.line = line

    def _reckon_luck(self, roll: Roll) -> None:
        if roll.state == "done" and roll.luck is None:
            self._reckoner.submit(self._add_luck, roll)

    def _add_luck(self, roll: Roll) -> None:
        try:
            mechanic = declare(roll.mechanic, roll.options)
            chance = mechanic.luck(thrown(roll.throws), roll.choices, roll.piece_before)
            if chance is not None and self.ledger.rolls.set_luck(roll, float(chance)):
                with self.lock:
                    self._tell(Luck(roll.id, roll.revision, float(chance)))
        except Exception:  # a future would swallow it
            _log.exception("Could not work out the luck of roll %d", roll.id)
