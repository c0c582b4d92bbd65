"""Takes the pictures of the pages, in the simulator. Needs the test extra and Chromium.

PYTHONPATH=tests python docs/screenshots.py
"""

import io
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from fakes.evening import served
from fakes.person import fill_in, press, throw
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from dicetower.simulator import Simulator
from dicetower.table import Declaration, Table

IMAGES = Path(__file__).parent / "images"
LONGBOW = {"check_dice": 3, "edge_dice": 2, "edge_colour": "red"}


class Room:
    def __init__(self, sim: Simulator, table: Table) -> None:
        self.sim, self.table = sim, table


def shot(page: Page) -> Image.Image:
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(4000)
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def keep(name: str, *shots: Image.Image) -> None:
    width, height = shots[0].size
    sheet = Image.new("RGB", ((width + 12) * len(shots) - 12, height), "white")
    for place, each in enumerate(shots):
        sheet.paste(each, (place * (width + 12), 0))
    sheet.thumbnail((1280, 1280), Image.Resampling.LANCZOS)
    sheet.save(IMAGES / name, optimize=True, quality=85, subsampling=0)


def play(room: Room, tv: Page, phone: Page) -> None:
    with room.table.changing():
        ranger, *_ = (room.table.seating.seat(name) for name in ("Ranger", "Thief", "Mage"))
        for saved in (
            Declaration(label="Longbow", mechanic="edge", options=LONGBOW),
            Declaration(label="Sneak", mechanic="highest", options={"pool": 3}),
        ):
            room.table.seating.save_roll(ranger.id, saved)
    press(tv, "Thief")
    fill_in(tv, "Sixes", Dice=12)
    throw(room, tv, "Roll")
    press(tv, "Mage")
    fill_in(tv, "Advantage", Flanking=True)
    throw(room, tv, "Roll", [6, 5, 4])
    for page in (tv, phone):
        press(page, "Ranger")
    throw(room, phone, "Sneak", [5, 2, 2])
    fill_in(tv, "Edge dice", Check_dice=3, Edge_dice=2, Edge_colour="red")
    throw(room, phone, "Longbow", [6, 5, 2, 6, 3])
    keep("display.jpg", shot(tv))
    phones = [shot(phone)]

    fill_in(phone, "Precision", Dice=4, Skill=5, Goals="quick=3,1\nquiet=1,4")
    throw(room, phone, "Roll", [6, 5, 3, 2])
    phones.append(shot(phone))
    phone.locator(".choice").first.click()

    fill_in(tv, "Ouroboros", Pool_to_throw="B", Pools_at_the_start="3,6,1")
    throw(room, tv, "Roll", [1, 1, 2, 3, 5, 6])
    press(tv, "Controls")
    keep("display-ring.jpg", shot(tv))

    for _ in range(10):  # until the reader doubts one
        room.sim.faults.cocked = room.sim.faults.stubborn = 1
        room.table.roll(Declaration(player="Ranger", options={"dice": 6}), throw=True)
        phone.wait_for_timeout(8000)
        if phone.locator(".die.doubt").count():
            break
    phone.locator(".die.doubt").first.click()
    keep("remote.jpg", *phones, shot(phone))


def fairness(page: Page, folder: Path) -> None:
    rng, log, report = random.Random(3), folder / "simulated.csv", folder / "report.html"
    white, red = (rng.choices("123456", [1, 1, 1, 1, 1, six], k=3000) for six in (1, 1.4))
    log.write_text("\n".join(map(",".join, [("white", "red"), *zip(white, red, strict=True)])))
    command = [Path(sys.executable).with_name("dicetower"), "fairness", log, "--html", report]
    subprocess.run(command, check=True, capture_output=True)
    page.set_content(report.read_text())
    keep("fairness.jpg", Image.open(io.BytesIO(page.screenshot(full_page=True))))


def main() -> None:
    expect.set_options(timeout=60_000)
    sim = Simulator(seed=4)
    with (
        tempfile.TemporaryDirectory() as folder,
        served(Path(folder), sim.rig) as (table, address),
        sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        tv = browser.new_page(viewport={"width": 1920, "height": 1080})
        phone = browser.new_page(viewport={"width": 390, "height": 844})
        tv.goto(address)
        phone.goto(f"{address}/remote")
        play(Room(sim, table), tv, phone)
        fairness(browser.new_page(viewport={"width": 1100, "height": 600}), Path(folder))


if __name__ == "__main__":
    main()
