"""Brings the tray and the game together: asked-for moves, hand throws and the roll button."""

from dataclasses import dataclass, replace
from math import dist
from typing import Literal

from ..errors import DicetowerError
from ..firmware import CameraFault, DiceAsked
from ..ledger import LedgerError, Roll, Throw
from ..rules import Throw as Ask
from .amending import undoable
from .book import Book
from .checking import in_play, shortfall
from .errors import NotNow
from .game import Game
from .scoring import ask_of, doubted_throw, settle
from .seating import Seating
from .tray import Look, Tray, TrayNotClear

Wanted = Literal["throw", "nod", "look"]

_SHOW_S = 2.0  # a result stays up this long before the next in line is thrown
_UNCOUNTED_DICE = 6  # what the simulator's player picks up when a roll names no count
_SECOND_COLOUR = "red"
_UNMOVED = (
    "The tower turned, but no die moved, so that was no throw. Check that the belt drives the tray"
    " and that the camera's picture is live, then press Reset."
)


@dataclass(frozen=True, slots=True)
class _Wish:
    move: Wanted
    queued: bool
    """Made while another roll had the tray, so its dice may not be in there yet."""


class Thrower:
    """`wish` and `forget_wishes` suit any thread; `turn` belongs to the table's own."""

    def __init__(self, tray: Tray, book: Book, game: Game, seating: Seating) -> None:
        self.wishes: dict[int, _Wish] = {}
        self.notice: str | None = None
        """Why the last thing asked of the tray was not done."""
        self._tray = tray
        self._book = book
        self._game = game
        self._seating = seating
        self._shown_at = -_SHOW_S
        if tray.rig.load:
            game.loaded_second_colour = _SECOND_COLOUR

    @property
    def pausing(self) -> bool:
        """Whether a throw is due, and only waits for the last result to be seen."""
        return any(roll_id in self.wishes for roll_id in self._book.line[:1])

    def hindrance(self, roll: Roll, move: Wanted) -> str | None:
        """Why the tray cannot do this for the roll, if it cannot."""
        rig, ask = self._tray.rig, ask_of(roll)
        if ask is None:
            return f"Roll {roll.id} needs no more dice."
        if any(pool.sides != 6 for pool in ask.pools):
            return "The camera reads only d6. Throw these yourself, and type their faces."
        if move != "look" and not (rig.tower or (move == "throw" and rig.next_photo)):
            return "There is no motor here. Throw the dice into the tray by hand."
        if move != "throw" and self._book.line[:1] not in ([], [roll.id]):
            return "Another roll has the tray."
        if move != "throw" and roll.state == "checking" and not self._book.line:
            return "Those dice have left the tray. Fix them on the photo, or throw again."
        return str(rig.tower.fault) if rig.tower and rig.tower.fault else None

    def wish(self, roll: Roll, move: Wanted) -> None:
        """Make the move when the roll's turn comes. Asking twice is asking once."""
        if hindrance := self.hindrance(roll, move):
            raise NotNow(hindrance)
        self._book.join_line(roll)
        self.wishes.setdefault(roll.id, _Wish(move, queued=self._book.line[:1] != [roll.id]))
        self.notice = None

    def forget_wishes(self) -> None:
        """So that nothing starts by itself after a stop or a fault."""
        self.wishes.clear()

    def turn(self) -> bool:
        """Make the next move that is due, or else watch one frame. True if the tray was used."""
        tower = self._tray.rig.tower
        with self._book.lock:
            if tower and tower.take_press() and not tower.fault:
                self._press()
            if tower and tower.fault:
                self.forget_wishes()
            due = self._due()
        if due:
            self._perform(*due)
        elif (look := self._tray.watch()) and self._seating.arrangement.hand_throws:
            self._hand_throw(look)
        return due is not None

    def _press(self) -> None:
        try:
            selected = self._seating.arrangement.selected
            self.wish(self._holder() or self._game.declare(selected), "throw")
        except DicetowerError as refusal:
            self.notice = str(refusal)

    def _holder(self) -> Roll | None:
        """The first in line that has a use for dice."""
        while (holder := self._book.holder) and holder.state == "choosing":
            self._book.release_tray()
        return holder

    def _due(self) -> tuple[Roll, _Wish] | None:
        for roll_id in self.wishes.keys() - self._book.line:
            del self.wishes[roll_id]
        holder = self._book.holder
        if holder is None or (wish := self.wishes.get(holder.id)) is None:
            return None
        if wish.queued and self._tray.rig.clock.now() < self._shown_at + _SHOW_S:
            return None
        del self.wishes[holder.id]
        if holder.state == "choosing" or self.hindrance(holder, wish.move):
            return None
        return self._book.commit(holder, replace(holder, state="throwing", reason=None)), wish

    def _perform(self, roll: Roll, wish: _Wish) -> None:
        before = settle(roll)
        try:
            if wish.move == "throw":
                roll = self._throw(roll, queued=wish.queued)
            else:
                roll = self._with(
                    roll, self._tray.nod() if wish.move == "nod" else self._tray.look()
                )
            roll = undoable(before, roll, wish.move)
        except LedgerError:
            raise
        except DicetowerError as error:
            self.notice = str(error)
            if isinstance(error, TrayNotClear) or wish.move != "throw":
                roll = replace(before, reason=before.reason or str(error))
            else:
                roll = replace(before, state="failed", reason=str(error))
            if isinstance(error, CameraFault):
                self.forget_wishes()
        self._book.commit(before, roll)
        self._shown_at = self._tray.rig.clock.now()

    def _throw(self, roll: Roll, *, queued: bool) -> Roll:
        tray, ask = self._tray, ask_of(roll)
        assert ask is not None
        self._make_ready(ask, queued=queued)
        look = tray.throw()
        if tray.rig.tower and look.unchanged and look.reading.dice:
            tray.rig.tower.trip("unchanged", _UNMOVED)
            raise NotNow(_UNMOVED)
        roll = self._with(roll, look)
        throw = doubted_throw(roll)
        if not (tray.rig.tower and throw and throw.dice and self._lies_badly(roll, throw, ask)):
            return roll
        # The doubted throw goes in the log, but no result is shown until the nod has had its try.
        self._book.commit(roll, replace(roll, state="throwing", reason=None))
        try:
            look = tray.nod()
        except DicetowerError as error:
            self.notice = str(error)
            return roll
        return self._with(roll, look)

    def _lies_badly(self, roll: Roll, throw: Throw, ask: Ask) -> bool:
        missing = shortfall(throw, ask, self._game.habits(roll, throw)) > 0
        return missing or any(die.doubt for die in in_play(throw))

    def _make_ready(self, ask: Ask, *, queued: bool) -> None:
        """Load the simulator. At a real table, never start unasked on someone else's dice."""
        rig, handful = self._tray.rig, self._seating.arrangement.handful
        first, *rest = ask.pools
        if rig.load and (rest or first.count is not None or not self._holds(ask)):
            counts = [
                min(pool.most, _UNCOUNTED_DICE) if pool.count is None else min(pool.count, handful)
                for pool in ask.pools
            ]
            loads = [DiceAsked(counts[0], first.colour, first.size)]
            for count, pool in zip(counts[1:], rest, strict=True):
                colour = pool.colour or (None if pool.size else _SECOND_COLOUR)
                loads.append(DiceAsked(count, colour, pool.size))
            rig.load(loads)
        elif queued and not rig.load and rig.tower and not self._holds(ask):
            raise TrayNotClear("It is your turn. Put your dice in the tray, then press Throw.")

    def _holds(self, ask: Ask) -> bool:
        found = len(self._tray.look().reading.dice)
        if ask.count is None:
            return 0 < found <= sum(pool.count or pool.most for pool in ask.pools)
        return found == min(ask.count, self._seating.arrangement.handful)

    def _with(self, roll: Roll, look: Look) -> Roll:
        throw = self._tray.log(look)
        if look.move == "look" and (earlier := doubted_throw(roll)):
            throw = _keep_aside(throw, earlier)
        return self._game.with_look(roll, throw)

    def _hand_throw(self, look: Look) -> None:
        with self._book.lock:
            holder = self._holder()
            try:
                roll = holder or self._game.draft(self._seating.arrangement.selected)
            except DicetowerError as refusal:
                self.notice = f"That throw was not scored. {refusal}"
                return
            ask = ask_of(roll)
            if ask is None or any(pool.sides != 6 for pool in ask.pools):
                self.notice = "That throw was not scored, as the roll is not asking for d6."
                return
            self.notice = None
            self.wishes.pop(roll.id, None)
            self._book.commit(holder, undoable(roll, self._with(roll, look), "throw"))
            self._shown_at = self._tray.rig.clock.now()


def _keep_aside(throw: Throw, earlier: Throw) -> Throw:
    """A second look leaves out what the first left out, where it still lies."""
    aside = [die for die in earlier.dice if die.aside and die.x and die.y]
    dice = list(throw.dice)
    for place, die in enumerate(dice):
        for old in aside:
            if dist((die.x or 0, die.y or 0), (old.x or 0, old.y or 0)) < (die.width or 0) / 3:
                dice[place] = replace(die, aside=old.aside)
    return replace(throw, dice=tuple(dice))
