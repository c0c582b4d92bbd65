"""The parts, in build123d. Every solid is drawn where it sits with the tray level."""
