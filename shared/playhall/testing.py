"""The checks that every game must pass. In your own tests, call `check_game(YourGame())`."""

import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import partial
from typing import Any

import msgpack

from playhall.catalog import secrecy_fault, secrecy_warning
from playhall.dice import key_from_seed
from playhall.errors import Refused
from playhall.game import AnyGame, Data, Event
from playhall.lookahead import ticks_per_move
from playhall.match import Match, Step

__all__ = ["check_game"]

MAX_STEPS = 200_000
INVALID_ACTIONS: list[Data] = [
    {},
    {"type": "no such action"},
    {"type": "resign"},
    {"type": 7},
    {"type": [None]},
]


def start(game: AnyGame, seed: int, seats: int | None = None) -> Match:
    options = game.parse_options({}, "unattended")
    return Match.start(game, options, seats or game.default_seats, key_from_seed(seed))


def _advance(match: Match, rng: random.Random) -> Step:
    """Play one step, with a random legal action if a seat is to move. Ticks may come first."""
    first = match.ticks
    waited = ticks_per_move(match.game) if match.game.tick_seconds and rng.random() < 0.5 else 0
    while match.to_move is None or match.ticks < first + waited:
        assert match.game.tick_seconds, "no seat is to move, but there is no result and no tick"
        assert match.ticks < first + MAX_STEPS, f"nothing happened in {MAX_STEPS} ticks"
        if step := match.tick():
            return step
        assert not match.result, "the tick that ends a match must return an event"
    assert match.legal(), f"seat {match.to_move} is to move, but has no legal action"
    return match.act(match.to_move, rng.choice(match.legal()))


def _play(match: Match, seed: int, most: int = MAX_STEPS) -> list[Step]:
    rng = random.Random(seed)
    steps: list[Step] = []
    while not match.result and len(steps) < most:
        steps.append(_advance(match, rng))
    return steps


def _over_the_wire(value: object) -> Any:
    return msgpack.unpackb(msgpack.packb(value, strict_types=True))


def random_legal_play_ends_with_any_number_of_seats(game: AnyGame) -> None:
    for seats in game.seat_counts:
        match = start(game, seats, seats)
        steps = _play(match, seats)
        assert match.result, f"a match of {seats} seats had not ended after {MAX_STEPS} steps"
        sides = seats or len(match.result.score)
        assert match.result.winner in (None, *range(sides))
        assert len(match.result.ranks) in (sides, len(match.result.score)), "a seat has no rank"
        assert match.result.winner in (None, *match.result.winners), "the winner is not first"
        assert [step.number for step in steps] == list(range(1, len(steps) + 1))
        assert (match.to_move, match.legal()) == (None, [])


def an_illegal_action_changes_nothing(game: AnyGame) -> None:
    match, rng = start(game, 1), random.Random(1)
    seen: list[Data] = []
    while not match.result and match.step < 150:
        seat, before = match.to_move or 0, match.save()
        seen += rng.sample(match.legal(), min(2, len(match.legal())))
        attempts = [(seat, action) for action in INVALID_ACTIONS]
        attempts += [(seat + 1, action) for action in match.legal()[:3]]
        attempts += [(seat, {**action, "stray": 1}) for action in match.legal()[:3]]
        for who, action in attempts:
            assert _refusal(partial(match.act, who, action)), f"seat {who} was let play {action}"
        assert match.save() == before
        for action in rng.sample(seen, min(4, len(seen))):  # These may no longer be legal.
            copy = Match.load(game, before, match.dice.key)
            if _refusal(partial(copy.act, seat, action)):
                assert copy.save() == before, f"{action} was refused, but changed the match"
        _advance(match, rng)


def a_match_that_went_through_msgpack_goes_on_the_same(game: AnyGame) -> None:
    match, rng = start(game, 2), random.Random(2)
    while not match.result and match.step < 300:
        copy = Match.load(game, _over_the_wire(match.save()), match.dice.key)
        assert _over_the_wire(match.view()) == copy.view()
        seed = rng.random()
        step = _advance(match, random.Random(seed))
        assert step == _advance(copy, random.Random(seed))
        assert _over_the_wire(list(step.events)) == list(step.events)
        assert copy.save() == match.save()


def the_shortcuts_agree_with_the_rules(game: AnyGame) -> None:
    match, rng = start(game, 4), random.Random(4)
    while not match.result and match.step < 50:
        before, copy = match.save(), match.copy(rng)
        if match.to_move is not None:
            dumped = game.dump_actions(game.legal(match.state))
            assert match.legal() == dumped, "`legal_data` differs from `legal`"
        assert game.dump(copy.state) == before["state"], "`copy_state` changes the state"
        _advance(copy, rng)
        assert match.save() == before, "`copy_state` shares a part that play changes"
        _advance(match, rng)


def a_seed_repeats(game: AnyGame) -> None:
    first, again = (_play(start(game, 3), 0, most=400) for _ in range(2))
    assert first == again, "the same seed and actions gave another match"


def nothing_is_played_after_the_end(game: AnyGame) -> None:
    match = start(game, 5)
    _play(match, 5)
    for attempt in (match.tick, lambda: match.resign(0), lambda: match.act(0, {})):
        assert "over" in _refusal(attempt)


def the_state_has_no_set_of_text(game: AnyGame) -> None:
    match = start(game, 8)
    for steps in (0, 20):
        _play(match, 8, most=steps)
        for path in _sets_of_text(match.state, "state"):
            raise AssertionError(
                f"`{path}` is a set, whose order differs between runs. Use a list."
            )


def _sets_of_text(value: object, path: str) -> Iterator[str]:
    """Yield where they are. A set of numbers is left alone, since its order is always the same."""
    if isinstance(value, set | frozenset):
        yield from [path] * any(isinstance(item, str | bytes) for item in value)
    elif is_dataclass(value):
        for field in fields(value):
            yield from _sets_of_text(getattr(value, field.name), f"{path}.{field.name}")
    elif isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _sets_of_text(item, f"{path}[{key!r}]")


def each_seat_is_shown_only_its_own_part(game: AnyGame) -> None:
    assert not (fault := secrecy_fault(game)), fault
    if warning := secrecy_warning(game):
        warnings.warn(warning, stacklevel=3)
    match, rng, shows_all = start(game, 6), random.Random(6), True
    events: Sequence[Event] = []
    while True:
        public, *own = (_shown(match, events, seat) for seat in (None, *range(game.default_seats)))
        assert game.hidden or all(each == public for each in own), (
            "what a seat is shown differs from what a spectator is, so set `hidden = True`"
        )
        shows_all &= public[0] == _over_the_wire(game.dump(match.state))
        if match.result or match.step >= 300:
            break
        events = _advance(match, rng).events
    assert not (game.hidden and shows_all), "it is `hidden`, but spectators see its whole state"


def _shown(match: Match, events: Sequence[Event], seat: int | None) -> tuple[Data, list[Event]]:
    before = _over_the_wire(list(events))
    with _blamed_on(f"`view` for seat {seat}", match):
        view = _over_the_wire(match.view(seat))
    with _blamed_on(f"`event_for` for seat {seat}", match):
        shown = _over_the_wire(list(match.game.events_for(events, seat)))
    assert before == _over_the_wire(list(events)), "`event_for` must not change its event"
    return view, shown


def any_seat_can_resign_at_any_time(game: AnyGame) -> None:
    match, rng = start(game, 7), random.Random(7)
    while not match.result and match.step < 30:
        for seat in range(game.default_seats):
            copy = match.copy(rng)
            with _blamed_on(f"resigning seat {seat}", match), suppress(Refused):
                events = copy.resign(seat).events
                for viewer in (None, *range(game.default_seats)):
                    _shown(copy, events, viewer)
                _play(copy, seat, most=5)
        _advance(match, rng)


@contextmanager
def _blamed_on(what: str, match: Match) -> Iterator[None]:
    try:
        yield
    except AssertionError:
        raise
    except Exception as error:
        raise AssertionError(f"{what} raised {error!r} after step {match.step}") from error


def _refusal(attempt: Callable[[], object]) -> str:
    """Call `attempt`, and return why it was refused, or an empty string if it was not."""
    try:
        attempt()
    except Refused as refusal:
        return str(refusal)
    return ""


CHECKS = (
    the_state_has_no_set_of_text,
    each_seat_is_shown_only_its_own_part,
    random_legal_play_ends_with_any_number_of_seats,
    an_illegal_action_changes_nothing,
    a_match_that_went_through_msgpack_goes_on_the_same,
    a_seed_repeats,
    the_shortcuts_agree_with_the_rules,
    any_seat_can_resign_at_any_time,
    nothing_is_played_after_the_end,
)


def check_game(game: AnyGame) -> None:
    """Run every check on the game, and raise `AssertionError` at the first that fails."""
    for check in CHECKS:
        check(game)
