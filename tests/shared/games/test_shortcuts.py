"""The games' fast ways to list actions and copy a state share nothing that a caller could spoil."""

from dataclasses import dataclass, field
from random import Random

import pytest

from playhall import Match, new_match
from playhall.dice import key_from_seed
from playhall.games.domination import Domination
from playhall.games.domination.model import EndTurn, State

SETUPS = [("atwar", {}), ("domination", {}), ("kale", {}), ("kale", {"tactical": True})]
STEPS = 400


def spoil(data):
    """Empty every list and dict in this data."""
    if isinstance(data, list | dict):
        for each in data.values() if isinstance(data, dict) else data:
            spoil(each)
        data.clear()


def mutable_parts(value):
    """Return the identities of all the lists, dicts and objects with attributes in a value."""
    if hasattr(value, "__dict__"):
        return {id(value)} | mutable_parts(vars(value))
    if not isinstance(value, list | dict | tuple):
        return set()
    inner = map(mutable_parts, value.values() if isinstance(value, dict) else value)
    return set().union(*inner, [] if isinstance(value, tuple) else [id(value)])


def positions(game, options):
    match, rng = new_match(game, options=options, seed=3), Random(3)
    while not match.result and match.step < STEPS:
        yield match
        match.act(match.to_move, rng.choice(match.legal()))


@pytest.mark.parametrize(("game", "options"), SETUPS)
def test_spoiling_actions_and_events_changes_neither_this_match_nor_the_next(game, options):
    def play(afterwards):
        match, rng, shown = new_match(game, options=options, seed=3), Random(3), []
        while not match.result and match.step < STEPS:
            legal = match.legal()
            events = match.act(match.to_move, rng.choice(legal)).events
            shown.append(repr((legal, events, match.view())))
            afterwards([legal, events])
        return shown

    assert play(len) == play(spoil) == play(len)


@pytest.mark.parametrize(("game", "options"), SETUPS)
def test_the_legal_data_is_what_the_action_models_dump(game, options):
    for match in positions(game, options):
        assert repr(match.legal()) == repr(match.game.dump_actions(match.game.legal(match.state)))


@pytest.mark.parametrize(("game", "options"), SETUPS)
def test_a_copy_is_equal_and_shares_nothing_mutable(game, options):
    for match in positions(game, options):
        copy = match.copy(Random(0))
        assert copy.state == match.state and copy.went_out == match.went_out
        ours, theirs = ([each.state, each.went_out] for each in (match, copy))
        assert mutable_parts(tuple(ours)).isdisjoint(mutable_parts(tuple(theirs)))


def test_a_subclass_with_its_own_actions_and_state_is_not_bypassed():
    @dataclass
    class Logged(State):
        log: list[str] = field(default_factory=list)

    class Truce(Domination):
        def setup(self, options, seats, dice):
            return Logged(**vars(super().setup(options, seats, dice)))

        def legal(self, state):
            return [action for action in super().legal(state) if isinstance(action, EndTurn)]

    game = Truce()
    match = Match.start(game, game.parse_options({}), 2, key_from_seed(1))
    match.copy(Random(0)).state.log.append("copied")
    assert (match.legal(), match.state.log) == ([{"type": "end_turn"}], [])
