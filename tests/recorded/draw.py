"""Draws the recorded pictures again, with their labels: python tests/recorded/draw.py.

They are committed, so that a change to the renderer cannot hide a change in the reader.
"""

import json
from pathlib import Path

import numpy as np

from dicetower.simulator.scene import (
    COLOURS,
    LooseDie,
    LyingDie,
    draw_tray,
    pixel_of,
    scatter,
    width_of,
)
from dicetower.vision import encode_jpeg

HERE = Path(__file__).parent
SIZE = (768, 432)


def scenes(rng):
    def thrown(dice):
        return scatter(rng, dice, rng.integers(1, 7, len(dice)).tolist())

    yield "empty", [], 1
    yield "one", thrown([LooseDie("black")]), 1
    yield "twelve", thrown([LooseDie()] * 12), 1
    yield "edge", thrown([LooseDie()] * 3 + [LooseDie("red")] * 2), 1
    yield "sizes", thrown([LooseDie("blue", 19)] * 3 + [LooseDie("blue", 14)] * 2), 1
    yield "colours", thrown([LooseDie(colour) for colour in COLOURS] * 2), 1
    yield "dim", thrown([LooseDie("green")] * 6), 0.25
    yield "sixty", thrown([LooseDie(), LooseDie("red")] * 30), 1
    places = [(8 + 16 * (n % 6), 8 + 16 * (n // 6)) for n in range(18)]
    yield "flush", [LyingDie(int(rng.integers(1, 7)), "white", 16, *at, 0) for at in places], 1


if __name__ == "__main__":
    (HERE / "images").mkdir(exist_ok=True)
    with (HERE / "labels.jsonl").open("w") as labels:
        for name, lying, light in scenes(np.random.default_rng(12)):
            image = f"images/{name}.jpg"
            (HERE / image).write_bytes(encode_jpeg(draw_tray(lying, size=SIZE, light=light), 80))
            dice = [
                {"face": die.face, "x": round(x), "y": round(y), "colour": die.colour}
                | {"width": round(width_of(die, SIZE))}
                for die in lying
                for x, y in [pixel_of(die, SIZE)]
            ]
            label = {"image": image, "size": SIZE, "view": "overhead", "dice": dice}
            print(json.dumps(label | {"labelled_by": "renderer"}), file=labels)
