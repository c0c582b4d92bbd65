"""Draws dice: a small ray tracer that serves both the simulator and the reader's training."""

from .layout import LooseDie, LyingDie, lay_flat, scatter
from .tray import COLOURS, draw_tray, pixel_of, tray_outline, width_of

__all__ = [
    "COLOURS",
    "LooseDie",
    "LyingDie",
    "draw_tray",
    "lay_flat",
    "pixel_of",
    "scatter",
    "tray_outline",
    "width_of",
]
