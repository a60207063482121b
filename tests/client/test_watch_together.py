"""Tests of how a window follows and moves the playhead of a room that watches a replay together."""

from types import SimpleNamespace

import pytest
import trio

from playhall.errors import Refused
from playhall.protocol.address import Address
from playhall.protocol.messages import Playhead
from playhall_client.session.intents import Enter
from playhall_client.session.replay.shared import REQUEST_SECONDS, SharedReplay
from playhall_client.session.servers import RemoteServer
from tests.client.test_review import a_match
from tests.support.played import play_at_random


class Watcher:
    """A `SharedReplay` on a clock of the test's, whose requests the test answers."""

    def __init__(self, *, owner=False):
        self.now, self.requests, self.warnings = 0.0, [], []
        room = SimpleNamespace(room="ROOM")
        table = SimpleNamespace(owned=owner, info=room, warn=self.warnings.append)
        self.shared = SharedReplay(table, lambda *ask: self.requests.append(ask), lambda: self.now)

    def hear(self, step, seconds=0.0, *, paused=False, speed=1):
        self.shared.follow(
            Playhead(room="ROOM", step=step, seconds=seconds, paused=paused, speed=speed)
        )
        self.shared.update()

    def load(self):
        self.shared.load(a_match())
        self.shared.update()
        return self.shared.player

    def wait(self, seconds):
        self.now += seconds
        self.shared.update()

    def answer(self):
        """Answer the oldest request, and return the calls that it made."""
        (_, request, answered), calls = self.requests.pop(0), []

        async def note(*arguments, **options):
            calls.append((*arguments, options))

        trio.run(request, SimpleNamespace(seek=note, pace=note))
        answered(None)
        return calls


def test_time_runs_while_the_replay_is_downloaded():
    watcher = Watcher()
    watcher.hear(3, 0.5, speed=2)
    watcher.wait(4)
    player = watcher.load()
    assert player.position == pytest.approx(player.times[3] + 0.5 + 2 * 4)


def test_a_near_playhead_is_reached_by_playing_and_a_far_one_by_a_jump():
    watcher = Watcher()
    player = watcher.load()
    watcher.hear(3)
    table = player.table
    for late in (0.3, 0.1):
        watcher.hear(3, late)
    watcher.wait(0.5)
    assert player.table is table
    assert player.position == pytest.approx(player.times[3] + 0.6, abs=0.06)
    watcher.hear(12)
    assert player.table is not table and player.step == 12


def test_one_step_forward_is_animated_and_one_back_is_not():
    watcher = Watcher()
    player = watcher.load()
    watcher.hear(3, paused=True)
    table = player.table
    watcher.hear(4, paused=True)
    watcher.wait(60)
    assert player.table is table and (player.step, player.paused) == (4, True)
    watcher.hear(3, paused=True)
    assert player.table is not table and player.step == 3


def test_a_drag_is_shown_at_once_but_sends_few_requests_of_which_the_last_is_its_end():
    watcher, sent = Watcher(owner=True), []
    player = watcher.load()
    watcher.hear(0, paused=True)
    for frame in range(1, 61):
        player.seek(frame / 6)
        watcher.wait(1 / 60)
        assert player.position == pytest.approx(frame / 6)
        sent += watcher.answer() if watcher.requests else []
    watcher.wait(REQUEST_SECONDS)
    sent += watcher.answer()
    assert len(sent) <= 1 / REQUEST_SECONDS + 1
    step, seconds, options = sent[-1]
    assert (player.times[step] + seconds, options) == (pytest.approx(10), {"paused": True})


def test_an_owner_whose_request_is_refused_returns_to_the_rooms_playhead():
    watcher = Watcher(owner=True)
    player = watcher.load()
    watcher.hear(2, paused=True)
    player.step_by(5)
    watcher.wait(0.1)
    watcher.requests.pop()[2](Refused("too_fast", "Slow down."))
    watcher.wait(0.1)
    assert (player.step, watcher.warnings, watcher.requests) == (2, ["Slow down."], [])


@pytest.fixture
def hall(serve, guests):
    """Return a server's invite, a guest there, and the id of a match that they have finished."""
    invite = serve(PLAYHALL_EXHIBITIONS="false").invite
    halls = [guests.arrive(invite, name) for name in ("Ada", "Bo")]
    return invite, halls[0], guests.run(play_at_random, halls, "domination", turns=10)


@pytest.mark.graphics
def test_a_guest_follows_the_owner_to_a_better_move_and_into_the_highlights(window, guests, hall):
    invite, ada, match = hall
    room, driver = guests.run(ada.watch_together, match, step=4, paused=True), window()
    driver.app.go(RemoteServer(Address.parse(invite)), Enter(room.code))
    driver.sees("Ada is in control")
    screen = driver.app.screen
    player, findings = screen.replay_player, driver.until(lambda: screen.review.findings)
    for key in ("SPACE", "PERIOD", "RIGHT", "h", "r"):
        driver.press(key)
    assert (player.step, player.paused, player.reviewing) == (4, True, False)
    assert not {"seek", "toggle", "highlights"} & set(driver.page.widgets)
    assert driver.table.update is None

    worst = max(
        (swing for own in findings.costliest for swing in own), key=lambda swing: swing.cost
    )
    guests.run(room.seek, worst.step - 1)
    driver.until(lambda: player.table.better == worst.best)
    guests.run(room.chat, "Look at this")
    driver.sees("Ada: Look at this")

    guests.run(room.seek, len(player.times) - 1)
    driver.until(lambda: player.table.update.result)
    start = max(player.times[findings.biggest[0].step] - 2, 0)
    guests.run(room.seek, 0, start, paused=False)
    driver.sees(f"1 of {len(findings.biggest)}")
    guests.run(room.leave)
    driver.sees("You are in control")
    driver.click("back")
    driver.sees("Lobby")


@pytest.mark.graphics
def test_a_replay_is_shared_paused_where_it_stands_and_its_owner_moves_others(window, guests, hall):
    (invite, ada, _), driver = hall, window()
    driver.app.go(RemoteServer(Address.parse(invite)), None)
    driver.click("history")
    assert driver.find("together:0")
    driver.click("replay:0")
    driver.click("step_on")
    driver.app.screen.replay_player.step_by(5 - driver.app.screen.replay_player.step)
    driver.click("together")
    driver.click("submit")
    driver.sees("You are in control")
    player = driver.app.screen.replay_player
    room = guests.run(ada.watch, driver.table.info.room)
    driver.until(lambda: room.update and room.step == 5)
    driver.click("step_on")
    driver.click("pace")
    driver.until(lambda: (room.step, room.info.speed) == (6, 2))
    driver.click("turning_point")
    step = driver.app.screen.review.findings.turning_point.step - 1
    driver.until(lambda: room.step == step)
    assert (player.step, player.paused, room.info.paused) == (step, True, True)


@pytest.mark.graphics
def test_a_window_too_small_for_the_chat_counts_its_unread_lines(window, guests, hall):
    (invite, ada, _), driver = hall, window((420, 600))
    driver.app.go(RemoteServer(Address.parse(invite)), None)
    for name in ("history", "together:0", "submit"):
        driver.click(name)
    driver.find("switch")
    guests.run(guests.run(ada.watch, driver.table.info.room).chat, "Why that?")
    driver.sees(" · Chat (1)")
