"""The checks that every installed game must pass, including games from other packages."""

import os
from pathlib import Path

import pytest

from playhall import Refused, catalog
from playhall.testing import CHECKS, _play, check_game, start
from playhall_client.look import Cast, language_for, looks
from playhall_server.bots.registry import BotRegistry, decide
from tests.support.toys import Cards, Play

every_game = pytest.mark.parametrize("game", catalog.games().values(), ids=catalog.games())


@every_game
@pytest.mark.parametrize("check", CHECKS)
def test_the_contract(game, check):
    check(game)


@every_game
def test_another_seed_gives_another_match(game):
    """The contract allows a game with no randomness, but all the built-in games have some."""
    first, other = (_play(start(game, seed), 0, most=400) for seed in (3, 4))
    assert first != other


def test_the_contract_catches_a_game_that_changes_before_it_refuses():
    class Careless(Cards):
        def event_for(self, event, seat):
            return event

        def legal(self, state):
            return [Play(crash=state.played == 0)]

        def apply(self, state, action, dice):
            state.played += 1
            if action.crash and state.played > 1:
                raise Refused("illegal", "Too late.")
            return [{"type": "played"}]

    with pytest.raises(AssertionError, match="was refused, but changed the match"):
        check_game(Careless())


@every_game
def test_every_bot_plays_legally_to_the_end(game):
    registry = BotRegistry()
    assert "normal" in registry.levels(game) or not game.default_seats
    for level in registry.levels(game):
        match = start(game, 6)
        while not match.result:
            match.act(match.to_move, decide(registry.find(game, level), match))
        assert match.result.length > 0


@every_game
def test_the_transcript_is_unchanged(game):
    """A change to the rules shows here as a diff. To accept it, set UPDATE_TRANSCRIPTS=1."""
    match, registry = start(game, 7), BotRegistry()
    names = game.sides(game.parse_options({})) or [f"Seat {n}" for n in range(game.default_seats)]
    lines = [f"{game.title}, version {game.version}"]
    look = looks()[game.key]
    while not match.result:
        seat = match.to_move
        step = (
            match.tick()
            if seat is None
            else match.act(seat, decide(registry.fallback(game), match))
        )
        for event in step.events if step else ():
            if line := look.narrate(event, match.view(), Cast(names)):
                lines.append(f"{step.number} {language_for(look, {}).translate(line.text)}")
    path, text = Path(__file__).parent / "transcripts" / f"{game.key}.txt", "\n".join(lines) + "\n"
    if os.getenv("UPDATE_TRANSCRIPTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
