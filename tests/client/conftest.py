from contextlib import closing

import pytest

from tests.support.guests import Guests


@pytest.fixture
def guests():
    with closing(Guests()) as others:
        yield others


@pytest.fixture
def window(monkeypatch):
    """Yield a function that opens the client in this process.

    Each call closes the previous window first, as a restart would.
    """
    from tests.support.driver import Driver

    monkeypatch.setenv("SDL_VIDEODRIVER", "offscreen")
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "0")
    opened = []

    def open_window(*arguments, **options):
        while opened:
            opened.pop().close()
        opened.append(Driver(*arguments, **options))
        return opened[0]

    yield open_window
    while opened:
        opened.pop().close()
