"""Options that several commands share. Light to import."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from ..errors import BadInput

Data = Annotated[
    Path | None,
    typer.Option(
        "--data",
        metavar="DIR",
        envvar="DICETOWER_DATA",
        help="The folder for the log, photos, calibration and settings.",
        show_default="your user data folder",
    ),
]


def data_dir(given: Path | None = None) -> Path:
    """The data folder, which need not exist yet. Absolute, since lgpio can change directory."""
    folder = (given or platformdirs.user_data_path("dicetower")).expanduser().absolute()
    if folder.is_file():
        raise BadInput(f"{folder} is a file. Give --data a folder.")
    return folder
