"""Plays throw after throw as an unattended run does, and counts how the dice end up."""

from collections import Counter
from typing import Literal

from dicetower.firmware.geometry import NOD, ROCK, THROW

from .physics import DIE_MM, Die, World
from .shape import Shape

FLAT_DEG = 5.0

Lie = Literal["flat", "untidy", "stuck", "spilled"]


def lie(die: Die, shape: Shape) -> Lie:
    """`flat` also means on the floor, and so in view."""
    x, y, z = die.place
    if not (-shape.depth < x < shape.length and abs(y) < shape.width / 2 and 0 < z < shape.height):
        return "spilled"
    if x < 0 and z > shape.mouth:
        return "stuck"
    return "flat" if die.tilt_deg < FLAT_DEG and z < 0.6 * DIE_MM and x > 0 else "untidy"


def play(shape: Shape, dice: int, friction: float, throws: int, seed: int) -> Counter[str]:
    """Each throw starts from where the last one left the dice.

    Under a move's name is the number of throws that were all flat by the end of it.
    """
    world, tally = World(shape, dice, friction, seed), Counter(throws=throws)
    moves = (THROW, NOD, ROCK)
    for _ in range(throws):
        before = [die.face for die in world.dice()]
        for done, move in enumerate(moves):
            world.play(move)
            lies = Counter(lie(die, shape) for die in world.dice())
            tally[f"stuck after {move.name}"] += lies["stuck"]
            if lies["spilled"]:
                tally["spilled"] += lies["spilled"]
                world.load()
                break
            if lies["flat"] == dice:
                tally.update(later.name for later in moves[done:])
                after = [die.face for die in world.dice()]
                tally["faces"] += dice
                tally["repeats"] += sum(a == b for a, b in zip(before, after, strict=True))
                break
    return tally
