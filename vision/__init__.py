"""Pictures to dice."""

from .calibrating import calibrate, teach_colours
from .calibration import Calibration, load_calibration, save_calibration
from .drawing import annotate
from .files import BadPhoto, decode_photo, encode_jpeg, load_photo
from .palette import TaughtColour
from .pools import Pools, sort_pools
from .reader import read_dice
from .reading import Die, Picture, Reading
from .scenery import find_tray

__all__ = [
    "BadPhoto",
    "Calibration",
    "Die",
    "Picture",
    "Pools",
    "Reading",
    "TaughtColour",
    "annotate",
    "calibrate",
    "decode_photo",
    "encode_jpeg",
    "find_tray",
    "load_calibration",
    "load_photo",
    "read_dice",
    "save_calibration",
    "sort_pools",
    "teach_colours",
]
