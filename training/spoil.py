"""What lamps, lenses, sensors and JPEG do to a picture."""

import cv2
import numpy as np
from numpy.random import Generator

from dicetower.vision import Picture

from .textures import between

_LEVELS = np.arange(256, dtype=np.float32)[:, None] / 255
_NOISE = np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)
_NOISE[256:] = cv2.GaussianBlur(_NOISE[256:], (0, 0), 0.7) * 1.2 + _NOISE[256:, :, :1] * 0.6


def spoil(rng: Generator, picture: Picture, die_px: float) -> Picture:
    mix, blur, grade, dim, haze, grain, jpeg = rng.random(7)
    if mix < 0.15:
        picture = np.ascontiguousarray(picture[..., rng.permutation(3)])
    elif mix < 0.3:
        grey = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        keep = max(0.0, rng.uniform(-0.6, 1.6))
        picture = cv2.addWeighted(picture, keep, grey, 1 - keep, 0)
    if blur < 0.35:
        picture = cv2.GaussianBlur(picture, (0, 0), max(0.3, die_px * rng.uniform(0.012, 0.048)))
    elif blur < 0.55:
        sharpen = rng.uniform(0.3, 1.5)
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.7, 2))
        picture = cv2.addWeighted(picture, 1 + sharpen, soft, -sharpen, 0)
    gain = between(rng, 0.2, 0.8) if dim < 0.15 else between(rng, 0.8, 1.5)
    if grade < 0.8:
        tint = np.exp(rng.normal(0, 0.06 if grade < 0.6 else 0.22, 3))
        floor = rng.uniform(-0.12, 0.3) * (haze < 0.3)
        curve = (floor + (1 - floor) * _LEVELS ** between(rng, 0.65, 1.5)) * gain * tint
        picture = cv2.LUT(picture, (curve * 255).clip(0, 255).astype(np.uint8)[None])
    if grain < 0.6:
        top, left = (int(rng.integers(512 - length)) for length in picture.shape[:2])
        noise = _NOISE[top : top + picture.shape[0], left : left + picture.shape[1]]
        strength = between(rng, 1, 8) * min(1, gain**0.7)
        picture = cv2.addWeighted(picture, 1, noise, strength, 0, dtype=cv2.CV_8U)
    if jpeg < 0.25:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))]
        picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_COLOR)
    return picture
