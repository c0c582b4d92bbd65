"""Opens the page of a tower that is starting up, rolls 12d6, and waits for the score."""

import json
import re
import sys
import time
from urllib.error import URLError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, Request, build_opener

address, deadline = sys.argv[1], time.monotonic() + 90


def fetch(path: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = Request(urljoin(address, path), data, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return response.read()


def pause(why: object) -> None:
    if time.monotonic() > deadline:
        sys.exit(f"Gave up: {why}")
    time.sleep(0.3)


while True:
    try:
        page = fetch("/").decode()
        break
    except URLError as error:
        pause(error)

files = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))"', page)
if not files or not all(fetch(file) for file in files):
    sys.exit("The page's scripts and styles are missing.")

roll = json.loads(
    fetch("/api/rolls", {"mechanic": "sixes", "options": {"dice": 12}, "throw": True})
)
while roll["state"] != "done":
    pause(roll)
    roll = json.loads(fetch(f"/api/rolls/{roll['id']}"))
print(f"Installed, and rolled {[die['face'] for die in roll['dice']]}")
