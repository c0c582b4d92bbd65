"""Motor, sensors, light and cameras. It moves and senses, and decides nothing."""

from .camera import Camera, Frame
from .clock import Clock, FakeClock, RealClock, wait_until
from .faults import CameraFault, HardwareMissing, TowerBusy, TowerFault
from .rig import DiceAsked, Rig
from .settings import Settings
from .tower import Tower, TowerState

__all__ = [
    "Camera",
    "CameraFault",
    "Clock",
    "DiceAsked",
    "FakeClock",
    "Frame",
    "HardwareMissing",
    "RealClock",
    "Rig",
    "Settings",
    "Tower",
    "TowerBusy",
    "TowerFault",
    "TowerState",
    "wait_until",
]
