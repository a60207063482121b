"""Matches that are made and copied with no server."""

from random import Random

import pytest

from playhall import Invalid, Match, catalog, new_match
from playhall.replay import Replay
from playhall_server.arena.runner import MatchSpec, play


def play_on(match, steps):
    rng = Random(0)
    for _ in range(steps):
        if match.result:
            break
        if match.to_move is None:
            match.tick()
        else:
            match.act(match.to_move, rng.choice(match.legal()))
    return match.save()


@pytest.mark.parametrize("game", catalog.games())
def test_a_copy_has_the_position_but_dice_of_its_own_and_leaves_the_original_alone(game):
    match = new_match(game, seed=1)
    before = play_on(match, 5)
    copies = [match.copy(Random(seed)) for seed in (1, 1, 2)]
    assert all((copy.view(), copy.step) == (match.view(), match.step) for copy in copies)
    one, same, other = (play_on(copy, 300) for copy in copies)
    assert one == same and one["state"] != other["state"] and match.save() == before
    assert play_on(match, 20) == play_on(Match.load(match.game, before, match.dice.key), 20)


def test_a_seed_gives_the_match_that_the_command_plays(tmp_path):
    play(MatchSpec("domination", {"size": "4x4"}, ("easy", "easy"), 7, tmp_path))
    replay = Replay.read(next(tmp_path.iterdir()))
    match = new_match("domination", options={"size": "4x4"}, seed=7)
    for step in replay.steps[1:]:
        match.act(step.seat, step.action)
    assert match.result.as_data() == replay.result


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(("chess",), "chess"), (("kale", 3), "seats"), (("atwar", 2, {"limt": True}), "limit")],
)
def test_a_wrong_argument_is_named(arguments, words):
    with pytest.raises(Invalid, match=words):
        new_match(*arguments)
