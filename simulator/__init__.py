"""A whole pretend tower, seeded: mock pins move it, and it draws what the camera would see."""

from .faults import Faults
from .simulator import Simulator

__all__ = ["Faults", "Simulator"]
