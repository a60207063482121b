"""AtWar Mini's shortcuts and guided turn, played in the window by clicks and keys."""

import pygame
import pytest

from playhall.games.atwar import AtWar
from playhall.protocol.address import Address
from playhall.protocol.limits import MESSAGES_PER_SECOND
from playhall_client.session.intents import Create
from playhall_client.session.servers import RemoteServer
from tests.support.atwar_positions import BIG_TURN, prepared, server_command
from tests.support.driver import offline
from tests.support.screen import layout_faults
from tests.support.slow_link import slow_link

pytestmark = pytest.mark.graphics

WIDE, PORTRAIT = (1280, 720), (420, 800)
LONG_FIGHT = "NAW:0x60 NAE:1x60"


@pytest.fixture
def board(window, monkeypatch):
    """Return a function that opens a hot-seat match from a prepared position."""

    def open_board(text, size=WIDE, **fields):
        monkeypatch.setattr(AtWar, "setup", prepared(text, **fields))
        return offline(window, "atwar", ["me", "me"], size, seed=1)

    return open_board


def online(window, port, size=WIDE):
    driver = window(size)
    server = RemoteServer(Address.parse(f"127.0.0.1:{port}"))
    driver.app.go(server, Create("atwar", ["me", "me"], seed=1))
    driver.find("end_turn")
    return driver


def armies(driver, *codes):
    return [driver.view["tiles"][code]["armies"] for code in codes]


def logged(driver, tone):
    return [str(line) for line in driver.table.log if line.tone == tone]


def settle(driver):
    driver.until(lambda: driver.scene.orders.state == AtWar().load(driver.view))
    driver.hurry_until(lambda: not driver.scene.orders.assault and driver.scene.settled)


def hold(driver, widget, frames):
    """Press as a finger does, with no hovering beforehand, and let go after some frames."""
    press = {"pos": driver.find(widget), "button": pygame.BUTTON_LEFT}
    driver.app.feed(pygame.Event(pygame.MOUSEBUTTONDOWN, **press))
    driver.step(frames)
    driver.app.feed(pygame.Event(pygame.MOUSEBUTTONUP, **press))
    driver.step()


def assert_the_big_turn_was_played(driver):
    driver.until(lambda: driver.view["seat"] == 1)
    assert [driver.view["tiles"][code]["owner"] for code in ("NAE", "WEU", "NEU")] == [0, 0, 0]
    assert armies(driver, "SAW", "CAW", "NAW", "NAE", "NEU") == [1, 1, 1, 1, 3 + 8]
    assert logged(driver, "warning") == []
    placed, *fights, marched = logged(driver, "event")
    assert placed == "Player reinforced North America West ×14"
    assert len(fights) == 3 + 2  # Each fight and each follow-up has one line.
    assert marched == "Player moved 8 armies from South America West to Northern Europe"


@pytest.mark.parametrize(("size", "delay"), [(WIDE, 0), (WIDE, 0.15), (PORTRAIT, 0.15)])
def test_14_troops_three_conquests_and_a_march_take_at_most_12_clicks(window, serve, size, delay):
    command = server_command(BIG_TURN, troops=14)
    served = serve(command=command, PLAYHALL_MESSAGES_PER_SECOND=MESSAGES_PER_SECOND)
    attacks = ["size:all", "tile:NAW", "tile:NAE", "follow_up", "tile:WEU", "follow_up", "tile:NEU"]
    march = ["phase:move", "tile:SAW", "tile:NEU", "end_turn"]
    assert len(attacks + march) <= 12
    with slow_link(served.port, delay) as port:
        driver = online(window, port, size)
        for widget in attacks:
            driver.click(widget)
        driver.find("follow_up")
        for widget in march:
            driver.click(widget)
        assert_the_big_turn_was_played(driver)


def test_the_same_turn_is_played_by_keys_alone(board):
    driver = board(BIG_TURN, troops=14)

    def press(*keys):
        for key in keys:
            driver.press(key)

    def conquer(*arrows):
        press(*arrows, "SPACE")
        driver.find("follow_up")

    press("q", "SPACE", "SPACE")
    conquer("RIGHT")
    conquer("f", "RIGHT")
    conquer("f", "UP")
    press("3", "DOWN", "LEFT", "DOWN", "LEFT", "DOWN", "SPACE")
    assert driver.scene.orders.source == "SAW"
    press("UP", "UP", "RIGHT", "RIGHT", "UP", "RETURN", "e")
    assert_the_big_turn_was_played(driver)


def test_holding_places_troop_after_troop_until_none_is_left(board):
    driver = board(BIG_TURN, troops=14)
    hold(driver, "tile:NAW", 10)
    settle(driver)
    placed = 14 - driver.view["troops"]
    assert 2 <= placed <= 4  # A second, of which the first 0.4 s could still be a click.
    hold(driver, "tile:CAW", 40)
    settle(driver)
    assert armies(driver, "NAW", "CAW") == [6 + placed, 1 + 14 - placed]
    assert logged(driver, "warning") == []


def test_holding_the_space_bar_places_too(board):
    driver = board(BIG_TURN, troops=14)
    driver.press("SPACE")
    driver.key("SPACE", down=True, frames=40)
    driver.key("SPACE", down=False)
    settle(driver)
    assert armies(driver, "NAW") == [20]


def test_a_chosen_number_is_placed_and_then_the_rest(board):
    driver = board(BIG_TURN, PORTRAIT, troops=14)
    driver.click("number:less")
    driver.press("MINUS")
    driver.click("tile:NAW")
    driver.click("tile:CAW")
    settle(driver)
    assert armies(driver, "NAW", "CAW") == [6 + 12, 1 + 2]


def test_a_click_on_an_enemy_after_the_last_troop_is_one_roll(board):
    driver = board(LONG_FIGHT, troops=1)
    driver.click("tile:NAW")
    driver.sees("ATTACK")
    driver.click("tile:NAW")  # Whoever selects the source from habit keeps it.
    driver.click("tile:NAE")
    settle(driver)
    assert sum(armies(driver, "NAW", "NAE")) == 121 - 2


def test_an_assault_stops_at_the_floor(board):
    driver = board("NAW:0x12 NAE:1x60", phase="attack")
    for _ in range(5):
        driver.click("number:more")
    driver.click("tile:NAW")
    driver.click("tile:NAE")
    settle(driver)
    assert armies(driver, "NAW")[0] in (6, 7)  # A roll can cost two armies.
    driver.click("tile:NAE")
    assert logged(driver, "warning") == [
        "One roll could take North America West below your floor, 6."
    ]


@pytest.mark.parametrize("stop", ["stop", "tile:OCA", "ESCAPE"])
def test_an_assault_can_be_stopped(board, stop):
    driver = board(LONG_FIGHT, phase="attack")
    for widget in ("size:all", "tile:NAW", "tile:NAE"):
        driver.click(widget)
    driver.until(lambda: driver.table.update.step >= 2)
    (driver.press if stop == "ESCAPE" else driver.click)(stop)
    settle(driver)
    assert driver.table.update.step <= 5 and not driver.app.context.dialogs
    assert driver.scene.orders.source == "NAW"


def test_part_of_the_armies_follow_up_a_conquest(board):
    driver = board("NAW:0x40", phase="attack")
    for widget in ("size:all", "tile:NAW", "tile:NAE"):
        driver.click(widget)
    driver.find("follow_up")
    (left,) = armies(driver, "NAW")
    driver.click(driver.page.widgets["slider"].at(0.01, 0.5))
    driver.press("EQUALS")
    driver.sees("Follow up with 2")
    driver.click("follow_up")
    settle(driver)
    assert (armies(driver, "NAW", "NAE"), driver.view["phase"]) == ([left - 2, 3 + 2], "attack")


def test_only_a_march_goes_past_a_neighbour_and_only_over_own_land(board):
    driver = board("NAW:0x9 CAW:0x4 SAW:0x1 OCA:0x1", phase="move")
    for widget in ("tile:NAW", "tile:SAW", "size:all", "tile:NAW", "tile:OCA"):
        driver.click(widget)
    assert logged(driver, "warning") == [
        "South America West does not border North America West. Choose March to go there.",
        "No path of your own territories leads from North America West to Oceania.",
    ]
    for widget in ("tile:NAW", "number:less", "tile:SAW"):
        driver.click(widget)
    settle(driver)
    assert armies(driver, "NAW", "CAW", "SAW") == [2, 4, 8]


def test_the_phase_strip_goes_back_from_move_to_attack(board):
    driver = board(BIG_TURN, phase="move")
    driver.click("phase:attack")
    settle(driver)
    assert (driver.view["phase"], driver.view["actions"]) == ("attack", 2)


@pytest.mark.parametrize("control", ["end_turn", "phase:move"])
def test_troops_are_thrown_away_only_after_a_question(board, control):
    driver = board(BIG_TURN, PORTRAIT, troops=14)
    driver.click(control)
    driver.find("forfeit")
    assert driver.page.says("14 troops left to place")
    driver.press("RETURN")
    driver.step(5)
    assert (driver.table.update.step, driver.app.context.dialogs) == (0, [])
    driver.click(control)
    driver.click("forfeit")
    driver.until(lambda: logged(driver, "warning"))
    assert logged(driver, "warning") == ["Warning: Player forfeits 14 unplaced troops."]


def test_a_march_goes_on_after_the_server_restarts(window, serve):
    command = server_command("NAW:0x100 CAW:0x1 SAW:0x1", troops=0)
    served = serve(command=command)
    driver = online(window, served.port)
    for widget in ("phase:move", "size:all", "tile:NAW"):
        driver.click(widget)
    settle(driver)
    driver.click("tile:SAW")
    served.process.kill()
    serve("--port", str(served.port))
    driver.until(lambda: armies(driver, "NAW", "CAW", "SAW") == [1, 1, 100])
    assert logged(driver, "warning") == []


@pytest.mark.parametrize("size", [WIDE, PORTRAIT])
def test_chat_stays_in_view_while_the_dice_fill_the_log(window, size):
    driver = offline(window, "atwar", ["normal", "normal", "me"], size, seed=2)
    driver.table.say("Watch Brazil", lambda: None)
    driver.sees("Player: Watch Brazil")
    for number in (2, 3):
        driver.click("end_turn")
        driver.click("forfeit")
        driver.until(lambda n=number: driver.view["round"] == n and driver.table.my_move)
        settle(driver)
    assert len(logged(driver, "event")) > 15
    assert sum("Watch Brazil" in text for text, _, _ in driver.page.texts) == 1


@pytest.mark.parametrize(
    ("seed", "size"), [(1, WIDE), (2, PORTRAIT), (3, (800, 540)), (4, WIDE), (5, PORTRAIT)]
)
def test_clicking_what_the_guide_points_at_plays_a_whole_turn(window, seed, size):
    driver = offline(window, "atwar", ["me", "me", "me"], size, newcomer=True, seed=seed)
    driver.click("guide:accept")
    driver.step(20)
    for _ in range(20):
        settle(driver)
        if driver.view["seat"]:
            break
        if size in (WIDE, PORTRAIT):  # In the smallest window, a label floats over other tiles.
            assert layout_faults(driver.page, driver.app.ui.window) == []
        driver.click(driver.until(lambda: driver.scene.instruction().target).centre)
    assert driver.page.says("That was a whole turn")
    assert any("attacked" in line for line in logged(driver, "event"))
    assert logged(driver, "warning") == []
