"""Random colours and surfaces: felt, wood, marble, cloth, mesh and worse."""

import colorsys

import cv2
import numpy as np
from numpy.random import Generator

from dicetower.simulator.scene.view import Floats


def between(rng: Generator, low: float, high: float) -> float:
    """A size for which doubling is as likely as halving."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue: float, saturation: float, value: float) -> Floats:
    return np.array(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1], np.float32)


def any_colour(rng: Generator) -> Floats:
    kind = rng.random()
    if kind < 0.2:
        return hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.7, 1))
    if kind < 0.37:
        return hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.02, 0.2))
    if kind < 0.5:
        return hsv(rng.random(), rng.uniform(0, 0.15), rng.uniform(0.2, 0.7))
    if kind < 0.67:
        return hsv(rng.uniform(0.03, 0.12), rng.uniform(0.25, 0.8), rng.uniform(0.3, 0.9))
    return hsv(rng.random(), rng.uniform(0.3, 1), rng.uniform(0.2, 1))


def noise(rng: Generator, shape: tuple[int, int], cell: float, stretch: float = 1.0) -> Floats:
    """Smooth noise with a spread of about 1, whose blobs are `cell` pixels tall."""
    rows, columns = int(shape[0] / cell) + 2, int(shape[1] / cell / stretch) + 2
    coarse = rng.standard_normal((rows, columns), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def clouds(rng: Generator, shape: tuple[int, int], cell: float, stretch: float = 1.0) -> Floats:
    return sum(noise(rng, shape, max(1, cell / 2.5**n), stretch) * 0.55**n for n in range(3)) * 0.8


def slope(rng: Generator, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    """Each pixel's distance along a random direction, and across it."""
    angle = rng.uniform(0, np.pi) if rng.random() < 0.7 else rng.normal(0, 0.03)
    y, x = (np.arange(n, dtype=np.float32) - n * rng.random() for n in shape)
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    return x * cos + y[:, None] * sin, y[:, None] * cos - x * sin


def blend(first: Floats, second: Floats, share: Floats) -> Floats:
    share = share.clip(0, 1).astype(np.float32)
    return cv2.merge([float(a) + share * float(b - a) for a, b in zip(first, second, strict=True)])


def surface(rng: Generator, shape: tuple[int, int], die_px: float) -> Floats:
    """Something that dice could be thrown on, patterned at about their scale."""
    base = any_colour(rng)
    other = base * np.float32(rng.uniform(0.45, 0.9)) if rng.random() < 0.7 else any_colour(rng)
    kind = rng.choice(7, p=[0.3, 0.2, 0.12, 0.12, 0.1, 0.08, 0.08])
    if kind == 0:  # paper or felt
        share = 0.2 + rng.uniform(0, 0.15) * clouds(rng, shape, between(rng, 2, 150))
    elif kind == 1:  # wood
        along, across = slope(rng, shape)
        grain = clouds(rng, (256, 256), between(rng, 2, 20), between(rng, 5, 40))
        across = across + noise(rng, shape, 150) * rng.uniform(0, 10)
        share = 0.5 + 0.3 * cv2.remap(grain, along, across, 1, borderMode=cv2.BORDER_REFLECT)
    elif kind == 2:  # granite or carpet
        grit = clouds(rng, shape, max(1.2, die_px * between(rng, 0.04, 0.5)))
        share = (grit - rng.uniform(-0.5, 1.5)) * between(rng, 0.4, 4)
    elif kind == 3:  # marble
        share = 1 - abs(clouds(rng, shape, between(rng, 20, 200), 2)) * between(rng, 1, 8)
    else:
        pitch = max(3, die_px * between(rng, 0.12, 1.5))
        bend = noise(rng, shape, 200) * rng.uniform(0, 12)
        u, v = (np.sin((axis + bend) * (2 * np.pi / pitch)) for axis in slope(rng, shape))
        # A grille, a perforated plate or dotted cloth, and stripes or checks.
        weave = {4: np.maximum(u, v), 5: (u + v) / 2, 6: u * v if rng.random() < 0.5 else u}[kind]
        share = (weave - rng.uniform(0, 0.7)) * between(rng, 1, 8) + 0.5
        other = any_colour(rng) if rng.random() < 0.6 else other
    return blend(base, other, share)
