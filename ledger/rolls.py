"""Rolls to rows and back."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from .database import Database
from .records import OPEN_STATES, LoggedDie, Roll, Throw

_ROLL_COLUMNS = [field.name for field in fields(Roll) if field.name != "throws"]
_JSON_COLUMNS = ("options", "piece_before", "piece_after", "choices", "outcome", "shown", "undo")
_DIE_COLUMNS = [field.name for field in fields(LoggedDie)]

_SAVE_ROLL = f"""
    INSERT INTO rolls ({", ".join(_ROLL_COLUMNS)})
    VALUES ({", ".join(f":{name}" for name in _ROLL_COLUMNS)})
    ON CONFLICT (id) DO UPDATE
    SET {", ".join(f"{name} = :{name}" for name in _ROLL_COLUMNS if name != "id")}
"""
_SAVE_THROW = """
    INSERT INTO throws (id, roll, at, origin, move, status, doubt, photo_bytes, disputed, reading)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
    ON CONFLICT (id) DO UPDATE
    SET status = excluded.status, doubt = excluded.doubt, disputed = disputed OR excluded.disputed
"""
_SAVE_DIE = f"""
    INSERT INTO dice (throw, place, {", ".join(_DIE_COLUMNS)})
    VALUES (?, ?{", ?" * len(_DIE_COLUMNS)})
"""
_LARGEST_ID = 2**63 - 1


class Rolls:
    """Every roll ever declared. None is ever dropped."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, roll: Roll) -> Roll:
        """Write a new or changed roll whole, and answer with its id and revision set."""
        with self._database.writing() as db:
            last_id: int = db.execute("SELECT coalesce(max(id), 0) FROM rolls").fetchone()[0]
            roll = replace(roll, id=roll.id or last_id + 1, revision=self.revision() + 1)
            row = {name: getattr(roll, name) for name in _ROLL_COLUMNS}
            db.execute(_SAVE_ROLL, row | {name: _dump(row[name]) for name in _JSON_COLUMNS})
            stored = {throw.id: _standing(throw) for throw in _throws(db, [roll.id])[roll.id]}
            for throw in roll.throws:
                if stored.get(throw.id) != _standing(throw):
                    _save_throw(db, roll.id, throw)
        return roll

    def get(self, roll_id: int) -> Roll | None:
        """The roll with this id."""
        return self._first("id = ?", [roll_id]) if 0 < roll_id <= _LARGEST_ID else None

    def requested_as(self, request_key: str) -> Roll | None:
        """The roll that was declared under this idempotency key."""
        return self._first("request_key = ?", [request_key])

    def unfinished(self) -> list[Roll]:
        """The rolls still in play, oldest first."""
        return self._select(f"state IN {OPEN_STATES} ORDER BY id", [])

    def history(
        self,
        *,
        limit: int,
        before: int | None = None,
        player: str | None = None,
        mechanic: str | None = None,
        run: int | None = None,
    ) -> list[Roll]:
        """A page of rolls, newest first: those of play, or else those of one unattended run."""
        asked = {"id < ?": before, "player = ?": player, "mechanic = ?": mechanic}
        tests: dict[str, object] = {
            test: value for test, value in asked.items() if value is not None
        }
        # The plus keeps SQLite off the index of runs when a narrower one will do.
        tests["run IS ?" if player is None and mechanic is None else "+run IS ?"] = run
        where = " AND ".join(tests)
        return self._select(f"{where} ORDER BY id DESC LIMIT ?", [*tests.values(), limit])

    def changed_since(self, revision: int, *, limit: int) -> list[Roll]:
        """The rolls of play saved after this revision, each once, in the order of their changes."""
        where = "revision > ? AND +run IS NULL ORDER BY revision LIMIT ?"
        return self._select(where, [revision, limit])

    def followed_on_its_piece(self, roll: Roll) -> bool:
        """Whether a later roll has been finished on the same piece of the table's state."""
        with self._database.reading() as db:
            later = "SELECT 1 FROM rolls WHERE piece = ? AND id > ? AND state = 'done'"
            return db.execute(later, [roll.piece, roll.id]).fetchone() is not None

    def set_luck(self, roll: Roll, luck: float) -> bool:
        """Add the luck to a saved roll, unless it has changed since. Its revision stays."""
        with self._database.writing() as db:
            update = "UPDATE rolls SET luck = ? WHERE id = ? AND revision = ?"
            return db.execute(update, [luck, roll.id, roll.revision]).rowcount > 0

    def revision(self) -> int:
        """The revision of the latest change; 0 in an empty log."""
        with self._database.reading() as db:
            return db.execute("SELECT coalesce(max(revision), 0) FROM rolls").fetchone()[0]

    def _first(self, where: str, values: Sequence[object]) -> Roll | None:
        return next(iter(self._select(where, values)), None)

    def _select(self, where: str, values: Sequence[object]) -> list[Roll]:
        with self._database.reading() as db:
            rows = db.execute(f"SELECT * FROM rolls WHERE {where}", values).fetchall()
            throws = _throws(db, [row["id"] for row in rows])
        return [_roll(row, throws[row["id"]]) for row in rows]


def _dump(value: object) -> str | None:
    return None if value is None else json.dumps(value, separators=(",", ":"))


def _load(text: str | None) -> Any:  # noqa: ANN401
    return None if text is None else json.loads(text)


def _standing(throw: Throw) -> object:
    """The part of a throw that can change after it is logged."""
    return throw.status, throw.doubt, throw.dice


def _save_throw(db: sqlite3.Connection, roll_id: int, throw: Throw) -> None:
    # Dice leave while the throw's old row stands and return under its new one, so a trigger on
    # `dice` alone can keep running totals.
    db.execute("DELETE FROM dice WHERE throw = ?", [throw.id])
    disputed = throw.doubt is not None or any(
        die.doubt is not None or die.source == "corrected" for die in throw.dice
    )
    facts = [throw.id, roll_id, throw.at, throw.origin, throw.move, throw.status, throw.doubt]
    db.execute(_SAVE_THROW, [*facts, throw.photo_bytes, disputed, _dump(throw.reading)])
    db.executemany(
        _SAVE_DIE,
        [
            [throw.id, place, *(getattr(die, name) for name in _DIE_COLUMNS)]
            for place, die in enumerate(throw.dice)
        ],
    )


def _throws(db: sqlite3.Connection, roll_ids: Sequence[int]) -> dict[int, list[Throw]]:
    of_rolls = "FROM throws WHERE roll IN (SELECT value FROM json_each(?))"
    ids = [json.dumps(roll_ids)]
    dice: dict[int, list[LoggedDie]] = defaultdict(list)
    for row in db.execute(
        f"SELECT * FROM dice WHERE throw IN (SELECT id {of_rolls}) ORDER BY throw, place", ids
    ):
        dice[row["throw"]].append(LoggedDie(**{name: row[name] for name in _DIE_COLUMNS}))
    throws: dict[int, list[Throw]] = defaultdict(list)
    for row in db.execute(f"SELECT * {of_rolls} ORDER BY roll, id", ids):
        throws[row["roll"]].append(
            Throw(
                id=row["id"],
                at=row["at"],
                origin=row["origin"],
                move=row["move"],
                status=row["status"],
                dice=tuple(dice[row["id"]]),
                doubt=row["doubt"],
                reading=_load(row["reading"]),
                photo_bytes=row["photo_bytes"],
            )
        )
    return throws


def _roll(row: sqlite3.Row, throws: Sequence[Throw]) -> Roll:
    values = {name: row[name] for name in _ROLL_COLUMNS}
    values |= {name: _load(row[name]) for name in _JSON_COLUMNS}
    values["undo"] = tuple(values["undo"])
    return Roll(**values, throws=tuple(throws))
