from contextlib import closing

import pytest
from fakes.evening import Evening, read_perfectly


@pytest.fixture
def evening(tmp_path, monkeypatch):
    with closing(Evening(tmp_path)) as evening:
        read_perfectly(monkeypatch, evening.sim)
        yield evening
