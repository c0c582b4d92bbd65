"""Counts the hand throws missed, late and invented over many drawn tables.

    python benchmarks/drawn_throws.py [--tables 20] [--seed 1000]

The faces come from the drawing, not the reader, so this measures the watcher alone.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from fakes.footage import Film, evening, judge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1000)
    options = parser.parse_args()

    waits, invented = [], 0
    for seed in range(options.seed, options.seed + options.tables):
        film = Film(seed)
        table_waits, false = judge(film, evening(film))
        if false or any(wait is None or wait > 0.3 for wait in table_waits):
            print(f"table {seed}: read after {table_waits} s, false throws at {false} s")
        waits += table_waits
        invented += len(false)
    found = [wait for wait in waits if wait is not None]
    print(
        f"{len(found)} of {len(waits)} throws found, {sum(wait <= 0.3 for wait in found)} within "
        f"0.3 s; {invented} invented"
    )


if __name__ == "__main__":
    main()
