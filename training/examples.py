"""The pictures to learn from: drawn scenes, kept on disk, and labelled photos."""

import json
import logging
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from dicetower.simulator.scene.view import Floats
from dicetower.vision import Picture
from dicetower.vision.files import load_photo

from .labels import SYMBOL, UNKNOWN, Column, row
from .scenes import SIDE, draw_scene

BATCH = 500
_REAL_DIE_PX = 72


@dataclass
class Example:
    picture: Picture
    labels: Floats
    """A row for each die, and for each place known to hold none. See `labels.Column`."""


def _photo(folder: Path, label: dict) -> Example:
    picture = load_photo(folder / label["image"])
    widths = [die["width"] for die in label["dice"] if "width" in die]
    scale = min(1, _REAL_DIE_PX / np.median(widths) if widths else 1024 / max(picture.shape))
    rows = [
        row(
            **{key: die.get(key, UNKNOWN) * scale for key in ("x", "y", "width")},
            kind=SYMBOL if die.get("symbol") or "sides" in die else die["face"],
            stacked=0,
            covered=0,
        )
        for die in label["dice"]
    ]
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Example(small, np.array(rows, np.float32).reshape(-1, len(Column)))


def load_photos(folders: list[Path]) -> list[list[Example]]:
    """The overhead photos of each labelled set below these folders."""
    sets = []
    for file in sorted(file for folder in folders for file in folder.rglob("labels.jsonl")):
        labels = [json.loads(line) for line in file.read_text().splitlines() if line.strip()]
        sets.append(
            [
                _photo(file.parent, label)
                for label in labels
                if label.get("view", "overhead") == "overhead"
                # A lone die can be found without its place; several cannot be told apart.
                and (len(label["dice"]) == 1 or all("x" in die for die in label["dice"]))
            ]
        )
    return [photos for photos in sets if photos]


def _bare_patch(rng: Generator, sets: list[list[Example]]) -> Picture | None:
    """A part of a real photo with no die in it."""
    for _ in range(20):
        photos = sets[rng.integers(len(sets))]
        photo = photos[rng.integers(len(photos))]
        side = int(min(photo.picture.shape[:2]) * rng.uniform(0.3, 0.8))
        top, left = (int(rng.integers(length - side)) for length in photo.picture.shape[:2])
        gaps = abs(photo.labels[:, :2] - (left + side / 2, top + side / 2)).max(1)
        if (gaps > side / 2 + _REAL_DIE_PX).all():
            return cv2.resize(photo.picture[top : top + side, left : left + side], (SIDE, SIDE))
    return None


def _draw_batch(work: Path, seed: int, backdrops: list[Picture], number: int) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, number])
    scenes = []
    for _ in range(BATCH):
        real = backdrops and rng.random() < 0.1
        scenes.append(draw_scene(rng, backdrops[rng.integers(len(backdrops))] if real else None))
    np.save(work / f"pictures-{number:03}.npy", np.stack([picture for picture, _ in scenes]))
    np.savez(work / f"labels-{number:03}.npz", *[labels for _, labels in scenes])


def draw_scenes(work: Path, seed: int, count: int, sets: list[list[Example]], jobs: int) -> None:
    """Draw the batches that `work` does not hold yet."""
    rng = np.random.default_rng(seed)
    patches = [_bare_patch(rng, sets) for _ in range(400 if sets else 0)]
    draw = partial(_draw_batch, work, seed, [patch for patch in patches if patch is not None])
    missing = [n for n in range(-(-count // BATCH)) if not (work / f"labels-{n:03}.npz").exists()]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        for number, _ in zip(missing, pool.map(draw, missing), strict=True):
            logging.info("drew %d scenes", (number + 1) * BATCH)


def load_scenes(work: Path) -> list[Example]:
    scenes = []
    for file in sorted(work.glob("labels-*.npz")):
        pictures = np.load(work / f"{file.stem.replace('labels', 'pictures')}.npy", mmap_mode="r")
        with np.load(file) as labels:
            scenes += [Example(np.asarray(p), labels[f"arr_{n}"]) for n, p in enumerate(pictures)]
    return scenes
