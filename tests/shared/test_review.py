"""The platform's part of a review, on a game whose chances can be worked out by hand."""

from dataclasses import dataclass, replace
from typing import Literal

import pytest

from playhall import Action, Decision, Evaluator, Game, Match, Options, PlayhallError, Result
from playhall.fairness import Commitment
from playhall.replay import Header, Replay, StepRecord
from playhall.review import review_match, why_no_review
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec

LENGTH = 10


@dataclass
class Rope:
    at: int = LENGTH // 2
    turn: int = 0


class Pull(Action):
    type: Literal["pull"] = "pull"
    by: int
    gamble: bool = False


class Tug(Game[Options, Rope, Pull]):
    """Seat 0 wins at 10, and seat 1 at 0. A gamble moves the rope one more, in either direction."""

    key, title = "tug", "Tug"

    def setup(self, options, seats, dice):
        return Rope()

    def to_move(self, state):
        return state.turn % 2

    def turn(self, state):
        return state.turn

    def legal(self, state):
        return [Pull(by=0), Pull(by=1), Pull(by=2)]

    def apply(self, state, action, dice):
        luck = dice.table.choice((-1, 1)) if action.gamble else 0
        state.at += (-action.by if state.turn % 2 else action.by) + luck
        state.turn += 1
        return []

    def resign(self, state, seat, dice):
        state.at = LENGTH * seat
        return []

    def result(self, state):
        return None if 0 < state.at < LENGTH else Result(int(state.at <= 0), [0, 0], state.turn)


class ByTheRope(Evaluator):
    mistake = 0.1

    def chances(self, view):
        return [view["at"] / LENGTH, 1 - view["at"] / LENGTH]


def tug(*pulls, key=0, resigning=None):
    match = Match.start(Tug(), Options(), 2, bytes([key] * 32))
    steps = [StepRecord.of(match)]
    for pull in pulls:
        action = Pull(by=int(pull), gamble=isinstance(pull, float)).model_dump()
        steps.append(StepRecord.of(match, match.act(match.to_move, action)))
    if resigning is not None:
        steps.append(StepRecord.of(match, match.resign(resigning)))
    seal = Commitment(commitment="", shares=[], seeded=True)
    header = Header(
        id="1", game="tug", version=1, options={}, names=["Ada", "Bo"], levels=[None, None],
        started=0, seal=seal,
    )  # fmt: skip
    return Replay(header=header, steps=steps, poses=[], secret=None)


def reviewed(replay, kind=ByTheRope):
    return review_match(replay, evaluator=kind(Tug()))


def test_chances_alone_give_each_moves_cost_and_the_better_move():
    found = reviewed(tug(2, 0, 1, 1, 2, 1, 2))
    printed = found.as_json()
    assert [row[0] for row in printed["chances"]] == [0.5, 0.7, 0.7, 0.8, 0.7, 0.9, 0.8, 1]
    assert [move["cost"] for move in printed["moves"]] == [0, 0.2, 0.1, 0.1, 0, 0.1, 0]
    assert {move["best"]["by"] for move in printed["moves"]} == {2}
    assert found.costliest(1)[0].step == 2
    assert (printed["chosen"], printed["rolled"]) == ([0.5, -0.5], [0, 0])
    # Ada's one mistake counts half. Her moves weigh 4p(1 - p), at chances of 0.5, 0.7, 0.7 and 0.8.
    assert found.accuracy[0] == pytest.approx(100 * (1 + 0.84 / 2 + 0.84 + 0.64) / 3.32)


def test_a_decision_is_judged_before_its_dice():
    first_swings = [reviewed(tug(1.0, key=key, resigning=1)).swings[0] for key in range(8)]
    assert {round(swing.change(0), 6) for swing in first_swings} == {0, 0.2}
    assert len({(swing.cost, swing.chosen[0]) for swing in first_swings}) == 1
    assert first_swings[0].chosen[0] == pytest.approx(0.1, abs=0.04)


def test_the_turning_point_is_the_largest_swing_toward_the_winner():
    found = reviewed(tug(2, 1, 0, 1, 0, 2, 0, 1, 0, 1, 0, 1))
    assert (found.winner, found.turning_point.step) == (1, 6)
    assert [swing.step for swing in found.biggest(2)] == [1, 6]


def test_a_resignation_is_chosen_but_not_judged():
    found = reviewed(tug(2, resigning=0))
    assert (found.swings[-1].chosen, len(found.moves)) == (pytest.approx([-0.7, 0.7]), 1)
    assert found.accuracy == [100, None]


class OutOfRange(ByTheRope):
    def chances(self, view):
        return [float("nan"), 2]


class TooLong(ByTheRope):
    def decisions(self, turn):
        return [Decision(len(turn), [0.5, 0.5])]


@pytest.mark.parametrize(("kind", "words"), [(OutOfRange, "2 chances"), (TooLong, "step 1")])
def test_a_faulty_evaluator_gives_a_plain_error(kind, words):
    with pytest.raises(PlayhallError, match=f"{words}.*evaluator has a bug"):
        reviewed(tug(2, resigning=0), kind)


def test_what_cannot_be_reviewed_says_why():
    replay, shares = record(MatchSpec("domination", {}, ("easy", "normal"), 1)), []
    review_match(replay, shares.append)
    assert (why_no_review(replay), shares == sorted(shares), shares[-1]) == (None, True, 1)
    for changes, words in (
        ({"game": "multiverse"}, "no way to tell who is winning"),
        ({"game": "chess"}, "not installed"),
        ({"version": 7}, "other rules"),
        ({"upgraded_from": 1}, "other rules"),
    ):
        with pytest.raises(PlayhallError, match=words):
            review_match(replace(replay, header=replace(replay.header, **changes)))
    assert "unfinished" in why_no_review(replace(replay, steps=replay.steps[:5]))
