"""New chat over a game, one-key phrases, and the names that can be clicked in a room or a match."""

import pytest

from playhall.protocol.messages import Said
from playhall_client.base.log import Log
from playhall_client.ui.text_shaping import shape_line
from tests.client.test_playing_online import join
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


@pytest.fixture
def match(window, serve, guests):
    """Return a function that opens the window on a match in another player's room."""

    def begin(game, size=(1280, 720), name="Bo"):
        served, driver = serve(), window(size)
        seats = [] if game in ("nations", "multiverse") else ["me", "open"]
        room = guests.run(guests.arrive(served.invite, name).create, game, seats)
        guests.run(room.chat, "Said before.")
        join(driver, served, room)
        driver.step(3)
        return driver, room

    return begin


def places(driver, words):
    return [rect for text, rect, _ in driver.page.texts if words in text]


def mention_after_click(driver, where):
    """Click, and return the name that the application is asked to open."""
    mentions, screen, draw = [], driver.app.screen, driver.app.screen.draw
    screen.draw = lambda ui, stage: (draw(ui, stage), mentions.append(ui.mention))
    driver.click(where)
    del screen.draw
    driver.until(lambda: driver.app.context.dialogs)
    driver.press("ESCAPE")
    return next(filter(None, mentions))


@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
@pytest.mark.parametrize("game", ["kale", "nations", "multiverse"])
def test_new_chat_shows_for_a_moment_and_covers_nothing(match, guests, game, size):
    driver, room = match(game, size)
    areas, draw = [], driver.scene.draw
    driver.scene.draw = lambda ui, stage, area: (areas.append(area.copy()), draw(ui, stage, area))
    driver.step(3)
    assert not driver.page.says("Said before.")
    guests.run(room.chat, "Look {0} %s " + "at this " * 40)
    driver.sees("Bo: Look {0} %s")
    (line,) = places(driver, "Bo: Look")
    assert areas[0] == areas[-1] and line.bottom <= areas[-1].y
    assert not any(line.overlaps(rect) for rect in driver.page.widgets.values())
    driver.step(45, 0.25)
    assert not driver.page.says("Bo: Look")


def test_a_line_that_the_log_shows_is_repeated_only_over_the_result(match, guests):
    driver, room = match("domination")
    guests.run(room.chat, "Hello")
    driver.sees("Bo: Hello")
    driver.step(5)
    assert len(places(driver, "Bo: Hello")) == 1
    guests.run(room.resign)
    driver.find("rematch")
    driver.press("F9")
    driver.until(lambda: len(places(driver, ": Good game!")) == 2)
    assert layout_faults(driver.page, driver.app.ui.window) == []


def test_a_muted_player_s_line_is_not_shown(match, guests):
    driver, room = match("kale")
    driver.click("language:en")
    driver.app.context.muted.add(room.info.owner)
    guests.run(room.chat, "Hello")
    driver.press("F5")
    driver.sees("Good luck!")
    assert not driver.page.says("Hello")


def test_a_phrase_is_an_ordinary_line_by_key_and_by_pointer(match):
    driver, _ = match("kale", (420, 800))
    driver.click("language:en")
    driver.press("F7")
    driver.click("phrases")
    driver.sees("F6    Well played!")
    driver.click("phrases:F6")
    driver.until(lambda: driver.table.log.chats == 3)
    said = [line.said.text for line in driver.table.log if line.speaker == driver.table.player]
    assert said == ["Oops!", "Well played!"]


@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_a_player_s_name_is_a_link_in_the_game_the_result_and_the_room(match, guests, game):
    driver, room = match(game)
    bo = (room.info.owner, "Bo", room.code, None)
    assert mention_after_click(driver, "player:0") == bo
    driver.click("seats")
    assert mention_after_click(driver, "player:0") == bo
    driver.click("resume")
    guests.run(room.resign)
    driver.find("rematch")
    guests.run(room.leave)
    driver.until(lambda: driver.table.info.seats[0].kind == "open")
    assert mention_after_click(driver, "standing:0") == bo


@pytest.mark.parametrize(("name", "across"), [("Ada ❤️", 0.05), ("مريم", 0.95)])
def test_any_line_s_speaker_is_a_link_but_tab_stops_only_at_the_last(match, guests, name, across):
    driver, room = match("domination", name=name)
    for text in ("مرحبا بك", "two", "three"):
        guests.run(room.chat, text)
    driver.sees("three")
    first, *_, last = [line.said.number for line in driver.table.log if line.said][1:]
    assert [each for each in driver.page.widgets if "speaker" in each] == [f"speaker:{last}"]
    (line,) = places(driver, "مرحبا بك")
    mention = mention_after_click(driver, line.at(across, 0.5))
    assert mention == (room.info.owner, name, room.code, first)


def test_a_notice_can_remove_a_player_s_earlier_lines():
    log = Log()
    for number, player in enumerate(("ada", "bo", "ada"), 1):
        log.hear(Said(room=None, number=number, player=player, name=player, text="hi"))
    log.hear(Said(room=None, number=4, player=None, name="", text="Removed.", removes="ada"))
    assert [line.text for line in log] == ["bo: hi", "Removed."]


def test_the_invisible_parts_of_an_emoji_are_not_drawn():
    assert shape_line("Ada \u2764\ufe0f 1\ufe0f\u20e3") == "Ada \u2764 1"
