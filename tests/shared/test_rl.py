"""The PettingZoo environments, and the encodings behind them."""

import pickle
import subprocess
import sys
from math import cos, radians, sin
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from playhall import Invalid, Refused, new_match, rl
from playhall.games.atwar.model import Tile
from playhall.rl.registry import find_encoding

SIZES = [f"{width}x{height}" for width in (4, 5, 6) for height in (4, 5, 6)]
VARIANTS = [
    ("atwar", {"seats": 2}),
    ("atwar", {"seats": 6, "fair_deal": True}),
    ("domination", {"size": "4x6"}),
    ("domination", {"fair_start": True}),
    ("kale", {}),
    ("kale", {"moves": True}),
    ("kale", {"tactical": True}),
]
EVERY_SETUP = [
    *(("atwar", {"seats": n, "fair_deal": fair}) for n in range(2, 7) for fair in (False, True)),
    *(("domination", {"size": size}) for size in SIZES),
    *VARIANTS[3:],
    *((game, {"limit": False, "max_steps": 50}) for game in ("atwar", "domination", "kale")),
]


def started(game, seed=1, **options):
    env = rl.env(game, **options)
    env.reset(seed=seed)
    return env


def random_index(env, rng):
    return rng.choice(np.flatnonzero(env.last()[0]["action_mask"]))


def play_out(env, rng):
    """Return each agent's reward, terminated, truncated and info, in the order that they ended."""
    ends = {}
    for agent in env.agent_iter():
        observation, *end = env.last()
        assert env.observation_space(agent).contains(observation)
        if end[1] or end[2]:
            ends[agent] = tuple(end)
            env.step(None)
        else:
            assert end[0] == 0
            env.step(rng.choice(np.flatnonzero(observation["action_mask"])))
    return ends


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("game", "options"), EVERY_SETUP, ids=str)
def test_pettingzoos_own_tests_pass(game, options):
    env = rl.env(game, **options)
    for agent in env.possible_agents:
        env.action_space(agent).seed(1)
    api_test(env, num_cycles=150)
    seed_test(lambda: rl.env(game, **options), num_cycles=50)


@pytest.mark.parametrize(("game", "options"), VARIANTS, ids=str)
def test_the_mask_is_exactly_what_the_rules_accept(game, options):
    env, encoding, rng = started(game, **options), find_encoding(game), Random(1)
    match, kinds = env.unwrapped.match, set()
    while match.step < 600 and not any(env.terminations.values()):
        if match.step % 7 == 0:
            view, accepted = match.view(), []
            for index in range(env.action_space(env.agent_selection).n):
                try:
                    step = match.copy(rng).act(match.to_move, encoding.action(view, index))
                except Refused:
                    continue
                accepted.append(index)
                kinds.add(step.action["type"])
            assert np.flatnonzero(env.last()[0]["action_mask"]).tolist() == accepted
            if game != "kale":
                offered = [rl.action(game, view, index) for index in accepted]
                assert all(action in offered for action in match.legal())
        # The first action walks to Mini Kale's ball, which random play seldom reaches.
        walks = game == "kale" and rng.random() < 0.5
        env.step(env.last()[0]["action_mask"].argmax() if walks else random_index(env, rng))
    assert len(kinds) == {"atwar": 5, "domination": 2, "kale": 3}[game] + 2 * (
        "tactical" in options
    )


@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_an_action_outside_the_mask_is_refused_and_changes_nothing(game):
    env = started(game)
    agent, saved, mask = (
        env.agent_selection,
        env.unwrapped.match.save(),
        env.last()[0]["action_mask"],
    )
    with pytest.raises(Refused, match=r"not legal now.*action_mask"):
        env.step(mask.argmin())
    for nonsense in (-1, len(mask), None, True, 1.0, "0", np.array([0, 1])):
        with pytest.raises(Invalid, match=f"whole number from 0 to {len(mask) - 1}"):
            env.step(nonsense)
    assert (env.agent_selection, env.unwrapped.match.save()) == (agent, saved)
    env.step(mask.argmax())
    assert env.unwrapped.match.step == 1


@pytest.mark.parametrize(("game", "options"), VARIANTS, ids=str)
def test_the_winners_get_one_and_the_others_lose_one(game, options):
    env = started(game, **options)
    ends, result = play_out(env, Random(1)), env.unwrapped.match.result
    for seat, agent in enumerate(env.possible_agents):
        reward = 1 if seat in result.winners else -1 if result.winners else 0
        assert ends[agent][:3] == (reward, True, False)
    with pytest.raises(Refused, match="over"):
        rl.action(game, env.unwrapped.match.view(), 0)
    assert not rl.observe(game, env.unwrapped.match.view())["action_mask"].any()


def test_a_level_match_at_its_limit_terminates_with_no_reward():
    env, passes = started("kale"), 16 + 72
    for _ in range(300):
        env.step(passes)
    ends = play_out(env, Random(1))
    assert [end[:3] for end in ends.values()] == [(0, True, False)] * 2
    assert ends["player_0"][3]["result"].capped


def test_max_steps_truncates_with_no_reward():
    env = started("atwar", limit=False, max_steps=20)
    assert list(play_out(env, Random(1)).values()) == [(0, False, True, {})] * 3
    assert env.unwrapped.match.step == 20


def test_a_seat_that_goes_out_loses_then_and_the_others_play_on():
    env = started("atwar", seats=3)
    state = env.unwrapped.match.state
    state.tiles = {code: Tile(0, 50) for code in state.tiles} | {
        "NAE": Tile(1, 1),
        "OCA": Tile(2, 1),
    }
    state.phase, first_attack = "attack", 17
    while state.tiles["NAE"].owner == 1:
        env.step(first_attack)
    assert (env.agent_selection, *env.last()[1:4]) == ("player_1", -1, True, False)
    env.step(None)
    assert (env.agents, env.agent_selection) == (["player_0", "player_2"], "player_0")
    assert env.last()[1:4] == (0, False, False)


def test_a_seed_gives_that_match_and_decides_the_later_ones():
    def openings(seed):
        env, views = started("atwar", seed), []
        for _ in range(3):
            views.append(repr(env.unwrapped.match.view()))
            env.reset()
        return views

    assert openings(5) == openings(np.int64(5))
    assert openings(5)[0] == repr(new_match("atwar", seed=5).view())
    assert len({*openings(5), *openings(6)}) == 6


@pytest.mark.parametrize(("game", "options"), VARIANTS, ids=str)
def test_a_bot_gets_from_a_view_what_an_agent_gets_from_the_environment(game, options):
    env, rng = started(game, **options), Random(1)
    match = new_match(
        game, options.get("seats"), {k: v for k, v in options.items() if k != "seats"}, 1
    )
    for _ in range(15):
        np.testing.assert_equal(rl.observe(game, match.view()), env.last()[0])
        waiting = env.possible_agents[match.to_move - 1]
        assert not env.observe(waiting)["action_mask"].any()
        index = random_index(env, rng)
        match.act(match.to_move, rl.action(game, match.view(), index))
        env.step(index)


@pytest.mark.parametrize("game", ["atwar", "domination", "kale"])
def test_a_pickled_environment_plays_on_with_the_same_dice(game):
    env = started(game, max_steps=200)
    env.step(random_index(env, Random(1)))
    twin = pickle.loads(pickle.dumps(env))
    assert play_out(twin, Random(1)) == play_out(env, Random(1))
    assert twin.unwrapped.match.save() == env.unwrapped.match.save()


def test_atwar_counts_owners_from_the_observer():
    view = new_match("atwar", 3, seed=1).view()
    view["tiles"]["NAW"] = {"owner": 0, "armies": 10}
    first = [rl.observe("atwar", view, seat)["observation"][:7].tolist() for seat in range(3)]
    assert first == [[1, 0, 0, 0, 0, 0, 0.5], [0, 0, 1, 0, 0, 0, 0.5], [0, 1, 0, 0, 0, 0, 0.5]]


def test_domination_has_rows_of_squares_with_the_observers_first():
    view = new_match("domination", options={"size": "5x4"}, seed=1).view()
    view["squares"][1 * 5 + 2] = {"owner": 1, "armies": 30}
    planes = [rl.observe("domination", view, seat)["observation"][1, 2, :3] for seat in (0, 1)]
    assert np.array(planes).tolist() == [[0, 1, 0.75], [1, 0, 0.75]]
    targets = [rl.action("domination", view | {"seat": 1}, 4 * 7 + n)["target"] for n in range(4)]
    assert targets == [2, 6, 8, 12]


def test_kale_looks_and_plays_the_same_from_either_end():
    view = new_match("kale", options={"tactical": True}, seed=1).view()
    left = view | {"seat": 0, "ball": [600, 300], "players": [[550, 300], [800, 100]]}
    right = view | {"seat": 1, "ball": [400, 300], "players": [[200, 100], [450, 300]]}
    np.testing.assert_equal(rl.observe("kale", left), rl.observe("kale", right))
    dx, dy = cos(radians(10)), sin(radians(10))
    assert rl.action("kale", left, 16 + 2) == pytest.approx({"type": "shoot", "dx": dx, "dy": dy})
    assert rl.action("kale", right, 16 + 2) == pytest.approx({"type": "shoot", "dx": -dx, "dy": dy})


@pytest.mark.parametrize(
    ("game", "options", "words"),
    [
        ("nations", {}, "has no encoding.*atwar, domination, kale"),
        ("chess", {}, "no game 'chess'"),
        ("kale", {"seats": 3}, "2 seats, not 3"),
        ("kale", {"tacticl": True}, "tactical"),
        ("kale", {"max_steps": 0}, "max_steps"),
        ("kale", {"render_mode": "human"}, "ansi"),
    ],
)
def test_a_wrong_argument_is_named(game, options, words):
    with pytest.raises(Invalid, match=words):
        rl.env(game, **options)


@pytest.mark.new_python
def test_without_the_extra_nothing_heavy_is_loaded_and_one_line_says_what_to_install():
    script = """
import sys
sys.modules["pettingzoo"] = None
import playhall, playhall.rl
try:
    playhall.rl.env("kale")
except playhall.PlayhallError as error:
    print(error)
print({"numpy", "gymnasium"} & set(sys.modules))
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert said == [
        'playhall.rl needs pettingzoo. Install playhall[rl]: in a clone, pip install -e ".[rl]"',
        "set()",
    ]
