"""What every installed game must do, whoever wrote it."""

import os
import random
from pathlib import Path

import msgpack
import pytest

from playhall import Match, Refused, catalog
from playhall.dice import key_from_seed
from playhall_client.look import Cast, looks
from playhall_server.roster import Roster, decide

every_game = pytest.mark.parametrize("game", catalog.games().values(), ids=catalog.games())

MOST_STEPS = 200_000
NONSENSE = [{}, {"type": "no such action"}, {"type": "resign"}, {"type": 7}, {"type": [None]}]


def start(game, seed, seats=None):
    options = game.parse_options({}, "unattended")
    return Match.start(game, options, seats or game.default_seats, key_from_seed(seed))


def advance(match, rng):
    """One step of random legal play."""
    while match.to_move is None:
        if step := match.tick():
            return step
    return match.act(match.to_move, rng.choice(match.legal()))


def play(match, seed, most=MOST_STEPS):
    rng, steps = random.Random(seed), []
    while not match.result and len(steps) < most:
        steps.append(advance(match, rng))
    return steps


def over_the_wire(value):
    return msgpack.unpackb(msgpack.packb(value, strict_types=True))


@every_game
def test_random_legal_play_ends_with_any_number_of_seats(game):
    for seats in game.seat_counts:
        match = start(game, seats, seats)
        steps = play(match, seats)
        sides = seats or len(match.result.score)
        assert match.result.winner in (None, *range(sides))
        assert [step.number for step in steps] == list(range(1, len(steps) + 1))
        assert (match.to_move, match.legal()) == (None, [])


@every_game
def test_an_illegal_action_changes_nothing(game):
    match, rng, seen = start(game, 1), random.Random(1), []
    while not match.result and match.step < 150:
        seat, before = match.to_move or 0, match.save()
        seen += rng.sample(match.legal(), min(2, len(match.legal())))
        attempts = [(seat, action) for action in NONSENSE]
        attempts += [(seat + 1, action) for action in match.legal()[:3]]
        attempts += [(seat, {**action, "stray": 1}) for action in match.legal()[:3]]
        for who, action in attempts:
            with pytest.raises(Refused, match=r"\w+ \w+"):
                match.act(who, action)
        assert match.save() == before
        for action in rng.sample(seen, min(4, len(seen))):  # Legal once; perhaps not now.
            copy = Match.load(game, before, match.dice.key)
            try:
                copy.act(seat, action)
            except Refused:
                assert copy.save() == before
        advance(match, rng)


@every_game
def test_a_match_that_went_through_msgpack_goes_on_the_same(game):
    match, rng = start(game, 2), random.Random(2)
    while not match.result and match.step < 300:
        copy = Match.load(game, over_the_wire(match.save()), match.dice.key)
        assert over_the_wire(match.view()) == copy.view()
        luck = rng.random()
        step = advance(match, random.Random(luck))
        assert step == advance(copy, random.Random(luck))
        assert over_the_wire(list(step.events)) == list(step.events)
        assert copy.save() == match.save()


@every_game
def test_a_seed_repeats_and_another_differs(game):
    first, again, other = (play(start(game, seed), 0, most=400) for seed in (3, 3, 4))
    assert first == again
    assert first != other


@every_game
def test_nothing_is_played_after_the_end(game):
    match = start(game, 5)
    play(match, 5)
    for attempt in (match.tick, lambda: match.resign(0), lambda: match.act(0, {})):
        with pytest.raises(Refused, match="over"):
            attempt()


@every_game
def test_every_bot_plays_legally_to_the_end(game):
    roster = Roster()
    assert "normal" in roster.levels(game) or not game.default_seats
    for level in roster.levels(game):
        match = start(game, 6)
        while not match.result:
            match.act(match.to_move, decide(roster.find(game, level), match))
        assert match.result.length > 0


@every_game
def test_the_transcript_is_unchanged(game):
    """A change to the rules shows here as a diff. To accept it, set UPDATE_TRANSCRIPTS=1."""
    match, roster = start(game, 7), Roster()
    names = game.sides(game.parse_options({})) or [f"Seat {n}" for n in range(game.default_seats)]
    lines = [f"{game.title}, version {game.version}"]
    while not match.result:
        seat = match.to_move
        step = (
            match.tick() if seat is None else match.act(seat, decide(roster.fallback(game), match))
        )
        for event in step.events if step else ():
            if line := looks()[game.key].narrate(event, match.view(), Cast(names)):
                lines.append(f"{step.number} {line}")
    path, text = Path(__file__).parent / "transcripts" / f"{game.key}.txt", "\n".join(lines) + "\n"
    if os.getenv("UPDATE_TRANSCRIPTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
