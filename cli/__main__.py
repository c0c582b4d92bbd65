"""Lets `python -m dicetower.cli` stand in for the `dicetower` script."""

from . import main

main()
