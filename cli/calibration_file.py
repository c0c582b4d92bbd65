"""Where the calibration is kept, for the commands that read or write it."""

from pathlib import Path

from ..errors import BadInput
from ..vision import Calibration, load_calibration
from .options import data_dir


def calibration_path(data: Path | None) -> Path:
    """The file in the data folder."""
    return data_dir(data) / "calibration.json"


def stored_calibration(data: Path | None) -> Calibration | None:
    """The data folder's calibration, if it has one."""
    path = calibration_path(data)
    return load_calibration(path) if path.exists() else None


def write_picture(path: Path, jpeg: bytes) -> None:
    """Save a marked photo, making its folder if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(jpeg)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from error
