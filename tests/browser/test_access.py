"""Every page, in its busiest states, for anyone to use."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from fakes.evening import read_perfectly
from fakes.person import fill_in, press
from playwright.sync_api import expect

from dicetower.table import Declaration

pytestmark = pytest.mark.browser


def check(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def play(room, mechanic, faces, **options):
    roll = room.table.roll(Declaration(mechanic=mechanic, options=options, player="W" * 60))
    return room.table.game.type_faces(roll.id, faces)


@pytest.mark.parametrize(("path", "size"), [("/", "tv"), ("/remote", "phone")])
def test_axe_finds_nothing_serious_in_play(room, monkeypatch, path, size):
    read_perfectly(monkeypatch, room.sim)
    page = room.open(path, size)
    fill_in(page, "Advantage")
    play(room, "horde", [6, 1], pool=2, members="3x1")
    play(room, "ouroboros", [1, 6], pools="2,1,0")
    play(room, "precision", [6, 5, 3, 2], skill=5, goal=["quiet=2,4"])
    expect(page.locator(".choice")).to_have_count(3)
    check(page)

    room.sim.faults.cocked = room.sim.faults.stubborn = 1
    room.table.roll(Declaration(options={"dice": 5}, player="W" * 60), throw=True)
    expect(page.locator(".die.doubt")).to_be_visible()
    room.table.roll(Declaration(options={"dice": 2}, player="Thief"))
    press(page, "Stop")
    expect(page.get_by_role("alert")).to_be_visible()
    check(page)
    page.locator(".die.doubt").click()
    check(page)


def test_axe_finds_nothing_serious_on_the_other_pages(room):
    play(room, "advantage", [6, 5, 4], advantages=1)
    page = room.open("/history#1")
    expect(page.locator(".result")).to_be_visible()
    check(page)
    page.goto(f"{room.address}/setup")
    expect(page.locator(".steps")).to_be_visible()
    check(page)
    page.goto(f"{room.address}/overlay")
    expect(page.locator(".result")).to_be_visible()
    check(page)
    for element in ("html", "body"):
        expect(page.locator(element)).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_the_result_is_large_and_never_needs_scrolling_on_a_tv(room):
    tv = room.open("/", "tv")
    roll = play(room, "attack", [6] * 60, attacks=60, save=4)
    room.table.game.type_faces(roll.id, [6] * 60)
    room.table.game.type_faces(roll.id, [1] * 60)
    expect(tv.locator(".result.done")).to_be_visible()
    for width, height in [(1280, 720), (3840, 2160)]:
        tv.set_viewport_size({"width": width, "height": height})
        expect(tv.get_by_role("button", name="Roll again")).to_be_in_viewport(ratio=1)
        assert tv.locator(".headline").bounding_box()["height"] > height / 20
