"""The root of every error that dicetower raises on purpose."""

__all__ = ["BadInput", "DicetowerError"]


class DicetowerError(Exception):
    """A failure whose message is written for the user: the cause, then the fix."""


class BadInput(DicetowerError, ValueError):
    """An argument, file or request that cannot be used as given."""
