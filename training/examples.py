"""The pictures to learn from: drawn scenes, kept on disk, and labelled photos."""

import json
import logging
import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from dicetower.vision import Picture
from dicetower.vision.files import load_photo

from .backdrops import backdrops
from .labels import SYMBOL, UNKNOWN, Column, Example, row
from .scenes import draw_scene

BATCH = 500
_FIRST_RIG = 900
"""Batches from this number on show plain rigs."""
_REAL_DIE_PX = 72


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


def _draw_batch(work: Path, seed: int, floors: list[Picture], number: int) -> None:
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, number])
    scenes = []
    for _ in range(BATCH):
        rig = number >= _FIRST_RIG
        backdrop = floors[rng.integers(len(floors))] if not rig and rng.random() < 0.18 else None
        scenes.append(draw_scene(rng, backdrop, rig=rig))
    np.save(work / f"pictures-{number:03}.npy", np.stack([picture for picture, _ in scenes]))
    np.savez(work / f"labels-{number:03}.npz", *[labels for _, labels in scenes])


def _draw(work: Path, seed: int, floors: list[Picture], numbers: range, jobs: int) -> None:
    """Draw the batches that `work` does not hold yet."""
    missing = [number for number in numbers if not (work / f"labels-{number:03}.npz").exists()]
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        for done, _ in enumerate(pool.map(partial(_draw_batch, work, seed, floors), missing), 1):
            logging.info("drew %d of %d scenes", done * BATCH, len(missing) * BATCH)


def draw_scenes(work: Path, seed: int, count: int, sets: list[list[Example]], jobs: int) -> None:
    floors = backdrops(np.random.default_rng(seed), sets, min(count, 1200))
    _draw(work, seed, floors, range(math.ceil(count / BATCH)), jobs)


def draw_rigs(work: Path, seed: int, count: int, jobs: int) -> None:
    _draw(work, seed, [], range(_FIRST_RIG, _FIRST_RIG + math.ceil(count / BATCH)), jobs)


def load_scenes(work: Path) -> list[Example]:
    scenes = []
    for file in sorted(work.glob("labels-*.npz")):
        pictures = np.load(work / f"{file.stem.replace('labels', 'pictures')}.npy", "r")
        with np.load(file) as labels:
            batch = [Example(np.asarray(p), labels[f"arr_{n}"]) for n, p in enumerate(pictures)]
        # Rigs are few, and are dealt twice as often.
        scenes += batch * (2 if int(file.stem[-3:]) >= _FIRST_RIG else 1)
    return scenes
