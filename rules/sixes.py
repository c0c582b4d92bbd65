"""Count the sixes."""

from typing import ClassVar

from pydantic import Field

from .limits import DICE_IN_A_ROLL
from .mechanic import Mechanic
from .odds import Odds, chances, dice_for_odds, reaches
from .play import Play, count_from
from .steps import Json, Outcome, Pool
from .words import some


class Sixes(Mechanic):
    """Throw a pool of d6. Each six is a success."""

    name = "sixes"
    title = "Sixes"
    count_options: ClassVar = {"dice": "dice"}

    dice: int | None = Field(
        default=None,
        ge=1,
        le=DICE_IN_A_ROLL,
        title="Dice",
        description="How many dice to throw. Left out, whatever is there is scored.",
    )

    def describe(self, state: Json | None = None) -> str:
        return f"Throw {some(self.dice, 'die') if self.dice else 'the dice'} and count the sixes."

    def _play(self, play: Play) -> Outcome:
        dice = play.throw(Pool(count=self.dice), self.describe())
        sixes = count_from(6, dice)
        explanation = f"{some(sixes, 'six')} on {some(len(dice), 'die')}."
        return Outcome({"successes": sixes}, some(sixes, "success"), explanation)

    def odds(self, state: Json | None = None) -> Odds:
        return Odds({"successes": chances(dice_for_odds(self.dice, "dice") @ reaches(6))})
