"""Works out where a roll stands from what is stored with it. Pure."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from ..errors import BadInput
from ..ledger import Json, Roll, Throw
from ..rules import Choose, Outcome, Step, Thrown, declare
from ..rules import Throw as Ask
from .checking import Habits, check, in_play


def live_throws(roll: Roll) -> list[Throw]:
    """The throws that have not given way to another."""
    return [throw for throw in roll.throws if throw.status in ("counted", "checking")]


def doubted_throw(roll: Roll) -> Throw | None:
    """The first throw that a person must look at."""
    return next((throw for throw in roll.throws if throw.status == "checking"), None)


def thrown(throws: Sequence[Throw]) -> list[Thrown]:
    """The dice that count, as a mechanic takes them."""
    counted = [throw for throw in throws if throw.status == "counted"]
    return [Thrown(die.face or 0, die.pool) for throw in counted for die in in_play(throw)]


def step_after(roll: Roll, throws: Sequence[Throw]) -> Step:
    """The mechanic's answer to these throws of the roll."""
    mechanic = declare(roll.mechanic, roll.options)
    return mechanic.step(thrown(throws), roll.choices, roll.piece_before)


def ask_of(roll: Roll, throw: Throw | None = None) -> Ask | None:
    """What was asked for when this throw was made; with no throw, what the tray is wanted for."""
    throw = throw or doubted_throw(roll)
    step = step_after(roll, [t for t in roll.throws if throw is None or t.id < throw.id])
    return step if isinstance(step, Ask) else None


def with_throw(roll: Roll, throw: Throw) -> Roll:
    """The roll with this throw added, or in place of its earlier self."""
    others = [other for other in roll.throws if other.id != throw.id]
    return replace(roll, throws=tuple(sorted([*others, throw], key=lambda each: each.id)))


def recheck(roll: Roll, throw: Throw, habits: Habits, *, vouched: bool = False) -> Roll:
    """The roll with this throw held against what was asked for, and put in it."""
    ask = ask_of(roll, throw)
    if ask is None:  # a correction to an earlier throw has left this one unused
        return with_throw(roll, throw)
    throw = check(throw, ask, habits, vouched=vouched)
    roll = with_throw(roll, throw)
    try:
        step_after(roll, roll.throws)
    except BadInput as refusal:
        return with_throw(roll, replace(throw, status="checking", doubt=str(refusal)))
    return roll


def settle(roll: Roll) -> Roll:
    """The roll with its state, its outcome and what to show, all from its throws and choices."""
    doubted = doubted_throw(roll)
    # A doubt about a throw leaves the later ones unscored until it is settled.
    step = step_after(roll, [t for t in roll.throws if doubted is None or t.id < doubted.id])
    shown: Json = {"marks": [asdict(mark) for mark in step.marks]}
    roll = replace(roll, reason=None, outcome=None, piece_after=None, luck=None)
    if isinstance(step, Ask):
        shown |= step.to_json()
    if doubted:
        return replace(roll, state="checking", reason=doubted.doubt, shown=shown)
    if isinstance(step, Outcome):
        outcome = step.to_json()
        return replace(roll, state="done", outcome=outcome, piece_after=step.state, shown=shown)
    if isinstance(step, Choose):
        return replace(roll, state="choosing", shown=shown | {"choice": step.to_json()})
    return replace(roll, state="waiting", shown=shown)


def voided(roll: Roll) -> Roll:
    """The roll with no outcome and no effect on the table. Its dice stay in the log."""
    return replace(roll, state="void", reason=None, outcome=None, piece_after=None, luck=None)
