import random
from types import SimpleNamespace

import pytest

from playhall.games.domination import battle
from playhall.games.domination.model import square_name
from playhall_client.games.domination import LOOK
from playhall_client.games.domination.odds import needle_at
from playhall_client.games.domination.orders import promising_orders
from playhall_client.games.domination.timing import states_after_events
from playhall_client.look import Cast
from playhall_client.ui import theme
from playhall_server.games.domination import normal
from tests.shared.games.test_domination import STEAL_CHANCE, board, drawn, send
from tests.support.driver import offline
from tests.support.screen import layout_faults


def test_a_step_is_shown_as_the_battle_then_the_steal_then_the_new_armies():
    before, match = (board("a4 b1 b1 b9", steal=STEAL_CHANCE, actions=1) for _ in range(2))
    states = states_after_events(before.state, send(match), match.state)
    boards = [drawn(SimpleNamespace(state=state)) for state in states]
    assert boards[:3] == ["a1 a3 b1 b9", "a1 a3 a1 b9", "a1 a3 a4 b9"]


def test_the_needle_stops_on_the_outcome_that_came():
    for armies in ((5, 4), (2, 1), (40, 2), (3, 1)):
        chances = battle.chances(*armies)
        assert [needle_at(chances, came, 1)[1] for came in chances] == list(chances)


@pytest.mark.graphics
@pytest.mark.parametrize(("size", "squares"), [((1280, 720), "5x4"), ((420, 800), "6x6")])
def test_a_battle_shows_its_odds_and_keeps_its_outcome_until_the_needle_stops(
    window, size, squares
):
    driver, rng = (
        offline(window, "domination", ["me", "me"], size, seed=4, options={"size": squares}),
        random.Random(0),
    )
    while True:
        view, step = driver.view, driver.table.update.step
        order = normal(view, driver.table.update.legal, rng)
        source, target = (view["squares"][order.get(end, 0)] for end in ("source", "target"))
        if order["type"] == "send" and target["owner"] == 1 - view["seat"] and target["armies"] > 1:
            break
        driver.table.act(order)
        driver.until(lambda step=step: driver.table.update.step > step)
    driver.until(lambda: driver.scene.settled)
    names = [square_name(order[end], view["width"]) for end in ("source", "target")]
    driver.click(f"square:{names[0]}")
    driver.point(f"square:{names[1]}")
    odds = (source["armies"] - 1) / (source["armies"] - 1 + target["armies"])
    driver.sees(f"{(0.45 if source['armies'] > 2 else 0.9) * odds:.1%}")
    assert layout_faults(driver.page, driver.app.ui.window) == []
    fight = f"{names[0]} ({source['armies']}) attacked {names[1]}"
    driver.click(f"square:{names[1]}")
    driver.until(lambda: not driver.scene.director.caught_up)
    assert not driver.page.says(fight) and "end_turn" not in driver.page.widgets
    driver.sees(fight)


@pytest.mark.graphics
def test_space_shows_the_cursor_and_a_double_click_selects(window):
    driver = offline(window, "domination", ["me", "me"], (420, 800), seed=4)
    driver.press("SPACE")
    source = square_name(driver.scene.orders.cursor, 5)
    driver.click(f"square:{source}")
    driver.in_one_frame("click")
    driver.step(5)
    assert driver.page.says(f"Send 2 from {source}") and not driver.page.says("see the odds")


@pytest.mark.graphics
def test_a_spectator_and_a_pause_are_told_what_is_going_on(window, monkeypatch):
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "1000")
    driver = offline(window, "domination", ["normal", "normal"], (420, 800))
    assert driver.page.says("You are watching")
    driver.press("p")
    driver.sees("Press P to resume")


@pytest.mark.graphics
def test_a_long_name_leaves_room_for_its_turn_and_a_slow_answer_is_explained(window, monkeypatch):
    driver = offline(window, "domination", ["me", "me"], (420, 800))
    driver.table.cast = Cast(["W" * 24] * 2)
    driver.step()
    assert driver.page.says("…’s turn")
    monkeypatch.setattr(driver.table, "act", lambda *_: None)
    driver.press("e")
    driver.sees("Your order is on its way")


@pytest.mark.parametrize(
    ("squares", "orders"),
    [
        ("a9 b1 b1 b1", [(0, 1)]),
        ("a2 b9 b1 b1", []),
        ("a5 a1 b1 b1", []),
        ("a1 a5 . b9", [(1, 2)]),
    ],
)
def test_end_turn_stands_out_only_when_no_square_is_likely_to_be_gained(squares, orders):
    assert promising_orders(board(squares).state) == orders


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_a_fair_start_is_offered_beside_the_start_button(window, size):
    driver = window(size)
    for name in ("game:domination", "play", "option:fair_start", "start"):
        driver.click(name)
    driver.until(lambda: driver.table.update)
    assert driver.table.info.options["fair_start"]


def test_a_choice_is_described_in_a_few_words():
    view, cast = board("a4 b1 / . a2").view(), Cast(["Ada", "Bo"])
    attack, take = ({"type": "send", "source": 0, "target": target} for target in (1, 2))
    assert LOOK.describe([attack], view, cast) == "Attack B1 from A1"
    assert LOOK.describe([take, attack, attack], view, cast) == "Take A2 from A1, and 2 more"
    assert LOOK.describe([{"type": "end_turn"}], view, cast) == "End the turn with 3 actions left"


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_a_better_move_is_an_arrow_from_its_source_to_its_target(window, size, monkeypatch):
    driver, heads = offline(window, "domination", ["me", "me"], size), []
    source, target = (driver.find(f"square:{name}") for name in ("B2", "C2"))
    monkeypatch.setattr(driver.app.ui.paint, "polygon", lambda *head: heads.append(head))
    driver.table.better = [{"type": "send", "source": 6, "target": 7}]
    driver.step()
    ((_, tip, _),) = (points for points, colour in heads if colour == theme.ACCENT)
    assert (source[0] + target[0]) / 2 < tip[0] < target[0]
    driver.table.better = [{"type": "end_turn"}]
    driver.sees("Better: end the turn")
    assert layout_faults(driver.page, driver.app.ui.window) == []
