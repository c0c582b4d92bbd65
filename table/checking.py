"""Holds a throw against what was asked for: sorts its dice into pools, and finds what is amiss."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..ledger import LoggedDie, Throw
from ..rules import DICE_IN_A_THROW, Pool
from ..rules import Throw as Ask
from ..vision import Die, Pools, Reading, sort_pools

LEFT_LYING = "left lying"


@dataclass(frozen=True, slots=True)
class Habits:
    """What a table knows that a mechanic does not."""

    handful: int = DICE_IN_A_THROW
    """The most dice that go in the tray at once. A bigger pool takes several throws."""
    second_colour: str | None = None
    """The colour of the second pool, for when neither the roll nor the counts say."""


def in_play(throw: Throw) -> list[LoggedDie]:
    """The throw's dice, less any that were set aside."""
    return [die for die in throw.dice if die.aside is None]


def shortfall(throw: Throw, ask: Ask, habits: Habits) -> int:
    """How many dice are missing; below zero, how many are extra."""
    found = len(in_play(throw))
    if ask.count is None or (ask.count > habits.handful and 0 < found <= ask.count):
        return 0
    return ask.count - found


def check(throw: Throw, ask: Ask, habits: Habits, *, vouched: bool = False) -> Throw:
    """The throw with its dice in pools: `counted`, or else `checking` with the doubt.

    A person who has `vouched` for it settles the reader's doubts and a short count, after which
    the mechanic asks for the rest.
    """
    if vouched:
        dice = tuple(replace(die, doubt=None) if die.face else die for die in throw.dice)
        throw = replace(throw, dice=dice)
    throw, unsorted = _sort(throw, ask, habits)
    dice = in_play(throw)
    short = shortfall(throw, ask, habits)
    doubts: list[str] = [] if vouched or not throw.reading else list(throw.reading["doubts"])
    if not dice:
        doubts.append("No dice were found.")
    elif len(dice) > DICE_IN_A_THROW and throw.origin != "typed":
        doubts.append(f"One throw holds at most {DICE_IN_A_THROW} dice. Throw them in parts.")
    elif short < 0 or (short > 0 and not vouched):
        doubts.append(_miscount(len(dice), len(dice) + short, ""))
    elif unsorted:
        doubts.append(unsorted)
    elif len(ask.pools) > 1:
        for pool in ask.pools:
            found = sum(die.pool == pool.name for die in dice)
            wanted = found if pool.count is None else pool.count
            if found > wanted or (found < wanted and not vouched):
                doubts.append(_miscount(found, wanted, f"{pool.name} "))
    lying = sum(die.aside == LEFT_LYING for die in throw.dice)
    if lying and ask.count is None and not vouched:
        # With no count to go by, a die that was only knocked would pass for a thrown one.
        doubts.append(f"Set aside {_dice(lying)} left lying. Were all the others thrown?")
    if unsure := sum(die.doubt is not None or die.face is None for die in dice):
        doubts.append(f"{_dice(unsure)} could not be read for sure.")
    doubt = " ".join(doubts) or None
    return replace(throw, status="checking" if doubt else "counted", doubt=doubt)


def _dice(count: int, kind: str = "") -> str:
    return f"{count} {kind}{'die' if count == 1 else 'dice'}"


def _miscount(found: int, wanted: int, kind: str) -> str:
    amiss = f"{wanted - found} missing" if found < wanted else f"{found - wanted} too many"
    return f"Found {_dice(found, kind)}, not {wanted}: {amiss}."


def _sort(throw: Throw, ask: Ask, habits: Habits) -> tuple[Throw, str | None]:
    """Give each die that lacks one a pool, or say why that cannot be done."""
    dice = list(throw.dice)
    playing = [place for place, die in enumerate(dice) if die.aside is None]
    loose = [place for place in playing if not dice[place].pool]
    first, second = ask.pools[0], ask.pools[-1]
    doubt = None
    if first is second:
        for place in loose:
            dice[place] = replace(dice[place], pool=first.name)
    elif loose:
        if loose == playing:
            doubt = _sort_by_sight(dice, throw, ask.pools, habits)
        for place in loose:
            if not dice[place].pool:
                dice[place] = replace(dice[place], pool=pool_by_colour(dice, place, ask))
        if all(dice[place].pool for place in playing):
            doubt = None
        else:
            doubt = doubt or f"Say which are the {second.name} dice."
    return replace(throw, dice=tuple(dice)), doubt


def _sort_by_sight(
    dice: list[LoggedDie], throw: Throw, pools: Sequence[Pool], habits: Habits
) -> str | None:
    first, second = pools
    read = Reading.from_json(throw.reading).dice if throw.reading else ()
    places = [place for place in range(len(read)) if dice[place].aside is None]
    seen = [
        read[place]
        if dice[place].colour == read[place].colour
        else replace(read[place], colour=dice[place].colour, colour_sure=True)
        for place in places
    ]
    split = _split(seen, first, second, habits)
    if split.doubt is None:
        for pool, members in ((first, split.check), (second, split.edge)):
            for place in (places[member] for member in members):
                dice[place] = replace(dice[place], pool=pool.name)
    return split.doubt


def _split(dice: Sequence[Die], first: Pool, second: Pool, habits: Habits) -> Pools:
    counts = None
    if first.count is not None:
        rest = max(len(dice) - first.count, 0)
        counts = (first.count, rest if second.count is None else second.count)
    elif second.count is not None:
        counts = (max(len(dice) - second.count, 0), second.count)
    split = sort_pools(dice, colour=second.colour, size=second.size, counts=counts)
    colours = {die.colour for die in dice}
    if split.doubt is None or second.size:
        return split
    if not second.colour:
        known = len(colours) == 2 and habits.second_colour in colours
        return sort_pools(dice, colour=habits.second_colour) if known else split
    none_thrown = len(colours) == 1 and not split.edge and all(die.colour_sure for die in dice)
    return replace(split, doubt=None) if none_thrown and second.count is None else split


def pool_by_colour(dice: Sequence[LoggedDie], place: int, ask: Ask) -> str:
    """The pool that this die's colour puts it in among dice already sorted; "" if it says none."""
    first, second = ask.pools[0], ask.pools[-1]
    colour = dice[place].colour
    others = [die for n, die in enumerate(dice) if n != place and die.aside is None and die.pool]
    if second.size or not others:
        return ""
    alike = {die.pool for die in others if die.colour == colour}
    if len(alike) == 1:
        return alike.pop()
    if second.colour and not alike:
        return second.name if colour.casefold() == second.colour.casefold() else first.name
    return ""
