"""The table as its users hold it: one thread works the tray, and any thread may ask for things."""

import logging
import threading
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self, TypeVar

from ..errors import DicetowerError
from ..firmware import CameraFault, Rig
from ..ledger import Ledger, Origin, Roll
from ..rules import DICE_IN_A_THROW
from ..vision import load_calibration
from .book import Book, Luck
from .errors import NotNow
from .game import Game
from .seating import Declaration, Seating
from .set_up import SetUp
from .status import Status, Trouble
from .thrower import Thrower, Wanted
from .tray import Tray

News = Roll | Luck | Status

CALIBRATION_NAME = "calibration.json"
_TOWER_HANDFUL = 20  # more than this seldom all lie flat
_IDLE_TURN_S = 1 / 30
_RETRY_S = 1.0

_Part = TypeVar("_Part")
_log = logging.getLogger(__name__)


class Table:
    """Runs play on a rig. Given the error that kept a rig from opening, it plays typed faces.

    `with table:` runs its thread; without that, call `turn` yourself.
    """

    def __init__(self, ledger: Ledger, rig: Rig | DicetowerError) -> None:
        self.ledger = ledger
        self._rig = rig if isinstance(rig, Rig) else None
        self._tower = self._rig.tower if self._rig else None
        self._origin: Origin = self._rig.source if self._rig else "typed"
        self._listeners: list[Callable[[News], None]] = []
        self._told: Status | None = None
        self._trouble: Trouble | None = None
        self._borrower: tuple[str, Callable[[Tray], None]] | None = None
        self._bad_calibration: str | None = None
        self._wake = threading.Event()
        self._halted = threading.Event()
        self._thread = threading.Thread(target=self._run, name="table", daemon=True)

        real_tower = self._tower and self._origin == "camera"
        self.seating = Seating(ledger, _TOWER_HANDFUL if real_tower else DICE_IN_A_THROW)
        self._book = Book(ledger, self._tell)
        self.game = Game(self._book, self.seating, self._origin)
        self._tray: Tray | None = None
        self._thrower: Thrower | None = None
        self._set_up: SetUp | None = None
        if isinstance(rig, Rig):
            self._equip(rig)
        else:
            words = f"{rig} Then restart dicetower. Until then, faces can be typed."
            self._trouble = Trouble("hardware", words)
        self._fail_throws("The throw was cut short by a restart.")

    @property
    def tray(self) -> Tray:
        """For its latest frame and its calibration. To move it, use `borrow`."""
        return self._present(self._tray)

    @property
    def set_up(self) -> SetUp:
        """The steps of calibration."""
        return self._present(self._set_up)

    def get(self, roll_id: int) -> Roll:
        """One roll. Raises NotFound."""
        return self._book.get(roll_id)

    def roll(
        self, declaration: Declaration, *, throw: bool = False, request_key: str | None = None
    ) -> Roll:
        """Declare a roll, and with `throw`, throw it in its turn if the tray can."""
        with self.changing():
            if request_key and (earlier := self.ledger.rolls.requested_as(request_key)):
                return earlier
            self._refuse_if_borrowed()
            roll = self.game.declare(declaration, request_key)
            if throw and self._thrower and not self._thrower.hindrance(roll, "throw"):
                self._thrower.wish(roll, "throw")
            return roll

    def move(self, roll_id: int, move: Wanted, seen: int | None = None) -> Roll:
        """Ask for a throw, a nod or a fresh look on behalf of a roll."""
        with self.changing():
            if (roll := self.get(roll_id)).state == "throwing":
                return roll
            self._refuse_if_borrowed()
            states = ("checking",) if move == "nod" else ("waiting", "checking", "failed")
            with self.game.holding(roll_id, seen, *states) as roll:
                self._present(self._thrower).wish(roll, move)
            return self.get(roll_id)

    def stop(self) -> None:
        """Cut the motor now, in mid-turn too. It stays off until `reset`."""
        if self._tower:
            self._tower.stop()  # before any lock: nothing may delay it
        with self.changing():
            if self._thrower:
                self._thrower.forget_wishes()

    def reset(self) -> None:
        """Clear the tower's fault. Nothing moves until someone asks again."""
        if self._tower and self._tower.fault:
            self.stop()
            self._tower.reset()
        with self.changing():
            if self._thrower:
                self._thrower.notice = None

    def borrow(self, job: Callable[[Tray], None], purpose: str) -> None:
        """Run a job on the table's thread, with the tray to itself. Play is refused meanwhile."""
        with self.changing():
            self._present(self._tray)
            self._refuse_if_borrowed()
            if self._book.line:
                raise NotNow("A roll has the tray. Finish it or void it first.")
            self._borrower = (purpose, job)

    @contextmanager
    def changing(self) -> Generator[None]:
        """Hold the table still for a change to its `seating` or `game`, then tell the pages."""
        with self._book.lock:
            try:
                yield
            finally:
                self._announce()
                self._wake.set()

    def listen(self, listener: Callable[[News], None]) -> None:
        """Be told of every change, in order, once it is on disk. The listener must not block."""
        self._listeners.append(listener)

    def status(self) -> Status:
        """How things stand now."""
        with self._book.lock:
            tray, thrower, tower = self._tray, self._thrower, self._tower
            troubles = [Trouble("tower", str(fault))] if tower and (fault := tower.fault) else []
            troubles += [self._trouble] if self._trouble else []
            notices = [thrower.notice if thrower else None, *(tray.warnings if tray else ())]
            notices += [self._bad_calibration] if tray and not tray.calibration else []
            told = [None, *(trouble.message for trouble in troubles)]
            return Status(
                origin=self._origin,
                camera=tray is not None,
                can_throw=bool(tower or (self._rig and self._rig.next_photo)),
                tower=str(tower.state) if tower and not self._halted.is_set() else None,
                activity=tray.activity if tray else "idle",
                busy=self._borrower[0] if self._borrower else None,
                troubles=tuple(troubles),
                notices=tuple(str(notice) for notice in notices if notice not in told),
                line=tuple(self._book.line),
                will_throw=tuple(thrower.wishes) if thrower else (),
                arrangement=self.seating.arrangement,
                players=self.seating.players,
                pieces=tuple(self._book.pieces.values()),
            )

    def turn(self) -> bool:
        """Do the next thing: a borrower's job, a move, or one frame's watching. True if busy."""
        if not (self._tray and self._thrower):
            return False
        busy, trouble = False, None
        try:
            self._fail_throws(self._trouble.message if self._trouble else "The throw was lost.")
            if self._borrower:
                try:
                    self._borrower[1](self._tray)
                finally:
                    self._borrower = None
            else:
                busy = self._thrower.turn()
        except DicetowerError as error:
            trouble = Trouble("camera" if isinstance(error, CameraFault) else "program", str(error))
        except Exception as error:
            _log.exception("The table's thread met an error")
            trouble = Trouble("program", f"Something went wrong inside dicetower: {error!r}")
        with self._book.lock:
            if trouble:
                self._thrower.notice = trouble.message if trouble.part == "program" else None
            self._trouble = trouble
            self._announce()
        return busy

    def halt(self) -> None:
        """Cut the motor and wind down. Takes no lock, so a signal handler may call it."""
        self._halted.set()
        if self._tray:
            self._tray.halt()

    def close(self) -> None:
        """Halt, and wait for the table's threads."""
        self.halt()
        self._wake.set()
        if self._thread.is_alive():
            self._thread.join(timeout=5)
        self._book.close()
        if self._tray:
            self._tray.close()

    def __enter__(self) -> Self:
        if self._tray:
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _equip(self, rig: Rig) -> None:
        # A drawn tray or someone's photos must not overwrite the real camera's calibration.
        prefix = "" if rig.source == "camera" else f"{rig.source}-"
        path = self.ledger.folder / f"{prefix}{CALIBRATION_NAME}"
        calibration = None
        try:
            calibration = load_calibration(path) if path.exists() else None
        except DicetowerError as error:
            self._bad_calibration = str(error)
        self._tray = Tray(rig, self.ledger, calibration)
        self._tray.on_activity = self._announce
        self._thrower = Thrower(self._tray, self._book, self.game, self.seating)
        self._set_up = SetUp(self._tray, path)

    def _run(self) -> None:
        while not self._halted.is_set():
            began = time.monotonic()
            self._wake.clear()
            busy = self.turn() or self.tray.activity in ("moving", "restless")
            if self._trouble:
                self._halted.wait(_RETRY_S)
            elif not busy and not (self._thrower and self._thrower.pausing):
                # A real camera sets the pace. A simulated one that never waits would spin a core.
                self._wake.wait(_IDLE_TURN_S - 0.005 - (time.monotonic() - began))

    def _fail_throws(self, reason: str) -> None:
        """Between turns nothing is being thrown, so any roll that says so was cut short."""
        with self._book.lock:
            for roll in list(self._book.open.values()):
                if roll.state == "throwing":
                    self._book.commit(roll, replace(roll, state="failed", reason=reason))

    def _refuse_if_borrowed(self) -> None:
        if self._borrower:
            raise NotNow(f"The tray is busy with {self._borrower[0]}. Stop that first.")

    def _present(self, part: _Part | None) -> _Part:
        if part is None:
            raise NotNow(self._trouble.message if self._trouble else "There is no camera.")
        return part

    def _tell(self, news: News) -> None:
        for listener in self._listeners:
            listener(news)
        if isinstance(news, Roll):
            if self._thrower and news.state in ("done", "void"):
                self._thrower.notice = None  # play has moved on
            self._announce()

    def _announce(self) -> None:
        with self._book.lock:
            if (status := self.status()) != self._told:
                self._told = status
                self._tell(status)
