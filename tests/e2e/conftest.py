import contextlib

import pytest

from tests.support.desktop import Desktop


@pytest.fixture
def desktop(tmp_path):
    """Opens `playhall ARGS` in a real window, for the person whose folder is named."""
    with contextlib.ExitStack() as stack:

        def open_window(person, *arguments, **variables):
            opened = Desktop(tmp_path / person, *arguments, **variables)
            stack.callback(opened.close)
            return opened

        yield open_window
