from itertools import combinations
from statistics import median

import pygame
import pytest

from playhall.games.atwar import AtWar
from playhall.games.atwar.world import TERRITORIES
from playhall_client.games.atwar.map.timing import build_up_seconds, visible_throw
from playhall_client.games.atwar.orders.cursor import DIRECTION_KEYS, stepped
from playhall_client.games.atwar.overlays import featured_seat
from playhall_client.look import Cast
from playhall_client.scenes.step_animator import Director
from tests.e2e.test_atwar_windows import name, promising_deal
from tests.shared.games.test_atwar import attack, position
from tests.support.atwar_positions import prepared
from tests.support.driver import offline
from tests.support.screen import layout_faults

SEED, ATTACK, MOVE = promising_deal()


def in_phase(window, phase, seats=("me", "normal", "normal"), size=(1280, 720)):
    driver = offline(window, "atwar", seats, size, seed=SEED)
    while driver.view["phase"] != phase:
        before = driver.view["phase"]
        driver.press("n")
        driver.until(lambda before=before: driver.view["phase"] != before)
    driver.step(20)
    return driver


def labels(driver):
    return {key: rect for key, rect in driver.page.widgets.items() if key.startswith("tile:")}


def on_tile(driver, code):
    """Return a point on the tile itself, where its number of armies is drawn."""
    number = str(armies(driver, code))
    below = complex(*driver.page.widgets[f"tile:{code}"].at(0.5, 1.5))
    centres = (rect.centre for text, rect, _ in driver.page.texts if text == number)
    return min(centres, key=lambda centre: abs(complex(*centre) - below))


def armies(driver, code):
    return driver.view["tiles"][code]["armies"]


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800), (1024, 768), (1920, 1080)])
def test_all_17_labels_are_whole_and_apart_from_any_side(window, size):
    driver = in_phase(window, "reinforce", size=size)
    assert layout_faults(driver.page, driver.app.ui.window) == []
    assert not any("…" in text for text, _, _ in driver.page.texts)
    assert len(labels(driver)) == 17
    for _ in range(3):
        driver.drag((100, 400), (190, 380))
        driver.step(6)
        assert not any(a.overlaps(b) for a, b in combinations(labels(driver).values(), 2))


@pytest.mark.graphics
def test_a_click_on_a_tile_reinforces_it_and_one_on_an_enemy_is_explained(window):
    driver = in_phase(window, "reinforce")
    before = armies(driver, ATTACK[0])
    driver.click(on_tile(driver, ATTACK[0]))
    driver.until(lambda: armies(driver, ATTACK[0]) == before + 1)
    driver.click(on_tile(driver, ATTACK[1]))
    driver.sees(f"{name(ATTACK[1])} is an enemy's")
    driver.click("next_phase")
    driver.sees("Warning: You forfeit")


@pytest.mark.graphics
def test_dragging_and_the_wheel_move_the_camera_and_give_no_order(window):
    driver = in_phase(window, "reinforce")
    home = labels(driver)
    driver.drag(on_tile(driver, ATTACK[0]), (700, 500))
    driver.wheel(2)
    driver.step(10)
    assert (driver.table.update.step, labels(driver) == home) == (0, False)
    driver.click("recentre")
    driver.until(lambda: labels(driver) == home)


@pytest.mark.graphics
def test_pointing_at_a_target_shows_the_exact_odds(window):
    driver = in_phase(window, "reinforce")
    for _ in range(3):
        driver.click(f"tile:{ATTACK[0]}")
    driver.click("next_phase")
    driver.sees("attack from")
    driver.click(f"tile:{ATTACK[0]}")
    driver.point(f"tile:{ATTACK[1]}")
    driver.sees("66.0%" if armies(driver, ATTACK[1]) == 1 else "37.2%")  # 855/1296, 2890/7776
    driver.press("ESCAPE")
    assert not driver.page.says("ATTACK") and not driver.app.context.dialogs


@pytest.mark.graphics
def test_a_move_takes_one_army_or_three_with_shift_and_a_bad_one_is_logged(window):
    driver, (source, target) = in_phase(window, "move"), MOVE
    before = armies(driver, target)
    driver.click(f"tile:{source}")
    driver.click(f"tile:{target}")
    driver.key("LSHIFT", down=True, mod=pygame.KMOD_LSHIFT)
    driver.click(f"tile:{target}")
    driver.key("LSHIFT", down=False)
    driver.until(lambda: armies(driver, target) == before + 4)
    driver.click(f"tile:{target}")
    driver.click("tile:OCA" if target not in ("SEA", "OCA") else "tile:NAW")
    assert any("does not border" in line.text for line in driver.table.log)


@pytest.mark.graphics
def test_the_controls_are_off_while_another_plays(window, monkeypatch):
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "1000")
    driver = offline(window, "atwar", ["normal", "me"])
    driver.sees("AI Alpha is playing")
    for code in list(TERRITORIES)[:4]:
        driver.click(f"tile:{code}")
    driver.press("e")
    assert not {"end_turn", "next_phase"} & driver.page.widgets.keys()
    assert [line.tone for line in driver.table.log] == ["highlight"]


@pytest.mark.graphics
def test_in_hot_seat_a_double_click_ends_one_turn(window):
    driver = in_phase(window, "attack", ["me", "me", "me"])
    button = driver.find("end_turn")
    driver.click(button)
    driver.until(lambda: driver.view["seat"] == 1)
    driver.click(button)
    driver.step(10)
    assert driver.view["seat"] == 1 and driver.page.says("Player 2’s turn")


def test_the_board_changes_only_once_the_dice_have_landed():
    match = position("NAW:0x4", [6, 6, 6, 1], phase="attack")
    director = Director(AtWar().load(match.view()), build_up_seconds)
    director.add(attack(match), match.state)
    director.advance(0.0)
    director.advance(0.15)
    assert visible_throw(director) and director.shown.tiles["NAE"].owner == 1
    director.advance(0.2)
    assert (director.shown.tiles["NAE"].owner, director.settled) == (0, False)
    director.advance(2)
    assert director.settled


def test_a_window_that_was_away_skips_to_the_present():
    match = position("NAW:0x400 NAE:1x400", [1] * 1000, phase="attack")
    director = Director(match.state, build_up_seconds, most_behind=24)
    for _ in range(25):
        director.add(attack(match), AtWar().load(match.view()))
    assert director.settled and director.shown == match.state


def test_the_keys_lead_from_any_territory_to_every_other():
    spots = {code: (t.longitude, -t.latitude) for code, t in TERRITORIES.items()}
    for start in spots:
        reached = {start}
        for _ in spots:
            reached |= {stepped(spots, code, way) for code in reached for way in DIRECTION_KEYS}
        assert reached == set(spots)


@pytest.mark.graphics
def test_a_troop_is_placed_by_keys_alone(window):
    driver = in_phase(window, "reinforce")
    driver.press("SPACE")
    code = driver.scene.cursor.at
    before = armies(driver, code)
    driver.press("RETURN")
    driver.until(lambda: armies(driver, code) == before + 1)
    driver.press("DOWN")
    assert TERRITORIES[driver.scene.cursor.at].latitude < TERRITORIES[code].latitude


@pytest.mark.graphics
def test_a_double_click_selects_a_source_and_a_later_click_lets_it_go(window):
    driver = in_phase(window, "move", size=(420, 800))
    driver.click(f"tile:{MOVE[0]}")
    driver.in_one_frame("click")
    driver.step(5)
    assert driver.page.says("MOVE") and layout_faults(driver.page, driver.app.ui.window) == []
    driver.click(f"tile:{MOVE[0]}")
    assert not driver.page.says("MOVE")


@pytest.mark.graphics
def test_the_continents_are_on_show_and_a_hint_to_reinforce_has_no_badge(window):
    driver = in_phase(window, "reinforce")
    assert all(map(driver.page.says, ("Americas +3", "Euro-Asia +5", "Africa +2", "Oceania +2")))
    driver.table.hint = {"type": "reinforce", "territory": ATTACK[0]}
    driver.step()
    assert not driver.page.says("MOVE")


@pytest.mark.graphics
def test_a_spectator_and_a_pause_are_told_what_is_going_on(window, monkeypatch):
    monkeypatch.setenv("PLAYHALL_BOT_DELAY", "1000")
    driver = offline(window, "atwar", ["normal", "normal"], (420, 800))
    assert driver.page.says("You are watching. AI Alpha is playing.")
    driver.press("p")
    driver.sees("Press P to resume")


@pytest.mark.graphics
def test_labels_with_long_names_keep_off_the_numbers(window):
    driver = in_phase(window, "reinforce")
    driver.table.cast = Cast(["Wolfgang Maximilian Muhm"] * 3)
    driver.step()
    assert layout_faults(driver.page, driver.app.ui.window) == []


@pytest.mark.graphics
def test_land_takes_its_owners_colour_and_the_sea_does_not(window, monkeypatch):
    def picture(owner):
        monkeypatch.setattr(AtWar, "setup", prepared(f"AFE:{owner}x1 NAW:0x1"))
        driver = offline(window, "atwar", ["me", "me"], painted=True)
        x, y = on_tile(driver, "AFE")
        points = {"land": (x - 15, y + 95), "sea": (x + 130, y + 95)}
        return {name: driver.picture().get_at(tuple(map(int, at))) for name, at in points.items()}

    green, orange = picture(0), picture(1)
    assert green["land"].g > green["land"].r + 30 and orange["land"].r > green["land"].r + 30
    assert green["sea"] == orange["sea"]


@pytest.mark.graphics
def test_a_connector_behind_a_label_is_drawn_over_it(window, monkeypatch):
    monkeypatch.setattr(AtWar, "setup", prepared("NAW:0x1"))
    driver = offline(window, "atwar", ["me", "me"], painted=True)
    label, picture = driver.page.widgets["tile:AFE"], driver.picture()
    # The connector to Russia leaves through the top of this label, above its text.
    row = [
        picture.get_at((x, int(label.y) + 2)).b
        for x in range(int(label.x) + 9, int(label.right) - 9)
    ]
    assert max(row) > median(row) + 50


@pytest.mark.graphics
def test_a_match_that_ends_by_resignation_features_its_winner(window):
    driver = offline(window, "atwar", ["me", "me"], seed=1)
    loser = driver.view["seat"]
    driver.click("resign")
    driver.click("resign:confirm")
    driver.until(lambda: driver.table.update.result)
    assert featured_seat(driver.table, AtWar().load(driver.view)) == 1 - loser
    driver.find("rematch")
    driver.press("ESCAPE")
    texts = [text for text, _, _ in driver.page.texts]
    owned = len(AtWar().load(driver.view).owned(1 - loser))
    assert texts[texts.index("Owned") - 1] == str(owned)
