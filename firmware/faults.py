"""What can go wrong with the hardware."""

from ..errors import DicetowerError


class HardwareMissing(DicetowerError):
    """A part, or the library that drives it, could not be opened."""


class CameraFault(DicetowerError):
    """The camera gave no usable frame by its deadline."""


class TowerBusy(DicetowerError):
    """A move was asked for during another."""


class TowerFault(DicetowerError):
    """Why the tower will not move until it is reset."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind
        """One word for programs, such as `jam`, `no_home`, `stopped`, `hang` or `error`."""
