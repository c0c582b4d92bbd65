"""Uses the pages as a person would: by what they say."""

import time

from playwright.sync_api import expect


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def fill_in(page, mechanic, **options):
    """Pick a mechanic, and set each option by its label, with underscores for spaces."""
    form = page.locator("#composer")
    form.get_by_label("Mechanic").select_option(label=mechanic)
    for name, value in options.items():
        control = form.get_by_label(name.replace("_", " "), exact=True)
        if not control.is_visible():
            form.get_by_text("More options").click()
        if value is True:
            control.check()
        elif control.evaluate("element => element.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(str(value))


def throw(room, page, button, faces=None):
    """Press a button that throws, and wait. If the reader has a doubt, throw the same again."""
    for _ in range(5):
        before = room.table.ledger.rolls.revision()
        if faces:
            room.sim.rig_faces(faces)
        press(page, button)
        deadline = time.monotonic() + 60
        while (roll := _latest(room, before)) is None:
            assert time.monotonic() < deadline, "nothing was thrown"
            page.wait_for_timeout(20)
        expect(page.locator(f"#result [data-revision='{roll.revision}']")).to_be_visible()
        if roll.state != "checking":
            return
        button = "Throw again"
    raise AssertionError(f"five throws running were doubted: {roll.reason}")


def _latest(room, before):
    with room.table.changing():
        rolls = room.table.ledger.rolls.changed_since(before, limit=9)
        due = room.table.status().will_throw
    return rolls[-1] if rolls and not due and rolls[-1].state != "throwing" else None


def headline(page):
    return page.locator("#result .headline")


def faces_in(page, pool):
    dice = page.locator(f"#result [data-pool='{pool}'] .die").all()
    return [int(die.get_attribute("data-face")) for die in dice]
