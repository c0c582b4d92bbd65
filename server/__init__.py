"""HTTP routes, the event stream and the pages. No game logic."""

from .app import create_app
from .joining import join_address, table_key
from .running import Server, listen

__all__ = ["Server", "create_app", "join_address", "listen", "table_key"]
