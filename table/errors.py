"""Why the table turns a request down."""

from ..errors import DicetowerError


class NotFound(DicetowerError):
    """There is no such roll, throw, die, player or piece."""


class NotNow(DicetowerError):
    """The request is sound, but does not fit how things stand."""
