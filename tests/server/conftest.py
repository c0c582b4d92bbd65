from contextlib import closing

import pytest
from fakes.evening import Evening, read_perfectly
from fastapi.testclient import TestClient

from dicetower.server import create_app


@pytest.fixture
def evening(tmp_path, monkeypatch):
    with closing(Evening(tmp_path)) as evening:
        read_perfectly(monkeypatch, evening.sim)
        yield evening


@pytest.fixture
def api(evening):
    app = create_app(evening.table)
    with TestClient(app, "http://127.0.0.1:8000", client=("127.0.0.1", 1)) as client:
        yield client
