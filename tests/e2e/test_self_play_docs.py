"""The examples of docs/authors/self-play.md run, and its table of spaces is right."""

import ast
import json
import re
import subprocess
import sys

from playhall import rl
from tests.e2e.test_docs import blocks, page
from tests.support.processes import playhall

PLAY, SEARCH, LOOP, POLICY = blocks("self-play", "python")


def output_of(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True)


def test_random_play_ends_with_a_place_for_each_seat():
    winners, ranks = map(ast.literal_eval, re.findall(r"\[.*?\]", output_of(PLAY)))
    assert len(ranks) == 4 and ranks[winners[0]] == 1


def test_the_search_beats_random_play():
    # An even player wins 9 or 10 of 10 about once in a hundred tries.
    assert re.search(r"won (9|10) of 10", output_of(SEARCH))


def test_the_environments_loop_rewards_every_agent():
    rewards = dict(line.split() for line in output_of(LOOP).splitlines())
    assert rewards.keys() == {"player_0", "player_1", "player_2"} and "1.0" in rewards.values()


def test_the_policy_sits_down_as_a_bot(tmp_path):
    (file := tmp_path / "policy_bot.py").write_text(POLICY, "utf-8")
    done = playhall("match", "kale", "--seats", f"{file}:choose,easy", "--seed", "1", "--json")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["score"][0] > 0


def test_the_spaces_are_as_listed():
    rows = re.findall(r"^\| `(\w+)` \| (.*) \| ([\d ×]+) \| (\d+) \|$", page("self-play"), re.M)
    assert len(rows) == 5
    for game, options, shape, actions in rows:
        chosen = re.findall(r"`(\w+)=(.+?)`", options)
        env = rl.env(game, **{name: ast.literal_eval(value) for name, value in chosen})
        observation = env.observation_space("player_0")["observation"]
        assert " × ".join(map(str, observation.shape)) == shape
        assert env.action_space("player_0").n == int(actions)
