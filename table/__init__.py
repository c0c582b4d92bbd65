"""Runs play: whose roll it is, from declaration to result. The one owner of the tower."""

from .amending import Correction
from .book import Luck
from .errors import NotFound, NotNow
from .seating import Arrangement, Declaration
from .status import Status, Trouble
from .table import News, Table
from .tray import Activity, DiceRestless, Look, Tray, TrayNotClear

__all__ = [
    "Activity",
    "Arrangement",
    "Correction",
    "Declaration",
    "DiceRestless",
    "Look",
    "Luck",
    "News",
    "NotFound",
    "NotNow",
    "Status",
    "Table",
    "Tray",
    "TrayNotClear",
    "Trouble",
]
