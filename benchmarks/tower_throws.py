"""Throws dice in the physics check. Needs the hardware extra, and about a quarter of an hour."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from scipy.stats import binomtest

sys.path.insert(0, str(Path(__file__).parents[1]))

from hardware.shape import Shape
from hardware.throws import play

FRICTIONS = (0.25, 0.5)
# For each number of dice: throws at each friction, and the share to be flat after one nod.
PLAN = {12: (300, 0.95), 20: (100, 0.85), 1: (2000, 0.95)}
FLAT_AFTER_ROCK = 0.99


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--times", type=int, default=1, help="make this many times the throws")
    options, holds = parser.parse_args(), True
    for dice, (throws, after_nod) in PLAN.items():
        throws *= options.times
        for friction in FRICTIONS:
            tally: Counter[str] = play(Shape(), dice, friction, throws, options.seed + dice)
            first, nod, rock = (tally[move] / throws for move in ("throw", "nod", "rock"))
            repeats = binomtest(tally["repeats"], tally["faces"], 1 / 6)
            print(
                f"{dice} dice, friction {friction}, {throws} throws: flat {first:.1%}, after a nod "
                f"{nod:.1%}, after a rock {rock:.1%}; spilled {tally['spilled']}; in the tower "
                f"{tally['stuck after throw']}, after a rock {tally['stuck after rock']}; "
                f"repeats {repeats.statistic:.1%} (p = {repeats.pvalue:.2f})",
                flush=True,
            )
            holds &= nod >= after_nod and rock >= FLAT_AFTER_ROCK and not tally["spilled"]
            holds &= repeats.pvalue > 0.05 / (len(PLAN) * len(FRICTIONS))
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())
