"""The window shows one hand at a time in hot-seat play, and a replay from any seat."""

import threading
from dataclasses import replace
from types import SimpleNamespace

import pytest

from playhall.positions import as_seen_by, match_at
from playhall.protocol.address import Address
from playhall_client import table as tables
from playhall_client.kit import Director, Scene, draw_backdrop
from playhall_client.look import Cast, looks
from playhall_client.screens.match.winners import who_wins
from playhall_client.screens.notices import Notice
from playhall_client.screens.replay import viewpoint
from playhall_client.screens.replay.words import Narrator
from playhall_client.session import bots
from playhall_client.session.intents import Create, Enter
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.servers import RemoteServer
from playhall_server.bots.registry import BotRegistry
from tests.support.driver import offline
from tests.support.screen import layout_faults
from tests.support.whist import FOLDER, cards, whist_installed

pytestmark = pytest.mark.graphics

SIZES = [(1280, 720), (420, 800)]


@pytest.fixture(autouse=True)
def whist(tmp_path):
    with whist_installed(tmp_path / "site") as module:
        yield module


@pytest.fixture
def served(serve, tmp_path):
    """Start a server that has the game, or with flags start it again."""
    (info := tmp_path / "rules" / "whist_rules-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: whist-rules\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[playhall.games]\nwhist = whist:Whist\n")
    path = f"{FOLDER}:{info.parent}:{tmp_path / 'site'}"
    return lambda *flags: serve(*flags, PYTHONPATH=path)


class SlowScene(Scene):
    """It shows each step two seconds late, and writes out every card that it knows of."""

    def __init__(self, props, update):
        super().__init__(props, update)
        self.director = Director(update.view, lambda event: 2.0)

    def hear(self, update):
        self.director.add(update.events, update.view)

    def draw(self, ui, stage, area):
        draw_backdrop(ui, stage)
        self.director.advance(ui.dt)
        table = self.table
        for card in sorted(cards([self.director.shown, table.update, list(table.log), table.hint])):
            ui.paint.text(area.cut_top(16), card)


@pytest.fixture
def slow_scene(whist):
    """The fixture `whist` takes this look away again."""
    looks()["whist"] = replace(whist.LOOK, scene=f"{__name__}:SlowScene")


def watched(driver):
    """Return a list that gets the viewer and the cards on the screen, for each frame from now."""
    frames, step = [], driver.app.step

    def noting(dt):
        viewer = []
        draw = driver.app._draw
        driver.app._draw = lambda dt: (
            viewer.append(driver.table and driver.table.viewer),
            draw(dt),
        )
        step(dt)
        driver.app._draw = draw
        frames.append((viewer[0], cards(driver.page.texts)))

    driver.app.step = noting
    return frames


def play(driver, action=None):
    step = driver.table.update.step
    driver.table.act(action or driver.table.update.legal[0])
    driver.until(lambda: driver.table.update.step > step)


def lift(driver):
    driver.click("show_hand")
    driver.until(lambda: driver.table.my_move)
    driver.step()


def test_no_frame_shows_a_hand_but_the_one_asked_for_even_in_a_scene_that_lags(window, slow_scene):
    driver = offline(window, "whist", ["me", "me", "me", "normal"], seed=1)
    table, frames, again = driver.table, watched(driver), 0
    public = {table.view["turned"]}
    while not table.update.result:
        driver.until(lambda: table.awaited is not None)
        seat = table.awaited
        driver.sees(f"I am {table.cast.names[seat]}: show my hand")
        assert (table.view["hand"], table.update.legal, table.my_move) == ([], [], False)
        public |= cards([line.text for line in table.log if " played " in line.text])
        driver.find("show_hand")
        assert all(shown <= public for viewer, shown in frames if viewer is None)
        frames.clear()
        lift(driver)
        hand = set(table.view["hand"])
        assert (table.viewer, frames[-1][1] - public) == (seat, hand)
        play(driver)
        while table.my_move:  # Whoever takes a trick with its last card leads the next.
            again += 1
            assert (table.viewer, "show_hand" in driver.page.widgets) == (seat, False)
            play(driver)
        assert all(viewer in (seat, None) for viewer, _ in frames)
    assert again and table.viewer is None
    assert sum(line.text.endswith("passed a card") for line in table.log) == 4


def test_the_hand_is_covered_while_a_bot_thinks(window, monkeypatch):
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "1000")
    for seed in range(20):
        driver = offline(window, "whist", ["me", "normal", "me", "normal"], seed=seed)
        if driver.table.awaited is not None:
            break
    lift(driver)
    play(driver)
    table = driver.table
    assert (table.update.to_move % 2, table.viewer, table.view["hand"]) == (1, None, [])
    assert "show_hand" not in driver.page.widgets


def test_hints_refusals_and_dialogs_go_with_the_hand(window, monkeypatch, whist):
    monkeypatch.setattr(bots, "_registry", lambda: BotRegistry({"whist": {"hard": whist.normal}}))
    driver = offline(window, "whist", ["me"] * 4)
    assert "hint" not in driver.page.widgets
    lift(driver)
    driver.click("hint")
    driver.sees("Hint: give")
    card = driver.view["hand"][0]
    driver.table.warn(f"You hold the {card}.")
    driver.scene.props.show(Notice("Your best card", card))
    play(driver)
    assert cards([driver.page.texts, list(driver.table.log), driver.table.hint]) == set()


@pytest.mark.parametrize("size", SIZES)
def test_it_is_played_by_keys_and_is_covered_when_it_is_opened_again(window, size):
    driver = offline(window, "whist", ["me"] * 4, size)
    driver.find("show_hand")
    assert layout_faults(driver.page, driver.app.ui.window) == []
    driver.press("RETURN")
    giver, hand = driver.table.viewer, driver.view["hand"]
    assert (len(hand), driver.table.update.step) == (7, 0)
    driver.press("RIGHT")
    driver.key("RETURN", down=True)
    driver.key("RETURN", down=False, frames=0)
    driver.until(lambda: driver.table.update.step == 1)
    driver.press("RETURN")
    assert driver.table.viewer is None, "a second press lifted the next player's cover"
    lift(driver)
    play(driver)
    lift(driver)
    assert (driver.table.viewer, hand[1] in driver.view["hand"]) == ((giver + 2) % 4, True)
    driver = window(size)
    frames = watched(driver)
    driver.click("history")
    driver.click("continue:0")
    driver.find("show_hand")
    assert ({viewer for viewer, _ in frames}, driver.view["hand"]) == ({None}, [])


def test_a_reconnect_lifts_no_cover(window, served, slow_scene):
    server, driver = served(), window()
    driver.app.go(RemoteServer(Address.parse(server.invite)), Create("whist", ["me"] * 4))
    lift(driver)
    play(driver)
    frames, before = watched(driver), driver.table.update
    server.process.kill()
    driver.sees("The link is down")
    served("--port", str(server.port))
    driver.until(lambda: driver.table.update is not before)
    driver.find("show_hand")
    assert set().union(*(shown for _, shown in frames)) == {driver.view["turned"]}
    lift(driver)
    assert len(driver.view["hand"]) == 7


def test_with_no_public_view_the_whole_scene_is_covered(window, slow_scene, monkeypatch):
    apply = tables.Table.apply_update
    monkeypatch.setattr(
        tables.Table,
        "apply_update",
        lambda table, new: apply(table, replace(new, public_view=None)),
    )
    driver = offline(window, "whist", ["me"] * 4)
    frames = watched(driver)
    for _ in range(2):
        driver.find("show_hand")
        assert (driver.table.view, isinstance(driver.scene, SlowScene)) == ({}, False)
        lift(driver)
        assert frames[-1][1] == {*driver.view["hand"], driver.view["turned"]}
        play(driver)
    assert not any(shown for viewer, shown in frames if viewer is None)
    driver.click("resign")
    driver.click("resign:confirm")
    driver.sees("Dice verified")


def finished(guests, server, seats=("normal", "me", "normal", "normal")):
    """Return Ada's hall, and the replay of a match that she has played."""

    async def match():
        room = await ada.create("whist", seats, seed=3)
        async for _ in room.turns():
            await room.act(room.legal[0])
        replay = await room.replay()
        await room.leave()
        return replay

    ada = guests.arrive(server.invite, "Ada")
    return ada, guests.run(match)


def passed_cards(table):
    return cards([line.text for line in table.log if " passed " in line.text])


def choose(driver, seat):
    driver.click("viewer")
    driver.click(f"viewer:{seat}")
    driver.until(lambda: driver.app.screen.replay_player.table.viewer == seat)


@pytest.mark.parametrize("size", SIZES)
def test_a_replay_opens_from_the_own_seat_and_is_seen_from_any_other(window, guests, served, size):
    _, replay = finished(guests, served())
    given = {step.seat: step.action["card"] for step in replay.steps[1:5]}
    hands, driver = match_at(replay, 9).state.hands, window(size, name="Ada")
    driver.app.context.play_replay(replay)
    player = driver.app.context.replay_player
    player.step_by(9)
    assert passed_cards(player.table) == set()
    playhead = player.step, player.position, player.jumps, player.paused
    driver.until(lambda: player.table.viewer == 1)
    assert passed_cards(player.table) == {given[1], given[3]}
    for seat, hand, passed in ((2, hands[2], {given[0], given[2]}), (None, [], set())):
        choose(driver, seat)
        assert (set(player.table.view["hand"]), passed_cards(player.table)) == (set(hand), passed)
        assert (player.step, player.position, player.jumps, player.paused) == playhead
        assert layout_faults(driver.page, driver.app.ui.window) == []


def test_the_replay_plays_on_while_a_side_is_worked_out_and_the_last_choice_holds(
    window, guests, served, monkeypatch
):
    release = threading.Event()

    def slowly(replay, seat):
        assert seat != 0 or release.wait(30)
        return as_seen_by(replay, seat)

    monkeypatch.setattr(viewpoint, "as_seen_by", slowly)
    driver = window(name="Fan")
    driver.app.context.play_replay(finished(guests, served())[1])
    player = driver.app.context.replay_player
    driver.step()
    driver.press("v")
    driver.until(lambda: player.step >= 3)
    assert player.viewer is None
    choose(driver, 3)
    release.set()
    driver.until(lambda: 0 in driver.app.screen._viewpoint._sides)
    assert player.table.viewer == 3


def test_a_replay_that_cannot_be_run_again_plays_as_a_spectators(window, guests, served):
    _, replay = finished(guests, served())
    driver = window(SIZES[1], name="Ada")
    driver.app.context.play_replay(replace(replay, header=replace(replay.header, version=7)))
    driver.sees("This is what a spectator saw. It was played under version 7")
    player = driver.app.context.replay_player
    driver.until(lambda: player.step >= 5)
    assert (player.table.view["hand"], passed_cards(player.table)) == ([], set())
    assert "viewer" not in driver.page.widgets
    assert layout_faults(driver.page, driver.app.ui.window) == []


def test_a_guest_who_watches_together_chooses_their_own_seat(window, guests, served):
    ada, replay = finished(guests, server := served())
    room, driver = guests.run(ada.watch_together, replay.header.id, step=9, paused=True), window()
    driver.app.go(RemoteServer(Address.parse(server.invite)), Enter(room.code))
    choose(driver, 3)
    player = driver.app.screen.replay_player
    assert (player.step, player.table.viewer) == (9, 3)
    guests.run(room.seek, 20, paused=True)
    driver.until(lambda: player.step == 20)
    assert set(player.table.view["hand"]) == set(match_at(replay, 20).state.hands[3])


def test_the_result_and_the_bar_name_both_winners(window):
    driver = offline(window, "whist", ["me", "normal", "normal", "normal"])
    names = driver.table.cast.names
    driver.click("resign")
    driver.sees("may end the match for everyone")
    driver.click("resign:confirm")
    driver.sees("Dice verified")
    texts = [text for text, _, _ in driver.page.texts]
    assert texts.count(f"{names[1]} and {names[3]} win") == 2


@pytest.mark.parametrize(
    ("winners", "words"),
    [([], "A draw"), ([0], "Ada wins"), ([2], "You win"), ([0, 2], "You and Ada win"),
     ([0, 1, 3], "Ada, Bo and Di win")],
)  # fmt: skip
def test_the_winners_in_words(winners, words):
    assert who_wins(Cast(["Ada", "Bo", "Cy", "Di"], you=2), winners) == words


def test_a_review_counts_the_second_partner_as_a_winner(guests, served):
    _, replay = finished(guests, served())
    words, first = Narrator(ReplayPlayer(replay), {}), replay.result["winner"]
    names = replay.header.names
    chosen = [0.2 if seat % 2 == first else -0.2 for seat in range(4)]
    review = SimpleNamespace(chances=[[0.25] * 4] * len(replay.steps))
    findings = SimpleNamespace(chosen=chosen, rolled=[0.0] * 4, review=review)
    assert f"You and {names[first]} won" in words.verdict(findings, first + 2)
    assert f"{names[first]} and {names[first + 2]} won" in words.verdict(findings, None)
    assert "You lost" in words.verdict(findings, first + 1)
