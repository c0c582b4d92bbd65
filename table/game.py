"""Everything that happens to a roll without the tray moving."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..errors import BadInput
from ..ledger import Json, Origin, Piece, Roll, Throw, ThrowStatus, timestamp
from ..rules import Choose, declare, read_state
from .amending import Correction, correct, find_throw, typed_dice, undoable, undone
from .book import Book
from .checking import Habits, in_play
from .errors import NotFound, NotNow
from .scoring import ask_of, doubted_throw, recheck, settle, step_after, voided, with_throw
from .seating import Declaration, Seating

_LONGEST_LINE = 50
_WORDS = {
    "waiting": "is waiting for its dice",
    "throwing": "is being thrown",
    "checking": "has a doubt to settle first",
    "choosing": "is waiting for a choice",
    "done": "is finished",
    "void": "is void",
    "failed": "has failed",
}
_STANDING = ("waiting", "checking", "choosing", "done", "failed")


class Game:
    """Declares, corrects and finishes rolls. Any thread may call it.

    Where a method takes `seen`, that is the roll's revision as the caller last saw it. If the
    roll has changed since, the request is refused, so that two phones cannot both act on it.
    """

    def __init__(self, book: Book, seating: Seating, origin: Origin) -> None:
        self._book = book
        self._seating = seating
        self._origin: Origin = origin
        self.loaded_second_colour: str | None = None
        """Set where the table itself says which dice to load, as it does in the simulator."""

    def draft(self, declaration: Declaration) -> Roll:
        """The roll that this declaration would make now. Nothing is saved."""
        mechanic = declare(declaration.mechanic, declaration.options, player=declaration.player)
        name = mechanic.state_key
        piece = self._book.pieces.get(name or "")
        roll = Roll(
            at=timestamp(),
            origin=self._origin,
            mechanic=declaration.mechanic,
            options=mechanic.model_dump(mode="json", exclude_defaults=True),
            player=declaration.player,
            label=declaration.label,
            dice_set=self._seating.arrangement.dice_set,
            piece=name,
            piece_before=piece.value if piece else None,
        )
        return settle(roll)

    def declare(self, declaration: Declaration, request_key: str | None = None) -> Roll:
        """Put a new roll in line."""
        with self._book.lock:
            if len(self._book.line) >= _LONGEST_LINE:
                raise NotNow(f"{_LONGEST_LINE} rolls are in line. Throw or void some first.")
            roll = replace(self.draft(declaration), request_key=request_key)
            return self._book.commit(None, roll)

    def with_look(self, roll: Roll, throw: Throw) -> Roll:
        """The roll with a new look at the tray, which any doubted throw gives way to."""
        if doubted := doubted_throw(roll):
            status: ThrowStatus = "shaken" if throw.move in ("nod", "look") else "discarded"
            roll = with_throw(roll, replace(doubted, status=status))
        return settle(recheck(roll, throw, self.habits(roll, throw)))

    def habits(self, roll: Roll, throw: Throw) -> Habits:
        """What the table knows that bears on this throw."""
        colour = self._seating.second_colour(roll, throw) or self.loaded_second_colour
        return Habits(self._seating.arrangement.handful, colour)

    def type_faces(
        self,
        roll_id: int,
        faces: Sequence[int] | Mapping[str, Sequence[int]],
        seen: int | None = None,
    ) -> Roll:
        """Give a roll the dice that it asks for without the camera."""
        with self.holding(roll_id, seen, "waiting", "checking", "failed") as roll:
            ask = ask_of(roll)
            if ask is None:
                raise NotNow(f"Roll {roll.id} needs no more dice.")
            throw = Throw(
                id=self._book.ledger.next_throw_id(),
                at=timestamp(),
                origin="typed",
                move="typed",
                status="checking",
                dice=tuple(typed_dice(ask, faces)),
            )
            new = self.with_look(roll, throw)
            if new.throws[-1].doubt:
                raise BadInput(new.throws[-1].doubt)
            return self._book.commit(roll, undoable(roll, new, "typed faces"))

    def correct(self, roll_id: int, throw_id: int, place: int | None, fix: Correction) -> Roll:
        """Change one die, or with no `place` add one that the reader missed."""
        with self.holding(roll_id, None, *_STANDING) as roll:
            throw = find_throw(roll, throw_id)
            new = settle(correct(roll, throw, place, fix, self.habits(roll, throw)))
            if new.throws == roll.throws:
                return roll
            new = self._book.commit(roll, undoable(roll, new, "correction"))
            if fix.pool is not None:
                self._learn_pool_colour(new, find_throw(new, throw_id))
            return new

    def accept(self, roll_id: int, seen: int | None = None) -> Roll:
        """Take a person's word that the doubted throw is right as shown."""
        with self.holding(roll_id, seen, "checking") as roll:
            throw = doubted_throw(roll)
            assert throw is not None
            new = recheck(roll, throw, self.habits(roll, throw), vouched=True)
            if doubt := find_throw(new, throw.id).doubt:
                raise NotNow(doubt)
            return self._book.commit(roll, undoable(roll, settle(new), "acceptance"))

    def choose(self, roll_id: int, key: str, seen: int | None = None) -> Roll:
        """Answer the question that the roll is asking."""
        with self.holding(roll_id, seen, "choosing") as roll:
            step = step_after(roll, roll.throws)
            assert isinstance(step, Choose)
            keys = [choice.key for choice in step.choices]
            if key not in keys:
                raise BadInput(f"That choice is not on offer. Give one of: {', '.join(keys)}.")
            new = settle(replace(roll, choices=roll.choices | {step.question: key}))
            return self._book.commit(roll, undoable(roll, new, "choice"))

    def void(self, roll_id: int, seen: int | None = None) -> Roll:
        """Strike a roll out, and take back what it did to the table's state."""
        with self.holding(roll_id, seen, *_STANDING, "void") as roll:
            if roll.state == "void":
                return roll
            return self._book.commit(roll, undoable(roll, voided(roll), "void"))

    def undo(self, roll_id: int, seen: int | None = None) -> Roll:
        """Take back the roll's latest throw, choice, correction or voiding."""
        with self.holding(roll_id, seen, *_STANDING, "void") as roll:
            self._book.commit(roll, undone(roll))
            self._book.catch_up()
            return self._book.get(roll_id)

    def adjust(self, name: str, value: Json | None) -> None:
        """Set a piece of the table's state by hand. None starts it afresh, as a repair does."""
        with self._book.lock:
            if value is not None:
                value = read_state(name, value).model_dump(mode="json")
                self._book.ledger.pieces.put(Piece(name=name, value=value))
            elif name in self._book.pieces:
                self._book.ledger.pieces.remove(name)
            else:
                raise NotFound(f"The table keeps nothing under {name!r}.")
            self._book.catch_up()

    @contextmanager
    def holding(self, roll_id: int, seen: int | None, *states: str) -> Generator[Roll]:
        """The roll, kept from changing under the caller, if it is in one of these states."""
        with self._book.lock:
            roll = self._book.get(roll_id)
            if seen is not None and seen != roll.revision:
                raise NotNow(f"Roll {roll.id} has moved on. Look again before you change it.")
            if roll.state not in states:
                raise NotNow(f"Roll {roll.id} {_WORDS[roll.state]}.")
            yield roll

    def _learn_pool_colour(self, roll: Roll, throw: Throw) -> None:
        ask, dice = ask_of(roll, throw), in_play(throw)
        pairs = {(die.pool, die.colour) for die in dice}
        if ask and len(pairs) == len(dict(pairs)) == len({die.colour for die in dice}) == 2:
            self._seating.note_second_colour(roll, throw, dict(pairs)[ask.pools[-1].name])
