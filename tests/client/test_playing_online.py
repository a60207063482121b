"""What surrounds a match on a server: a rematch, the order of chat, and the chat drawer."""

import pytest

from playhall.protocol.address import Address
from playhall_client.base.log import MAX_LINES, Line, Log
from playhall_client.session.intents import Create, Enter
from playhall_client.session.servers import RemoteServer
from tests.support.screen import layout_faults

pytestmark = pytest.mark.graphics


def join(driver, served, room, **more):
    driver.app.go(RemoteServer(Address.parse(served.invite)), Enter(room.code, **more))
    driver.until(lambda: driver.table and driver.scene and not driver.app.context.dialogs)
    driver.until(lambda: not driver.app.context.session.pending)  # Earlier chat counts as old.


def test_a_guest_in_the_replay_is_asked_to_the_rematch(window, serve, guests):
    served, driver = serve(), window()
    room = guests.run(guests.arrive(served.invite, "Bo").create, "domination")
    join(driver, served, room)
    guests.run(room.resign)
    driver.click("replay")
    driver.sees("Replay: World")
    assert "chat" not in driver.page.widgets
    guests.run(room.start)
    driver.sees("Your next match has begun")
    driver.click("go to the match")
    driver.until(lambda: "hint" in driver.page.widgets or "seats" in driver.page.widgets)
    assert driver.table.info.match.number == 2 and not driver.app.context.dialogs


def test_someone_who_comes_later_reads_chat_and_events_in_their_order(window, serve, guests):
    served, driver = serve(), window()
    bo = guests.arrive(served.invite, "Bo")
    room = guests.run(bo.create, "domination", ["me", "me"], start=False)
    guests.run(room.chat, "before")
    guests.run(room.start)
    for word in ("first", "second"):
        guests.run(room.act, {"type": "end_turn"})
        guests.run(room.chat, word)
    guests.run(room.act, {"type": "end_turn"})
    join(driver, served, room, seat=False)
    driver.sees("Bo: second")
    lines = [line.text for line in driver.table.log if line.tone in ("chat", "highlight")]
    assert [text.split(".")[0] for text in lines] == [
        "Bo: before", "Round 1", "Bo: first", "Round 2", "Bo: second", "Round 2",
    ]  # fmt: skip


@pytest.mark.parametrize(("game", "seats"), [("kale", ["me", "me"]), ("nations", [])])
def test_the_chat_drawer_leaves_the_pitch_whole(window, serve, guests, game, seats):
    served, driver = serve(), window()
    room = guests.run(guests.arrive(served.invite, "Bo").create, game, seats)
    join(driver, served, room, seat=False)
    areas, draw = [], driver.scene.draw
    driver.scene.draw = lambda ui, stage, area: (areas.append(area.copy()), draw(ui, stage, area))
    driver.press("t")
    driver.find("chat")
    assert areas[-1].right < driver.page.widgets["chat"].x
    assert layout_faults(driver.page, driver.app.ui.window) == []


@pytest.mark.parametrize(("game", "seats"), [("kale", ["me", "me"]), ("nations", [])])
def test_in_the_smallest_window_the_chat_covers_no_control(window, serve, game, seats):
    driver = window((400, 540))
    driver.app.go(RemoteServer(Address.parse(serve().invite)), Create(game, seats))
    driver.until(lambda: driver.table and driver.scene and not driver.app.context.session.pending)
    driver.click("drawer")
    driver.fill("chat", "What a save")
    driver.press("RETURN")
    driver.sees("Player: What a save")
    driver.step(12, dt=1)  # That is longer than a new line is shown with the drawer closed.
    assert driver.page.says("Player: What a save")
    widgets = dict(driver.page.widgets)
    top = widgets.pop("chat").y
    assert [name for name, rect in widgets.items() if rect.bottom > top] == []


def test_a_long_run_of_events_does_not_push_chat_out_of_the_log():
    log = Log()
    log.add(Line("Bo: hello", "chat"))
    for number in range(2 * MAX_LINES):
        log.add(Line(f"Roll {number}"))
    assert ([line.text for line in log.talk()], len(list(log))) == (["Bo: hello"], MAX_LINES)
