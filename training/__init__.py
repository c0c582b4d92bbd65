"""Rebuilds the reader's networks. See docs/training.md."""
