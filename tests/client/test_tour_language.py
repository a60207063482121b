"""Every screen is wholly translated, and has room for a longer language."""

import pytest

from playhall_client.i18n import languages
from tests.support import tour
from tests.support.pseudo_language import english_words, pseudo_language
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.mark.parametrize("walk", tour.WALKS)
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)], ids=["wide", "portrait"])
def test_a_longer_language_leaves_nothing_in_english_or_cut_off(
    window, serve, guests, walk, size, monkeypatch
):
    monkeypatch.setattr(languages, "load", lambda *_: pseudo_language())
    driver, faults = window(size), {}
    for name in tour.WALKS[walk](driver, serve(), guests):
        texts = (text for text, _, _ in driver.page.texts)
        english = [f"{text!r} is English" for text in texts if english_words(text, tour.TYPED)]
        for fault in english + layout_faults(driver.page, driver.app.ui.window):
            faults.setdefault(fault, name)
    assert not faults, "\n".join(f"{name}: {fault}" for fault, name in faults.items())
