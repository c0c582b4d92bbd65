"""The log: every roll, each throw's photo and raw reading, and where each face came from."""

from .database import LedgerError
from .ledger import LOG_NAME, PHOTO_CAP_MB, Ledger
from .records import (
    OPEN_STATES,
    Json,
    LoggedDie,
    Move,
    Origin,
    Piece,
    Player,
    Roll,
    RollState,
    SavedRoll,
    Source,
    Throw,
    ThrowStatus,
    timestamp,
)

__all__ = [
    "LOG_NAME",
    "OPEN_STATES",
    "PHOTO_CAP_MB",
    "Json",
    "Ledger",
    "LedgerError",
    "LoggedDie",
    "Move",
    "Origin",
    "Piece",
    "Player",
    "Roll",
    "RollState",
    "SavedRoll",
    "Source",
    "Throw",
    "ThrowStatus",
    "timestamp",
]
