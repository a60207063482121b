"""Matches of mixed bot levels, seats and options, on which evaluators are fitted and measured."""

from collections.abc import Callable
from random import Random

from playhall.catalog import find_game
from playhall.dice import Dice, key_from_seed
from playhall.game import Data
from playhall.lookahead import new_match
from playhall.match import Match, Step
from playhall.replay import Replay
from playhall_server.arena.runner import MatchSpec, bot_registry, replay_of
from playhall_server.bots.autoplay import play_out
from playhall_server.bots.registry import decide, random_bot

FIRST_FITTING_SEED = 1_000_000
"""Weights are fitted to matches with seeds from this one upward, so measure them on lower ones."""
RANDOM = "random"
"""A level that plays any legal action. Only this module knows it."""
USUAL_SEATS_SHARE = 0.5


def mixed_spec(key: str, seed: int) -> MatchSpec:
    """Draw the seats, their levels and the options. Each switch but `limit` is on half the time."""
    game, rng = find_game(key), Random(seed)
    options = game.vary({}, Dice(key_from_seed(seed)).stream("options"))
    for name, field in game.options_type.model_fields.items():
        if field.annotation is bool and name != "limit":
            options[name] = rng.random() < 0.5
    usual = rng.random() < USUAL_SEATS_SHARE
    seats = game.default_seats if usual else rng.choice(game.seat_counts)
    levels = rng.choices(bot_registry().levels(game), k=seats) if seats else []
    return MatchSpec(key, options, tuple(levels), seed)


def record(spec: MatchSpec, override: Callable[[Match], Data | None] = lambda _: None) -> Replay:
    """Play a match. Where `override` returns an action, that is played in place of the bot's."""
    match = new_match(spec.game, len(spec.seats), spec.options, spec.seed)
    find = bot_registry().find
    bots = [random_bot if level == RANDOM else find(match.game, level) for level in spec.seats]

    def move(seat: int) -> Step:
        return match.act(seat, override(match) or decide(bots[seat], match))

    return replay_of(spec, play_out(match, move, record=True))
