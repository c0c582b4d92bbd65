"""A person's changes to a roll's dice, and the way back from any change. Pure."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

from ..errors import BadInput
from ..ledger import Json, LoggedDie, Roll, Throw
from ..rules import Throw as Ask
from .checking import Habits, in_play, pool_by_colour
from .errors import NotFound, NotNow
from .scoring import ask_of, live_throws, recheck, settle, voided, with_throw

_UNDO_DEPTH = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """What a person says of one die. Whatever is None stays as it is."""

    face: int | None = None
    colour: str | None = None
    pool: str | None = None
    counts: bool | None = None
    """False for something that is no die of this throw; True to take it back in."""
    x: float | None = None
    y: float | None = None
    """With `x`, where in the photo a die that the reader missed lies."""


def find_throw(roll: Roll, throw_id: int) -> Throw:
    """One of the roll's live throws."""
    for throw in live_throws(roll):
        if throw.id == throw_id:
            return throw
    raise NotFound(f"Roll {roll.id} has no throw {throw_id} that counts.")


def correct(roll: Roll, throw: Throw, place: int | None, fix: Correction, habits: Habits) -> Roll:
    """The roll with one die changed, or with no `place`, one die added."""
    ask = ask_of(roll, throw)
    dice = list(throw.dice)
    if place is None:
        place = len(dice)
        dice.append(_missed_die(throw, fix))
    elif not 0 <= place < len(dice):
        raise NotFound(f"Throw {throw.id} has no die {place}.")
    old = dice[place]
    dice[place] = _corrected(old, fix, throw)
    if ask and len(ask.pools) > 1 and dice[place].colour != old.colour:
        dice[place] = replace(dice[place], pool=pool_by_colour(dice, place, ask) or old.pool)
    if fix.pool is not None and fix.pool != old.pool:
        _move_to_pool(dice, place, fix.pool, ask)
    changed = replace(throw, dice=tuple(dice))
    # A throw that was accepted stays so, unless its dice now fall into the pools differently.
    pools = [[die.pool for die in in_play(each)] for each in (throw, changed)]
    if throw.status == "counted" and pools[0] == pools[1]:
        return with_throw(roll, changed)
    if ask is None:
        raise NotNow("The roll no longer uses that throw, so only its faces can be changed.")
    return recheck(roll, changed, habits)


def _missed_die(throw: Throw, fix: Correction) -> LoggedDie:
    if fix.face is None:
        raise BadInput("Give the face of the die to add.")
    like = next(iter(in_play(throw)), None)
    return LoggedDie(
        face=None,
        first_face=None,
        colour="",
        first_colour="",
        source="corrected",
        sides=like.sides if like else 6,
        x=fix.x,
        y=fix.y,
        width=like.width if like else None,
    )


def _corrected(die: LoggedDie, fix: Correction, throw: Throw) -> LoggedDie:
    if fix.face is not None:
        if not 1 <= fix.face <= die.sides:
            raise BadInput(f"A d{die.sides} has no face {fix.face}. Give 1 to {die.sides}.")
        die = replace(die, face=fix.face, doubt=None)
    if fix.colour is not None:
        die = replace(die, colour=fix.colour)
    if fix.counts is not None:
        die = replace(die, aside=None if fix.counts else "set aside")
    as_read = (die.face, die.colour) == (die.first_face, die.first_colour)
    return replace(die, source=throw.origin if as_read or throw.origin == "typed" else "corrected")


def _move_to_pool(dice: list[LoggedDie], place: int, pool: str, ask: Ask | None) -> None:
    names = [each.name for each in ask.pools] if ask else []
    if pool not in names:
        raise BadInput(f"That throw has no pool {pool!r}. It has: {', '.join(names) or 'none'}.")
    playing = [die for die in dice if die.aside is None]
    if not any(die.pool for die in playing):
        # One tap sorts the whole throw: dice of this colour go with it, and the rest do not.
        colour = dice[place].colour
        other = names[0] if pool == names[-1] else names[-1]
        one_colour = all(die.colour == colour for die in playing)
        for n, die in enumerate(dice):
            fellow = pool if die.colour == colour else other
            if die.aside is None:
                dice[n] = replace(die, pool=names[0] if one_colour else fellow)
    dice[place] = replace(dice[place], pool=pool)


def typed_dice(ask: Ask, faces: Sequence[int] | Mapping[str, Sequence[int]]) -> list[LoggedDie]:
    """Typed faces, by pool or in the order of the pools asked for, as dice."""
    pools = {pool.name: pool for pool in ask.pools}
    if not isinstance(faces, Mapping):
        first, *rest = ask.pools
        if rest and first.count is None:
            raise BadInput(f"Give the faces of each pool apart: {', '.join(pools)}.")
        cut = first.count if rest else len(faces)
        faces = {first.name: faces[:cut]} | {pool.name: faces[cut:] for pool in rest}
    dice: list[LoggedDie] = []
    for name, given in faces.items():
        if name not in pools:
            raise BadInput(f"The roll is not asking for {name!r}, but for: {', '.join(pools)}.")
        dice += [
            LoggedDie(
                face=face,
                first_face=face,
                colour="",
                first_colour="",
                source="typed",
                sides=pools[name].sides,
                pool=name,
            )
            for face in given
        ]
    return dice


def undoable(old: Roll, new: Roll, what: str) -> Roll:
    """The new roll, knowing how to get back to the old. `what` names the change."""
    now = {throw.id: throw for throw in new.throws}
    step: Json = {
        "what": what,
        "void": old.state == "void",
        "choices": old.choices,
        "last_throw": max((throw.id for throw in old.throws), default=0),
        "throws": {
            str(throw.id): [throw.status, throw.doubt, [asdict(die) for die in throw.dice]]
            for throw in old.throws
            if throw != now[throw.id]
        },
    }
    return replace(new, undo=(*old.undo, step)[-_UNDO_DEPTH:])


def undone(roll: Roll) -> Roll:
    """The roll before its latest change. A throw that is taken back stays in the log."""
    if not roll.undo:
        raise NotNow(f"Roll {roll.id} has nothing to undo.")
    step = roll.undo[-1]
    for throw in roll.throws:
        if earlier := step["throws"].get(str(throw.id)):
            status, doubt, dice = earlier
            dice = tuple(LoggedDie(**die) for die in dice)
            roll = with_throw(roll, replace(throw, status=status, doubt=doubt, dice=dice))
        elif throw.id > step["last_throw"] and throw.status != "shaken":
            roll = with_throw(roll, replace(throw, status="discarded"))
    roll = settle(replace(roll, choices=step["choices"], undo=roll.undo[:-1]))
    return voided(roll) if step["void"] else roll
