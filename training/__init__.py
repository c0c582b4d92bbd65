"""Rebuilds the reader's two networks. See docs/training.md."""
