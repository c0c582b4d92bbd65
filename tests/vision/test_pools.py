from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dicetower.vision import Die, load_photo, read_dice, sort_pools


def dice(*kinds):
    """Each kind is a colour, or a width."""
    looks = [(kind, 50) if isinstance(kind, str) else ("white", kind) for kind in kinds]
    return [Die(face=1, x=0, y=0, width=width, colour=colour, sure=True) for colour, width in looks]


@pytest.mark.parametrize(
    ("tray", "asked", "edge"),
    [
        (dice("white", "red", "white"), {"colour": " RED"}, (1,)),
        (dice("white", "dark red"), {"colour": "red"}, (1,)),
        (dice("grey", "red"), {"colour": "gray"}, (0,)),
        (dice(50, 41, 52, 40), {"size": "smaller"}, (1, 3)),
        (dice(50, 41, 52, 40), {"size": "larger"}, (0, 2)),
        (dice("red", "blue", "blue"), {"counts": (2, 1)}, (0,)),
        (dice(40, 50, 51), {"counts": (2, 1)}, (0,)),
        (dice("red", "blue"), {"counts": (2, 0)}, ()),
    ],
)
def test_a_clear_split(tray, asked, edge):
    pools = sort_pools(tray, **asked)
    assert (pools.edge, pools.doubt) == (edge, None)


@pytest.mark.parametrize(
    ("tray", "asked", "doubt"),
    [
        (dice("white", "blue"), {"colour": "red"}, "blue, white"),
        (dice("red", "red"), {"colour": "red"}, "no check dice"),
        (dice("white", "red", "dark red"), {"colour": "red"}, "dark red and red"),
        (dice(50, 51, 49), {"size": "smaller"}, "same size"),
        (dice(40, 44, 48, 53, 58), {"size": "smaller"}, "two clear sizes"),
        (dice("red", "red", "blue", "blue"), {"counts": (2, 2)}, "Either kind"),
        (dice("red", "blue", "blue"), {"counts": (3, 2)}, "do not fall"),
        (dice("red", "blue"), {}, "Name the colour"),
    ],
)
def test_an_unclear_split_is_a_doubt(tray, asked, doubt):
    assert doubt in sort_pools(tray, **asked).doubt


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["red", "blue"]) | st.floats(20, 90), max_size=8),
    st.sampled_from([{"colour": "red"}, {"size": "larger"}, {"counts": (3, 2)}]),
)
def test_every_die_is_in_exactly_one_pool(kinds, asked):
    pools = sort_pools(dice(*kinds), **asked)
    assert sorted(pools.check + pools.edge) == list(range(len(kinds)))


def test_dice_of_one_colour_are_told_apart_by_size_in_a_photo():
    reading = read_dice(load_photo(Path(__file__).parents[1] / "recorded/images/sizes.jpg"))
    pools = sort_pools(reading.dice, size="smaller")
    assert (len(pools.check), len(pools.edge), pools.doubt) == (3, 2, None)
