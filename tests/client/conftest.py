from contextlib import closing

import pytest

from tests.support.guests import Guests


@pytest.fixture
def guests():
    with closing(Guests()) as others:
        yield others


@pytest.fixture
def window(monkeypatch):
    """Opens the client in this process. Opening it again closes the last one, as a restart does."""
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
