"""Rebuilds the reader's models from a seed: python -m training --photos DIR."""

import argparse
import logging
import pickle
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from dicetower.vision.networks import CROP_PX, POSTURE_PX

from . import face, locator, posture
from .adopt import adopt
from .examples import draw_rigs, draw_scenes, load_photos, load_scenes
from .fitting import Pile, export, fit
from .labels import Example
from .mining import mine
from .snap import snap

# Each stage, with its scenes or steps. A network goes on from where its last stage left it.
RECIPE = [
    "scenes=16000",
    "rigs=3000",
    "warm-up=1800",
    "snap",
    "locator=5000",
    "mine",
    "face=4000",
    "posture=6000",
    "export",
]

_NETWORKS = {
    "locator": (locator.Locator, locator.losses),
    "face": (face.FaceNetwork, face.losses),
    "posture": (posture.PostureNetwork, posture.losses),
}


class Workshop:
    """The stages. Each leaves its result in the work folder for the next."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.work = options, options.work
        self.rng = np.random.default_rng(options.seed)
        torch.manual_seed(options.seed)

    @cached_property
    def photos(self) -> list[list[Example]]:
        return load_photos(self.options.photos)

    def _trained(self, name: str) -> nn.Module:
        network = _NETWORKS[name][0]()
        network.load_state_dict(torch.load(self.work / f"{name}.pt"))
        return network.eval()

    def _pile(self) -> Pile:
        return Pile(
            load_scenes(self.work), pickle.loads((self.work / "photos.pickle").read_bytes())
        )

    def _fit(self, name: str, pile: Pile, steps: int) -> None:
        build, losses = _NETWORKS[name]
        network, file = build(), self.work / f"{name}.pt"
        fit(network, partial(losses, network, pile, self.rng), steps, self.options.rate, file)

    def scenes(self, count: int) -> None:
        draw_scenes(self.work, self.options.seed, count, self.photos, self.options.jobs)

    def rigs(self, count: int) -> None:
        draw_rigs(self.work, self.options.seed, count, self.options.jobs)

    def adopt(self) -> None:
        pile = Pile(load_scenes(self.work), [])
        for name, (build, losses) in _NETWORKS.items():
            network = build()
            batch = partial(losses, network, pile, self.rng)
            adopt(network, self.options.out / f"{name}.onnx", batch)
            torch.save(network.state_dict(), self.work / f"{name}.pt")

    def warm_up(self, steps: int) -> None:
        self._fit("face", Pile(load_scenes(self.work), []), steps)

    def snap(self) -> None:
        network = self._trained("face")
        sets = [[photo for photo in photos if snap(network, photo)] for photos in self.photos]
        logging.info("kept %s of %s photos", list(map(len, sets)), list(map(len, self.photos)))
        (self.work / "photos.pickle").write_bytes(pickle.dumps([kept for kept in sets if kept]))

    def locator(self, steps: int) -> None:
        self._fit("locator", self._pile(), steps)

    def posture(self, steps: int) -> None:
        self._fit("posture", replace(self._pile(), real_share=0.2), steps)

    def mine(self) -> None:
        network, pile = self._trained("locator"), self._pile()
        for scene in pile.scenes:
            mine(network, scene, (self.rng.choice([1, 1.5, 2]),))
        photos = [photo for photos in pile.sets for photo in photos]
        for photo in photos:
            mine(network, photo, (1.5, 4))
        labels = [example.labels for example in pile.scenes + photos]
        (self.work / "mined.pickle").write_bytes(pickle.dumps(labels))

    def face(self, steps: int) -> None:
        pile, mined = self._pile(), pickle.loads((self.work / "mined.pickle").read_bytes())
        examples = pile.scenes + [photo for photos in pile.sets for photo in photos]
        for example, labels in zip(examples, mined, strict=True):
            example.labels = labels
        self._fit("face", pile, steps)

    def export(self) -> None:
        out = self.options.out
        out.mkdir(parents=True, exist_ok=True)
        export(self._trained("face"), (1, 3, CROP_PX, CROP_PX), [0], out / "face.onnx")
        export(self._trained("posture"), (1, 3, POSTURE_PX, POSTURE_PX), [0], out / "posture.onnx")
        export(self._trained("locator"), (1, 3, 64, 64), [2, 3], out / "locator.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("stages", nargs="*", default=RECIPE, help=f"default: {' '.join(RECIPE)}")
    parser.add_argument("--photos", type=Path, action="append", default=[], metavar="DIR")
    parser.add_argument("--work", type=Path, default=Path("build/training"), metavar="DIR")
    parser.add_argument("--out", type=Path, default=Path("vision/models"), metavar="DIR")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rate", type=float, default=3e-3, help="the peak learning rate")
    parser.add_argument("--jobs", type=int, default=2, help="the cores to use")
    options = parser.parse_args()
    known = {stage.partition("=")[0]: "=" in stage for stage in [*RECIPE, "adopt"]}
    stages = [stage.partition("=") for stage in options.stages]
    for name, _, amount in stages:
        if known.get(name) != amount.isdigit():
            parser.error(f"stages are written as in: {' '.join(RECIPE)}")
    for folder in options.photos:
        if not any(folder.rglob("labels.jsonl")):
            parser.error(f"there is no labels.jsonl in or below {folder}")

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")
    options.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    torch.set_num_threads(options.jobs)
    torch.set_flush_denormal(True)
    workshop = Workshop(options)
    for name, _, amount in stages:
        getattr(workshop, name.replace("-", "_"))(*([int(amount)] if amount else []))


if __name__ == "__main__":
    main()
