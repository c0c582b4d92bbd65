"""Asks the posture network how each die lies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import networks
from .faces import Face
from .networks import POSTURE_PX, POSTURE_WIDTHS
from .pyramid import Pyramid, steps_for


class Posture(NamedTuple):
    """How one die lies."""

    stacked: float
    """The log odds that it is on top of another."""
    lean: tuple[float, float]
    """Its normal as the camera sees it. The length is the sine of its tilt."""


FLAT = Posture(-10.0, (0.0, 0.0))


def postures(pyramid: Pyramid, faces: Sequence[Face]) -> list[Posture]:
    """Each die is seen squared up, so what shows beside its face is always in the same place."""
    if not faces:
        return []
    turns = [steps_for(1, face.angle) for face in faces]
    pixel, size = POSTURE_WIDTHS / POSTURE_PX, (POSTURE_PX, POSTURE_PX)
    crops = [
        pyramid.cut(face.spot.x, face.spot.y, turn * (face.spot.width * pixel), size)
        for face, turn in zip(faces, turns, strict=True)
    ]
    answer = networks.run("posture", networks.face_input(crops))
    stacked = answer[:, 0]
    # Two networks' errors partly cancel.
    leans = (np.einsum("nij,nj->ni", turns, answer[:, 1:]) * 2 + [face.lean for face in faces]) / 3
    return [Posture(p, (x, y)) for p, (x, y) in zip(stacked.tolist(), leans.tolist(), strict=True)]
