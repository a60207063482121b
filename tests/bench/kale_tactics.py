"""Measures how much position matters in Mini Kale: python -m tests.bench.kale_tactics

`scatter` plays each match again with the players put at random places after each shot, and
`handicap` does that to one side only. `kick-offs` counts the goals that come from a kick-off.
`rules` plays simple aiming rules against `hard`. Each is measured in the tactical form, or with
`--classic` in the classic one.
"""

import argparse
from math import dist
from random import Random

from playhall import Match
from playhall.dice import key_from_seed
from playhall.games.kale import Kale
from playhall.games.kale.model import keepers_of
from playhall.games.kale.moves import blockers
from playhall.games.kale.pitch import (
    BALL,
    BOTTOM,
    CENTRE,
    HALF_GOAL,
    LEFT,
    MARGIN,
    RIGHT,
    TOP,
    target_goal,
    toward,
)
from playhall.games.kale.shot import CONTACT, trace_among
from playhall_server.arena.report import interval
from playhall_server.games.kale import BOTS, hard, normal

GAME = Kale()
MIDDLE = CENTRE[1]
GAP = (CONTACT + HALF_GOAL) / 2
"""The distance from the middle of the goal to the middle of a gap beside an unmoved keeper."""


def play(bots, seed, options, scattered=()):
    """Return a match's result, and for each goal the number of shots since the kick-off.

    The players of the `scattered` seats are put at random places after each shot but a goal.
    """
    match = Match.start(GAME, GAME.parse_options(options, "unattended"), 2, key_from_seed(seed))
    places, goals, shots = Random(seed), [], 0
    while (seat := match.to_move) is not None:
        # A bot's luck goes by the turn, so that a longer walk alone cannot change its aim.
        action = bots[seat](match.view(), match.legal(), Random(f"{seed}:{match.turn}"))
        if (event := match.act(seat, action).events[0])["type"] != "shot":
            continue
        shots += 1
        if event["scorer"] is not None:
            goals, shots = [*goals, shots], 0
            continue
        for each in scattered:
            match.state.players[each] = (
                places.uniform(LEFT + MARGIN, RIGHT - MARGIN),
                places.uniform(TOP + MARGIN, BOTTOM - MARGIN),
            )
    return match.result, goals


def share(count, total):
    low, high = interval(count, total)
    return f"{count / total:.1%} ({low:.1%} to {high:.1%})"


def scatter(seeds, options):
    for level in ("normal", "hard"):
        bots, results, winners = [BOTS[level]] * 2, 0, 0
        for seed in seeds:
            plain, mixed = (play(bots, seed, options, seats)[0] for seats in ((), (0, 1)))
            results += plain.score != mixed.score
            winners += plain.winner != mixed.winner
        print(
            f"{level}: scattering changes the final score in {share(results, len(seeds))}, "
            f"and the winner in {share(winners, len(seeds))}"
        )


def handicap(seeds, options):
    wins = sum(play([hard, hard], n, options, [n % 2])[0].winner == n % 2 for n in seeds)
    print(f"hard: the side whose player alone is scattered wins {share(wins, len(seeds))}")


def kick_offs(seeds, options):
    for level in ("normal", "hard"):
        goals = [n for seed in seeds for n in play([BOTS[level]] * 2, seed, options)[1]]
        print(
            f"{level}: of {len(goals)} goals, {goals.count(1) / len(goals):.1%} are kick-offs, "
            f"and {goals.count(2) / len(goals):.1%} the shot after one"
        )


def at_goal(state, aside):
    return target_goal(state.seat)[0], MIDDLE + aside


def near_side(state):
    return 1 if state.ball[1] > MIDDLE else -1


def away_from(piece, state):
    return -near_side(state) if piece[1] == MIDDLE else -1 if piece[1] > MIDDLE else 1


def beside_keeper(state, side):
    """Return the point halfway, as seen from the ball, between the keeper's edge and a post."""
    (x, y), keeper = state.ball, keepers_of(state)[1 - state.seat]
    edge, post = (keeper[0], keeper[1] + side * CONTACT), at_goal(state, side * HALF_GOAL)
    (ax, ay), (bx, by) = toward(state.ball, edge), toward(state.ball, post)
    return (x + ax + bx, y + ay + by) if ax + bx or ay + by else post


def off_the_wall(state):
    wall = BOTTOM - BALL if near_side(state) > 0 else TOP + BALL
    x, y = at_goal(state, near_side(state) * GAP)
    return x, 2 * wall - y


def widest_gap(state):
    """Return the middle of the longest stretch of the goal that a straight shot can get to."""
    runs = [[]]
    for aside in range(-HALF_GOAL + 2, HALF_GOAL, 4):
        aim = toward(state.ball, at_goal(state, aside))
        path, scorer = trace_among(state.ball, aim, 1000, blockers(state, aim))
        if scorer == state.seat and len(path) == 3:
            runs[-1].append(aside)
        else:
            runs.append([])
    longest = max(runs, key=len)
    return at_goal(state, longest[len(longest) // 2]) if longest else off_the_wall(state)


def far_corner(state):
    rival = state.players[1 - state.seat]
    return max((at_goal(state, side * 240) for side in (-1, 1)), key=lambda at: dist(at, rival))


RULES = {
    "at the middle of the goal": lambda s: at_goal(s, 0),
    "between the keeper and the near post": lambda s: beside_keeper(s, near_side(s)),
    "between the keeper and the far post": lambda s: beside_keeper(s, -near_side(s)),
    "just inside the near post": lambda s: at_goal(s, near_side(s) * GAP),
    "just inside the far post": lambda s: at_goal(s, -near_side(s) * GAP),
    "on the side that the keeper has left": lambda s: beside_keeper(
        s, away_from(keepers_of(s)[1 - s.seat], s)
    ),
    "on the side away from the other player": lambda s: beside_keeper(
        s, away_from(s.players[1 - s.seat], s)
    ),
    "through the widest gap, or else off the wall": widest_gap,
    "off the near wall": off_the_wall,
    "at the corner far from the other player": far_corner,
}


def follower(rule, *, saves_power=False):
    """Return a bot that moves as `normal` does, and aims by a rule.

    With `saves_power`, it kicks as softly as it can whenever the goal is out of its range.
    """

    def choose(view, legal, rng):
        if (action := normal(view, legal, rng))["type"] != "shoot":
            return action
        state = GAME.load(view)
        dx, dy = toward(state.ball, rule(state))
        if saves_power and dist(state.ball, target_goal(state.seat)) > 2 * state.power:
            return {"type": "kick", "dx": dx, "dy": dy, "pips": state.pips[0]}
        return {"type": "shoot", "dx": dx, "dy": dy}

    return choose


def rules(seeds, options):
    rivals = {name: follower(rule) for name, rule in RULES.items()}
    if options:
        rivals["the widest gap, softly when out of range"] = follower(widest_gap, saves_power=True)
    for name, rival in rivals.items():
        wins = 0
        for seed in seeds:
            seat = seed % 2
            wins += play([hard, rival] if seat else [rival, hard], seed, options)[0].winner == seat
        print(f"{share(wins, len(seeds))}  {name}", flush=True)


def main():
    measures = {"scatter": scatter, "handicap": handicap, "kick-offs": kick_offs, "rules": rules}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--count", type=int, default=200, help="matches for each figure")
    parser.add_argument("--seed", type=int, default=1, help="the first match's seed")
    parser.add_argument("--classic", action="store_true")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.count)
    measures[given.measure](seeds, {} if given.classic else {"tactical": True})


if __name__ == "__main__":
    main()
