"""Heaps of shaded shapes and dust, for the parts of a photo that show machinery or mess."""

import cv2
import numpy as np
from numpy.random import Generator

from dicetower.simulator.scene.view import Floats

from .textures import any_colour, between, clouds


def _outline(rng: Generator) -> Floats:
    """A disc, gear, blob, arc, rod or shard that reaches about 1 from its middle."""
    kind, angles = rng.integers(6), np.linspace(0, 2 * np.pi, 120)
    radii = np.ones(120)
    if kind == 1:
        radii += rng.uniform(0.05, 0.2) * np.sin(angles * rng.integers(6, 30)).clip(-0.6, 0.6)
    elif kind == 2:
        radii += sum(
            rng.uniform(0, 0.2) * np.sin(n * angles + rng.uniform(0, 6)) for n in (2, 3, 5)
        )
    elif kind == 3:
        sweep = np.linspace(0, rng.uniform(0.6, 6.3), 60)
        angles, radii = np.r_[sweep, sweep[::-1]], np.repeat([1, rng.uniform(0.5, 0.92)], 60)
    elif kind == 5:
        angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(3, 8)))
        radii = rng.uniform(0.6, 1.2, len(angles))
    points = (radii * np.array([np.cos(angles), np.sin(angles)])).T
    if kind == 4:
        points = np.sign(points) * abs(points) ** 0.3 * (1.2, rng.uniform(0.1, 0.6))
    turn = rng.uniform(0, 2 * np.pi)
    points *= (1, rng.choice([1, 1, rng.uniform(0.5, 1)]))
    return points @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])


def heap(rng: Generator, canvas: Floats, die_px: float, count: int) -> list[tuple[float, ...]]:
    """Pile shapes on the canvas, largest first. Returns where the die-sized ones are."""
    side, spots = len(canvas), []
    palette = [any_colour(rng) for _ in range(rng.integers(2, 7))]
    textures = [clouds(rng, (side, side), between(rng, 1.5, 30), between(rng, 1, 8)) for _ in "ab"]
    shadow = np.round(rng.normal(0, die_px * 0.08, 2)).astype(int)
    at = rng.uniform(0, side, 2)
    for radius in sorted((die_px * between(rng, 0.08, 2.2) for _ in range(count)), reverse=True):
        # Parts often sit on other parts, as a bolt does on its bracket.
        at = at + rng.normal(0, radius, 2) if rng.random() < 0.3 else rng.uniform(0, side, 2)
        left, top = np.maximum(at - 1.6 * radius - 8, 0).astype(int)
        right, bottom = np.minimum(at + 1.6 * radius + 8, side).astype(int)
        if right <= left or bottom <= top:
            continue
        patch = canvas[top:bottom, left:right]
        mask = np.zeros(patch.shape[:2], np.uint8)
        outline = (_outline(rng) * radius + at - (left, top)) * 8
        cv2.fillPoly(mask, [outline.astype(np.int32)], 255, cv2.LINE_AA, 3)
        cover = mask.astype(np.float32) / 255
        box = (int(radius * rng.uniform(0.1, 0.8)) + 2,) * 2
        bulge = cv2.blur(cover, box)
        shifted = np.roll(bulge, shadow, (0, 1))
        patch *= (1 - rng.uniform(0, 0.7) * shifted)[..., None]
        light = 1 + rng.uniform(0, 0.6) * (bulge - 1) + rng.normal(0, 0.8) * (bulge - shifted)
        light += textures[rng.integers(2)][top:bottom, left:right] * between(rng, 0.01, 0.35)
        colour = light[..., None] * palette[rng.integers(len(palette))]
        patch += cover[..., None] * (colour.clip(0, 1.2) - patch)
        if 0.25 < radius / die_px < 1:
            spots.append((*at, 2 * radius))
    return spots


def dust(rng: Generator, canvas: Floats, die_px: float) -> list[tuple[float, ...]]:
    """Crumbs, lint and glints, any of which could pass for the pip of an unseen die."""
    specks, spots = np.zeros(canvas.shape[:2], np.uint8), []
    for _ in range(round(between(rng, 3, 150))):
        at, radius = rng.uniform(0, len(canvas), 2), die_px * between(rng, 0.015, 0.11)
        axes = (int(8 * radius * rng.choice([1, 1, 2.5])), int(8 * radius))
        centre, bright = (at * 8).astype(int).tolist(), int(rng.integers(40, 256))
        cv2.ellipse(specks, centre, axes, rng.uniform(0, 180), 0, 360, bright, -1, cv2.LINE_AA, 3)
        if radius > 1.2:
            spots.append((*at, radius * 11))
    cover = cv2.GaussianBlur(specks, (0, 0), rng.uniform(0.4, 1.2)).astype(np.float32) / 255
    shade = float(canvas.mean() < 0.45 or rng.random() < 0.2)
    canvas += cover[..., None] * (shade - canvas)
    return spots[:6]
