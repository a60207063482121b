"""Mini Kale in a review: the words for a turn, and the better move on the pitch."""

import numpy as np
import pytest

from playhall.games.kale import Kale
from playhall.lookahead import new_match
from playhall_client.games.kale import LOOK
from playhall_client.games.kale.choice import follow
from playhall_client.i18n import languages
from playhall_client.kit import Table, theme
from playhall_client.look import Cast
from playhall_client.session.replay.player import ReplayPlayer
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec

CAST = Cast(["Ada", "Bo"])
PASS, KEEPER_UP = {"type": "pass"}, {"type": "keeper", "direction": "up"}


def position(*, tactical=False, **changes):
    view = new_match("kale", 2, {"tactical": tactical}, seed=1).view()
    return view | {"seat": 0, "die": 6, "players": [[400, 300], [750, 300]]} | changes


def shot(dx, dy):
    return {"type": "shoot", "dx": dx, "dy": dy}


def move(dx, dy):
    return {"type": "move", "dx": dx, "dy": dy}


@pytest.mark.parametrize(
    ("actions", "words"),
    [
        ([shot(446, -60)], "Shoot for the top corner"),
        ([shot(446, 60)], "Shoot for the bottom corner"),
        ([shot(446, 90)], "Shoot for the bottom corner"),
        ([shot(1, 0)], "Shoot at the keeper"),
        ([shot(-446, 60)], "Shoot into the own goal"),
        ([shot(-1, 1)], "Kick backward"),
        ([shot(446, -150)], "Kick to the top wing"),
        ([move(-72, 0), PASS], "Walk away from the ball"),
        ([PASS], "Pass"),
    ],
)
def test_a_classic_turn_is_named_after_where_it_leads(actions, words):
    assert LOOK.describe(actions, position(), CAST) == words


def test_a_tactical_turn_also_names_its_power_and_its_keeper_in_either_language():
    view, actions = position(tactical=True), [KEEPER_UP, shot(1, 0)]
    words = LOOK.describe(actions, view, CAST)
    assert words == "Shoot at the opponent, power 3, keeper up"
    assert languages.load("tr").translate(words) == "Rakibin üstüne şut, güç 3, kaleci yukarı"


def test_a_walk_to_between_the_ball_and_ones_goal_is_a_block():
    view = position(tactical=True, players=[[250, 420], [750, 300]])
    assert LOOK.describe([move(0, -120), PASS], view, CAST) == "Block the shot"


def test_following_a_turn_leaves_the_state_as_it_was():
    view = position(tactical=True, players=[[280, 300], [750, 300]])
    state = Kale().load(view)
    choice = follow(state, [move(120, 0), KEEPER_UP, shot(0, 1)])
    assert (choice.walk, choice.keeper) == ([(280, 300), (400, 300)], ((110, 300), (110, 270)))
    assert state == Kale().load(view)


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_the_better_shot_is_drawn_for_a_viewer_with_no_seat(window, size, monkeypatch):
    replay = record(MatchSpec("kale", {"tactical": True}, ("normal", "normal"), 1))
    driver, player = window(size, painted=True), ReplayPlayer(replay)
    driver.app.context.replay_player, player.paused = player, True
    driver.until(lambda: driver.scene)
    driver.step(3, dt=0.5)

    def accent_at(point):
        x, y = driver.scene.pitch_view.on_screen(point)
        pixel = np.array(driver.picture().get_at((int(x), int(y)))[:3]) / 255
        return np.allclose(pixel, theme.ACCENT[:3], atol=0.1)

    assert not accent_at((500, 450))
    forward = -1 if replay.steps[0].to_move else 1
    better = [move(120 * forward, 0), move(20 * forward, 0), shot(0, 1)]
    # The replay's screen assigns this in every frame.
    monkeypatch.setattr(Table, "better", property(lambda _: better, lambda *_: None), raising=False)
    driver.step(2)
    assert accent_at((500, 450))
    driver.until(lambda: driver.page.shows("güç 3"))
