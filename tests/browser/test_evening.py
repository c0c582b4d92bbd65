"""What goes on around the rolls: players, corrections, faults and a link that drops."""

from dataclasses import replace

import pytest
from fakes.evening import read_perfectly
from fakes.person import fill_in, headline, press, throw
from playwright.sync_api import expect

from dicetower.cli.sources import open_rig
from dicetower.firmware import DiceAsked, HardwareMissing
from dicetower.simulator.scene import draw_tray, tray_outline
from dicetower.table import Declaration
from dicetower.vision import encode_jpeg

pytestmark = pytest.mark.browser

MARKUP = "<img src=x> & <b>Al"


def play(room, faces, mechanic="sixes", **options):
    roll = room.table.roll(Declaration(mechanic=mechanic, options=options))
    return room.table.game.type_faces(roll.id, faces)


def test_a_saved_roll_costs_one_tap_and_names_stay_text(room):
    phone = room.open("/remote")
    press(phone, "Add a player")
    phone.get_by_label("Name", exact=True).fill(MARKUP)
    press(phone, "Sit down")
    expect(phone.get_by_role("button", name=MARKUP)).to_have_attribute("aria-pressed", "true")
    fill_in(phone, "Sixes", Dice=2)
    press(phone, "Save this roll")
    phone.get_by_label("What is it for?").fill("<i>Bow")
    phone.keyboard.press("Enter")
    expect(phone.locator("#saved button")).to_have_count(1)
    phone.reload()
    throw(room, phone, "<i>Bow", [6, 1])
    for path in ("/", "/history", "/overlay", "/setup"):
        phone.goto(room.address + path)
        expect(phone.locator("main")).to_contain_text("<i>Bow")
        expect(phone.locator("main")).to_contain_text(MARKUP)
        expect(phone.locator("img[src=x], main i")).to_have_count(0)


def test_a_correction_on_the_photo_reaches_every_page_and_can_be_undone(room):
    tv, history = room.open("/", "tv"), room.open("/history")
    fill_in(tv, "Sixes", Dice=2)
    throw(room, tv, "Roll", [6, 2])
    tv.locator("#photo .marker.plain .tag").click(force=True)
    expect(tv.get_by_role("dialog")).to_contain_text("First read as white 2")
    press(tv.get_by_role("dialog"), "6")
    expect(headline(tv)).to_have_text("2 successes")
    expect(history.locator("summary")).to_contain_text("Corrected")
    history.locator("summary").click()
    expect(history.locator(".marker.good")).to_have_count(2)
    press(history, "Undo correction")
    expect(headline(tv)).to_have_text("1 success")
    press(history, "Void")
    expect(headline(tv)).to_have_text("Void")


def test_a_doubt_is_pointed_out_and_settled_by_keyboard_while_others_queue(room, monkeypatch):
    read_perfectly(monkeypatch, room.sim)
    page = room.open("/remote")
    room.sim.faults.cocked = room.sim.faults.stubborn = 1
    room.sim.rig_faces([1, 1, 1])
    fill_in(page, "Sixes", Dice=3)
    page.get_by_label("Dice", exact=True).press("Enter")
    expect(page.locator("#photo .marker.doubt")).to_have_count(1)
    room.table.roll(Declaration(options={"dice": 2}, player="Thief"))
    expect(page.locator("#line")).to_contain_text("NextThief")
    page.locator(".die.doubt").press("Enter")
    page.get_by_role("dialog").get_by_role("button", name="6").press("Enter")
    expect(page.locator("#announcer")).to_contain_text("1 success")
    expect(page.locator("#line")).to_contain_text("Has the trayThief")
    expect(headline(page)).to_have_text("1 success")


def test_a_missing_die_is_added_on_the_photo_and_pools_are_sorted_with_one_tap(room, monkeypatch):
    read_perfectly(monkeypatch, room.sim)
    room.start(replace(room.sim.rig, load=None))
    room.sim.load([DiceAsked(2, "blue"), DiceAsked(2, "green")])
    page = room.open("/remote")
    room.sim.rig_faces([5, 1, 5, 5])
    fill_in(page, "Edge dice", Check_dice=2, Edge_dice=2)
    press(page, "Roll")
    press(page, "Edge dice are green")
    expect(headline(page)).to_have_text("1 success")
    room.sim.rig_faces([1, 1, 1, 1])
    fill_in(page, "Sixes", Dice=5)
    press(page, "Roll")
    expect(page.locator(".explanation")).to_contain_text("1 missing")
    page.locator(".photo").click(position={"x": 20, "y": 20})
    press(page.get_by_role("dialog"), "6")
    expect(headline(page)).to_have_text("1 success")
    expect(page.locator(".marker")).to_have_count(5)


def test_a_page_that_loses_the_table_says_so_and_gets_each_roll_once(room):
    page = room.open("/remote")
    play(room, [1])
    expect(page.locator("#recent li")).to_have_count(1)
    page.context.set_offline(True)
    room.start()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    play(room, [6])
    play(room, [6, 5, 3, 2], "precision", skill=5)
    page.context.set_offline(False)
    expect(page.locator(".choice")).to_have_count(3)
    expect(page.locator("#recent b")).to_have_text(["1 success", "0 successes"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_tap_whose_answer_is_lost_rolls_once(room):
    page = room.open("/remote")

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page.route("**/api/rolls", lose_the_answer, times=1)
    with page.expect_response("**/api/rolls"):
        press(page, "Roll")
    expect(page.locator("#result .die").first).to_be_visible()
    assert (len(room.table.ledger.rolls.history(limit=9)), room.sim.turns) == (1, 1)


def test_a_double_tap_rolls_once(room):
    room.start(replace(room.sim.rig, tower=None, load=None))
    page = room.open("/remote")
    page.get_by_role("button", name="Take the tray").dblclick(delay=30)
    expect(headline(page)).to_have_text("Throw the dice")
    press(page, "Take the tray")
    expect(page.get_by_role("alert")).to_have_text("That roll is already in line.")
    assert room.table.status().line == (1,)


def test_a_jam_shows_in_plain_words_until_reset(room):
    page = room.open("/remote")
    room.sim.faults.jam = True
    press(page, "Roll")
    expect(page.get_by_role("alert")).to_contain_text("Clear whatever blocks it")
    room.sim.faults.jam = False
    press(page, "Reset")
    expect(page.get_by_role("alert")).to_have_count(0)
    throw(room, page, "Try again")
    press(page, "Stop")
    expect(page.get_by_role("alert")).to_contain_text("was stopped")


def test_a_hand_throw_is_scored_under_the_displays_mechanic_and_spoken(room, monkeypatch):
    read_perfectly(monkeypatch, room.sim)
    room.start(replace(room.sim.rig, tower=None, load=None))
    tv = room.open("/", "tv")
    tv.evaluate("() => { speechSynthesis.speak = ({ text }) => (document.title = text); }")
    press(tv, "Speak")
    with tv.expect_response("**/table/settings"):
        fill_in(tv, "Arkham")
    room.sim.throw_by_hand([5, 6, 1])
    expect(headline(tv)).to_have_text("2 successes")
    assert tv.title().startswith("2 successes") and tv.title().endswith("Simulated")


def test_with_no_camera_the_game_goes_on_with_typed_faces(room):
    room.start(HardwareMissing("No camera was found."))
    page = room.open("/remote")
    expect(page.get_by_role("alert")).to_contain_text("No camera was found")
    press(page, "Type faces")
    page.get_by_role("dialog").get_by_role("textbox").fill("661")
    press(page.get_by_role("dialog"), "6")
    press(page, "Score these")
    expect(headline(page)).to_have_text("3 successes")
    expect(page.locator("#result .stamp")).to_have_text(["Typed"])


def test_replayed_photos_are_read_scored_and_marked(room, tmp_path):
    room.sim.load([DiceAsked(4)])
    photo = tmp_path / "tray.jpg"
    photo.write_bytes(encode_jpeg(draw_tray(room.sim.lying)))
    with open_rig(replay=photo, data=tmp_path) as rig:
        room.start(rig)
        page = room.open("/remote")
        throw(room, page, "Roll")
        expect(headline(page)).to_contain_text(f"{room.sim.faces.count(6)} success")
        expect(page.locator("#result .stamp")).to_have_text(["Replayed"])
        room.stop()


def test_set_up_has_a_live_view_calibration_and_colour_teaching(room):
    page = room.open("/setup", "tv")
    view = page.locator("#frame")
    expect(view).to_have_js_property("naturalWidth", 384)
    press(page, "Mark the corners")
    scale = view.bounding_box()["width"] / 1152
    for x, y in tray_outline((1152, 648)):
        page.locator("#view").click(position={"x": x * scale, "y": y * scale})
    expect(page.locator("#steps")).to_contain_text("✓ Marked")
    press(page, "Learn the dice")
    expect(page.locator("#steps")).to_contain_text("pixels wide")
    page.get_by_label("Colour's name").fill("bone")
    press(page, "Teach from all")
    expect(page.locator("#steps")).to_contain_text("✓ bone")
    page.goto(f"{room.address}/remote")
    throw(room, page, "Roll")
    expect(page.locator(".pool .caption")).to_contain_text("bone")


def test_the_display_shows_the_code_and_a_phone_drops_the_key_from_its_address(room):
    room.start(key="a-key-of-some-length")
    tv = room.open("/", "tv")
    press(tv, "Join by phone")
    expect(tv.get_by_role("img", name="QR code")).not_to_have_js_property("naturalWidth", 0)
    phone = room.open("/remote?key=a-key-of-some-length")
    expect(phone).to_have_url(f"{room.address}/remote")
    assert [cookie["httpOnly"] for cookie in phone.context.cookies()] == [True]
