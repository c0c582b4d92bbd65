"""Pictures to dice."""

from .reading import Die, Picture, Reading

__all__ = ["Die", "Picture", "Reading"]
