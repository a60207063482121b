"""Improves the weights of a `hard` bot: it plays matches, fits the weights to who won, and repeats.

python server/tools/fit_weights.py atwar|domination ROUNDS MATCHES
"""

import random
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.match import Match
from playhall_server.arena.mixed import FIRST_FITTING_SEED
from playhall_server.bots.registry import BotRegistry, decide
from playhall_server.games.atwar import evaluation as atwar
from playhall_server.games.atwar import forces
from playhall_server.games.domination import evaluation as domination
from playhall_server.games.domination.hard import Position
from playhall_server.games.evaluation import FILE_NAME, write_weights

SELF_PLAY_SHARE = 0.25
"""The share of opponents that are `hard` too. The rest are `normal`."""
EXPLORATION_RATE = 0.03
"""How often `hard` is made to move as `normal` does, so that it explores other positions."""
TD_LAMBDA = 0.7
"""The λ of TD(λ): the share of a target that comes from later targets, not the next estimate."""
RIDGE = 0.3

Sample = tuple[int, Sequence[float]]
"""A stage, and the features of a position."""


def atwar_samples(match: Match, seat: int) -> Iterator[Sample]:
    if match.to_move != seat:
        position = forces.Position.of(match.state, seat)
        yield len(position.rivals) > 1, atwar.features(position)


def domination_samples(match: Match, seat: int) -> Iterator[Sample]:
    position = Position.of(match.state, seat)
    stage = position.actions_left if match.to_move == seat else 0
    yield stage, domination.features(position.board, position.grid)


GAMES: dict[str, Any] = {
    "atwar": (atwar, atwar_samples, {}),
    "domination": (domination, domination_samples, {"fair_start": True}),
}


def play(key: str, seed: int, registry: BotRegistry) -> Iterator[tuple[list[Sample], bool, bool]]:
    """Play one match, and yield a result for each seat that `hard` played.

    A result holds the seat's samples, whether it won, and whether it was the only `hard` seat.
    """
    game, rng, (_, samples, options) = find_game(key), random.Random(seed), GAMES[key]
    seats = range(game.default_seats)
    seen: dict[int, list[Sample]] = {
        seat: [] for seat in seats if seat == seed % len(seats) or rng.random() < SELF_PLAY_SHARE
    }
    chosen = game.parse_options(options, "unattended")
    match = Match.start(game, chosen, len(seats), key_from_seed(seed))
    while (seat := match.to_move) is not None:
        level = "hard" if seat in seen and rng.random() > EXPLORATION_RATE else "normal"
        match.act(seat, decide(registry.find(game, level), match))
        if seat in seen and not match.result:
            seen[seat] += samples(match, seat)
    assert match.result
    for seat, positions in seen.items():
        yield positions, match.result.winner == seat, len(seen) == 1


def fit(games: list[tuple[list[Sample], bool]], weights: list[Any]) -> list[Any]:
    """Take one step of Newton's method on the logistic loss, toward TD(λ) targets."""
    rows: list[list[Any]] = [[] for _ in weights]
    for positions, won in games:
        target = float(won)
        for stage, features in reversed(positions):
            estimate = 1 / (1 + np.exp(-np.clip(np.dot(weights[stage], features), -30, 30)))
            rows[stage].append((*features, estimate, target))
            target = TD_LAMBDA * target + (1 - TD_LAMBDA) * estimate
    fitted = []
    for old, table in zip(weights, map(np.array, rows), strict=True):
        x, estimates, targets = table[:, :-2], table[:, -2], table[:, -1]
        gradient = x.T @ (estimates - targets) + RIDGE * np.array(old)
        hessian = (x.T * (estimates * (1 - estimates) + 0.02)) @ x + RIDGE * np.eye(len(old))
        fitted.append(old - np.linalg.solve(hessian, gradient))
    return fitted


def main(key: str, rounds: int, matches: int) -> None:
    module, registry = GAMES[key][0], BotRegistry()
    games: list[tuple[list[Sample], bool]] = []
    for number in range(rounds):
        first = FIRST_FITTING_SEED + number * matches
        played = [
            each for seed in range(first, first + matches) for each in play(key, seed, registry)
        ]
        print(f"Won {np.mean([won for _, won, alone in played if alone]):.1%} alone", flush=True)
        games = games[len(games) // 4 :] + [(positions, won) for positions, won, _ in played]
        for _ in range(15):
            module.WEIGHTS[:] = [[*map(float, stage)] for stage in fit(games, module.WEIGHTS)]
        write_weights(module.__file__, FILE_NAME, module.FEATURES, module.WEIGHTS)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
