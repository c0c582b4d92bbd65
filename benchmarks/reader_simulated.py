"""Reads simulated throws of 12 dice in two colours. It checks the plumbing, not real dice."""

import argparse
import sys
from collections import Counter

import cv2
import numpy as np
from reader_accuracy import mark, match
from scipy.stats import chi2_contingency

from dicetower.simulator.scene import (
    COLOURS,
    LooseDie,
    draw_tray,
    pixel_of,
    scatter,
    tray_outline,
    width_of,
)
from dicetower.vision import Calibration, Picture, calibrate, read_dice, teach_colours

SIZE = (1152, 648)


def throw(
    rng: np.random.Generator, colours: list[str], size: tuple[int, int] = SIZE, **mishap: int
) -> tuple[Picture, list[dict]]:
    """A frame with a die of each colour listed, and its labels."""
    faces = rng.integers(1, 7, len(colours)).tolist()
    lying = scatter(rng, [LooseDie(colour) for colour in colours], faces, **mishap)
    seed, light = int(rng.integers(2**31)), rng.uniform(0.7, 1.1)
    labels = [
        dict(zip("xy", pixel_of(die, size), strict=True), face=die.face, colour=die.colour)
        | {"width": width_of(die, size)}
        for die in lying
    ]
    return draw_tray(lying, size=size, seed=seed, light=light), labels


def calibrated(rng: np.random.Generator, colours: list[str], size: tuple[int, int]) -> Calibration:
    """What an owner would get from an empty tray and one throw."""
    picture, labels = throw(rng, colours, size)
    rig = calibrate(empty=draw_tray([], size=size), dice=picture, tray=tray_outline(size))
    return teach_colours(rig, picture, {die["colour"]: (die["x"], die["y"]) for die in labels})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--throws", type=int, default=2000, help="a quarter as many are untidy")
    parser.add_argument("--seed", type=int, default=2026)
    options = parser.parse_args()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(options.seed)
    tally, thrown, lost, flagged = Counter(), Counter(), Counter(), Counter()
    for number in range(options.throws):
        if number % 50 == 0:
            colours = rng.choice(COLOURS, 2, replace=False).repeat((8, 4)).tolist()
            calibration = calibrated(rng, colours, SIZE)
        picture, labels = throw(rng, colours)
        reading = read_dice(picture, calibration)
        tally.update(mark(labels, reading))
        tally["colour doubted"] += not all(die.colour_sure for die in reading.dice)
        tally["colour wrong"] += any(
            die.colour_sure and die.colour != a["colour"] for a, die in match(labels, reading)
        )
        faces = Counter(label["face"] for label in labels)
        read = [
            a["face"] for a, die in match(labels, reading) if die.sure and die.face == a["face"]
        ]
        thrown.update(faces)
        lost.update(faces - Counter(read))
        if number % 4 == 0:
            mishap = "cocked" if number % 8 else "stacked"
            tally[mishap] += 1
            flagged[mishap] += not read_dice(
                throw(rng, colours, **{mishap: 1})[0], calibration
            ).sure

    by_face = [(lost[face], thrown[face] - lost[face]) for face in range(1, 7)]
    evenness = chi2_contingency(by_face).pvalue if lost else 1.0
    hands_free = tally["hands-free"] / options.throws
    caught = flagged.total() / (tally["cocked"] + tally["stacked"])
    print(f"{options.throws} throws: {hands_free:.2%} hands-free")
    print(f"silently wrong in {tally['silently wrong']}")
    print(
        f"a colour doubted in {tally['colour doubted']}, sure but wrong in {tally['colour wrong']}"
    )
    print(f"misread or refused, faces 1 to 6: {[n for n, _ in by_face]} (p = {evenness:.2f})")
    print(
        f"flagged {caught:.1%}:",
        ", ".join(f"{n}/{tally[kind]} {kind}" for kind, n in flagged.items()),
    )
    return bool(tally["silently wrong"] or hands_free < 0.98 or evenness < 0.01 or caught < 0.95)


if __name__ == "__main__":
    sys.exit(main())
