"""Tests of what must be true on every screen: a clean layout, and access by keyboard."""

import pytest

from playhall_client.i18n import languages
from tests.support import tour
from tests.support.pseudo_language import english_words, pseudo_language
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.fixture(params=tour.WALKS)
def screens(request):
    return tour.WALKS[request.param]


@pytest.mark.parametrize("size", [(1280, 720), (420, 800), (900, 600)])
def test_nothing_is_cut_off_or_overlapping(window, serve, guests, screens, size):
    driver = window(size)
    for name in screens(driver, serve(), guests):
        assert layout_faults(driver.page, driver.app.ui.window) == [], name
        driver.app.context.toasts.add("This toast must find a place on every screen of the tour.")
        driver.step(2, dt=0)
        assert layout_faults(driver.page, driver.app.ui.window) == [], name
        driver.app.context.toasts.clear()


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)], ids=["wide", "portrait"])
def test_a_longer_language_leaves_nothing_in_english_or_cut_off(
    window, serve, guests, screens, size, monkeypatch
):
    monkeypatch.setattr(languages, "load", lambda *_: pseudo_language())
    driver, faults = window(size), {}
    for name in screens(driver, serve(), guests):
        texts = (text for text, _, _ in driver.page.texts)
        english = [f"{text!r} is English" for text in texts if english_words(text, tour.TYPED)]
        for fault in english + layout_faults(driver.page, driver.app.ui.window):
            faults.setdefault(fault, name)
    assert not faults, "\n".join(f"{name}: {fault}" for fault, name in faults.items())


@pytest.mark.parametrize("walk", ["rooms", "tournaments", "people", "review", "getting_in"])
def test_tab_comes_to_every_control(window, serve, guests, walk):
    driver = window((420, 800))
    for name in tour.WALKS[walk](driver, serve(), guests):
        # A board has keys of its own.
        controls = {each for each in driver.page.widgets if not each.startswith("tile:")}
        for control in driver.tab_round():
            controls.discard(control)
            if not controls:
                break
        assert not controls, name
        driver.app.ui.stop_typing()
        driver.app.ui.stop_tabbing()
