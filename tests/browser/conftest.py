import os
import shutil
from contextlib import ExitStack, closing

import pytest
from fakes.evening import served
from playwright.sync_api import expect, sync_playwright

from dicetower.simulator import Simulator

SIZES = {"tv": (1920, 1080), "phone": (390, 844)}
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


# Playwright holds the thread's event loop, which tests in other files need for themselves.
@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        why = "the browser tests need Chromium on the PATH: apt install chromium"
        if os.environ.get("DICETOWER_REQUIRE_BROWSER") == "1":
            pytest.fail(why, pytrace=False)
        pytest.skip(why)
    expect.set_options(timeout=20_000)
    with (
        sync_playwright() as driver,
        closing(driver.chromium.launch(executable_path=path)) as browser,
    ):
        yield browser


class Room:
    """The product on the simulator, with the real reader, and the screens that look at it."""

    def __init__(self, browser, folder):
        self.sim = Simulator(seed=1)
        self.errors = []
        self._browser, self._folder = browser, folder
        self._server, self._screens = ExitStack(), ExitStack()
        self._port = 0
        self.start()

    def start(self, rig=None, key=None):
        self.stop()
        self.sim.tower.reset()
        serving = served(self._folder, rig or self.sim.rig, port=self._port, key=key)
        self.table, self.address = self._server.enter_context(serving)
        self._port = int(self.address.rpartition(":")[2])

    def stop(self):
        self._server.close()

    def open(self, path, size="phone"):
        width, height = SIZES[size]
        context = self._browser.new_context(
            viewport={"width": width, "height": height}, reduced_motion="reduce"
        )
        page = self._screens.enter_context(closing(context)).new_page()
        page.on("pageerror", lambda error: self.errors.append(error))
        page.goto(self.address + path)
        return page

    def close(self):
        self._screens.close()
        self.stop()
        self.sim.rig.close()


@pytest.fixture
def room(chromium, tmp_path):
    with closing(Room(chromium, tmp_path)) as room:
        yield room
    assert room.errors == []
