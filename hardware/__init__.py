"""The tower itself: CAD, wiring and a physics check. See docs/hardware.md."""
