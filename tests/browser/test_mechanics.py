"""Each mechanic, played through the page in the simulator and read by the real reader."""

import pytest
from fakes.person import faces_in, fill_in, headline, press, throw
from playwright.sync_api import expect

from dicetower.rules import MECHANICS

pytestmark = pytest.mark.browser


def test_twelve_dice_and_an_edge_roll_score_the_simulators_true_faces(room):
    tv, phone = room.open("/", "tv"), room.open("/remote")
    fill_in(tv, "Sixes", Dice=12)
    expect(tv.locator("#preview")).to_contain_text("Throw 12 dice")
    throw(room, tv, "Roll")
    true = room.sim.faces
    for page in (tv, phone):
        expect(headline(page)).to_contain_text(f"{true.count(6)} success")
        assert faces_in(page, "dice") == sorted(true, reverse=True)
        expect(page.locator("#origin")).to_have_text("Simulated dice")
    expect(tv.locator("#photo .marker")).to_have_count(12)
    expect(tv.locator(".counts b")).to_have_text([f"×{true.count(n)}" for n in range(1, 7)])  # noqa: RUF001
    expect(tv.locator(".luck")).to_contain_text("this well")

    fill_in(tv, "Edge dice", Check_dice=3, Edge_dice=2)
    throw(room, tv, "Roll")
    check, edge = room.sim.faces[:3], room.sim.faces[3:]
    expect(headline(tv)).to_contain_text(f"{sum(n >= 5 for n in check) + (6 in edge)} success")
    assert faces_in(tv, "check") == sorted(check, reverse=True)
    assert faces_in(tv, "edge") == sorted(edge, reverse=True)
    expect(tv.locator("#recent li")).to_have_count(2)


def test_every_mechanic_has_a_form_with_every_option(room):
    page = room.open("/remote")
    for kind in MECHANICS.values():
        fill_in(page, kind.title)
        expect(page.locator(".fields > *")).to_have_count(len(kind.model_fields))


def test_the_mechanics_of_one_throw(room):
    page = room.open("/remote")
    fill_in(page, MECHANICS["skill"].title, Dice=3, Skill=4)
    throw(room, page, "Roll", [4, 4, 1])
    expect(headline(page)).to_have_text("2 successes")
    fill_in(page, MECHANICS["highest"].title, Pool=3)
    throw(room, page, "Roll", [6, 6, 2])
    expect(headline(page)).to_contain_text("Critical")
    fill_in(page, MECHANICS["arkham"].title, Dice=4, Fortune="Blessed")
    throw(room, page, "Roll", [4, 5, 6, 1])
    expect(headline(page)).to_have_text("3 successes")
    fill_in(page, "Advantage", Flanking=True, Exposed_weakness=True, Long_range=True)
    throw(room, page, "Roll", [6, 5, 4])
    expect(headline(page)).to_have_text("Critical hit")
    expect(page.locator(".die small")).to_have_text(["Jam, dropped", "kept", "kept"])


def test_precision_offers_its_choices_with_the_goals_they_meet(room):
    page = room.open("/remote")
    fill_in(page, "Precision", Dice=4, Skill=5, Goals="quiet=2,4")
    expect(page.get_by_role("table", name="Goal quiet")).to_be_visible()
    throw(room, page, "Roll", [6, 5, 3, 2])
    expect(page.locator(".choice")).to_have_count(3)
    page.locator(".choice", has_text="quiet").click()
    expect(headline(page)).to_have_text("2 successes, precision 4")


def test_follow_up_throws_are_guided_steps_of_one_roll(room):
    page = room.open("/remote")
    fill_in(page, "Attack", Attacks=4, Save_on=4, Reroll_hits="Ones")
    throw(room, page, "Roll", [1, 1, 5, 2])
    for faces in ([4, 6], [4, 4, 1], [6, 2]):
        expect(headline(page)).to_have_text(f"Throw {len(faces)} dice")
        throw(room, page, "Throw", faces)
    expect(headline(page)).to_contain_text("1 unsaved")

    fill_in(page, "Contest", Pool=2, **{"Rival's pool": 3})
    throw(room, page, "Roll", [6, 2])
    throw(room, page, "Throw", [6, 6, 1])
    expect(headline(page)).to_contain_text("rival", ignore_case=True)

    fill_in(page, "Formula", Formula="2d6x + 1d20")
    throw(room, page, "Roll", [6, 2])
    press(page.locator("#result"), "Type faces")
    page.get_by_role("dialog").get_by_role("textbox").fill("17")
    press(page, "Score these")
    throw(room, page, "Throw", [3])
    expect(headline(page)).to_contain_text("28")
    expect(page.locator("#result .stamp")).to_have_text(["Simulated", "Typed"])
    expect(page.locator("#recent li")).to_have_count(3)


def test_the_ring_goes_round_and_has_its_study(room):
    page = room.open("/remote")
    fill_in(page, "Ouroboros", Pool_to_throw="B", Pools_at_the_start="3,4,0")
    throw(room, page, "Roll", [1, 1, 2, 6])
    expect(page.locator(".explanation")).to_contain_text(
        "3 dice from A to B, and 1 die from B to C"
    )
    expect(page.locator(".ring .moved")).to_have_text(["3", "1"])
    throw(room, page, "Throw C", [6])
    expect(page.locator(".piece")).to_contain_text("A has 1, B has 6 and C has 0")
    press(page, "Study")
    expect(page.locator(".study polyline")).to_have_count(12)


def test_a_horde_falls_its_damage_is_shared_and_armour_wears(room):
    with room.table.changing():
        for name in ("Ranger", "Thief"):
            room.table.seating.seat(name)
    page = room.open("/remote")
    press(page, "Ranger")
    fill_in(page, "Horde", Pool=2, Members="3x1,2", Damage_per_hit=2)
    throw(room, page, "Roll", [6, 6])
    expect(page.locator(".piece .token.gone")).to_have_count(2)
    throw(room, page, "Roll", [1, 2])
    press(page, "End the round")
    press(page, "Ranger takes 1")
    expect(page.locator(".explanation")).to_contain_text("Ranger takes 1 and Thief takes 1")

    fill_in(page, "Armour", Rating=3)
    throw(room, page, "Roll", [6, 1, 2])
    armour = page.get_by_role("region", name="Armour: Ranger")
    expect(armour).to_contain_text("2 of 3")
    press(armour, "Repair")
    expect(armour).to_contain_text("3 of 3")
    press(armour, "Adjust")
    page.get_by_label("Rating now", exact=True).fill("1")
    press(page.get_by_role("dialog"), "Save")
    expect(armour).to_contain_text("1 of 3")
