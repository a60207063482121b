"""Compares World Nations Sim with real football: python -m tests.bench.nations_realism

The real figures are of matches on neutral ground since 2010; NOTICE.md credits the data.
"""

import os
import random
import sys
from statistics import fmean

from playhall.games.nations import pool
from playhall_server.arena.report import pool_figures
from playhall_server.arena.runner import MatchSpec, play_all

REAL = {  # Elo gap: the stronger side's wins, draws and losses in percent, and goals a match.
    (0, 50): (38, 31, 31, 2.30),
    (50, 100): (42, 29, 28, 2.37),
    (100, 200): (53, 29, 19, 2.49),
    (200, 300): (66, 24, 10, 2.61),
    (300, 400): (74, 18, 8, 3.00),
    (400, 600): (89, 8, 3, 3.54),
}
MAX_POINTS_OFF, MAX_GOALS_OFF = 5, 0.35
TARGETS = {  # The least and the most of each figure.
    "Passes completed": (76, 100),
    "Shots from inside the box": (50, 70),
    "Goals from inside the box": (75, 95),
    "Shots on target": (30, 45),
    "Shots off target": (25, 100),
    "Goals by midfielders": (15, 40),
    "Goals by centre backs": (0.1, 100),
    "Ball in the outer fifths": (20, 100),
    "Shots": (15, 28),
}
LEAST_POSSESSION_AT_350 = 57
MIDDLE_ELO = 1650


def play(fixtures, first_seed):
    specs = [MatchSpec("nations", each, (), n) for n, each in enumerate(fixtures, first_seed)]
    return list(play_all(specs, os.cpu_count()))


def at_gap(gap, count):
    """Play nations that are picked at random, with the home side stronger by this Elo gap."""
    rng, home_elo = random.Random(gap), MIDDLE_ELO + gap // 2
    pairs = [rng.sample(pool.nations(), 2) for _ in range(count)]
    elos = {"home_elo": home_elo, "away_elo": home_elo - gap}
    return play([{"home": h.name, "away": a.name, **elos} for h, a in pairs], 1000 * gap)


def check_play():
    featured = play([{"home": home, "away": away} for home, away in pool.FEATURED] * 50, 0)
    figures = pool_figures([outcome.figures for outcome in featured])
    label = "The favourite's possession"
    figures[label] = pool_figures([outcome.figures for outcome in at_gap(350, 300)])[label]
    targets, passed = TARGETS | {label: (LEAST_POSSESSION_AT_350, 100)}, True
    for label, value in figures.items():
        low, high = targets.get(label, (value, value))
        print(f"{label:28}{value:7.1f}{'' if low <= value <= high else '  SHORT'}", flush=True)
        passed &= low <= value <= high
    return passed


def check_results():
    passed = True
    for (low, high), (*real, real_goals) in REAL.items():
        gaps = [low + (high - low) * sixths // 6 for sixths in (1, 3, 5)]
        scores = [outcome.result.score for gap in gaps for outcome in at_gap(gap, 200)]
        results = (int.__gt__, int.__eq__, int.__lt__)
        ours = [100 * fmean(holds(*score) for score in scores) for holds in results]
        goals, off = (
            fmean(map(sum, scores)),
            max(map(abs, map(float.__sub__, ours, map(float, real)))),
        )
        true = off <= MAX_POINTS_OFF and abs(goals - real_goals) <= MAX_GOALS_OFF
        split, real_split = ("/".join(f"{n:.0f}" for n in row) for row in (ours, real))
        row = f"| {low}-{high} | {split} | {real_split} | {goals:.2f} | {real_goals:.2f} |"
        print(row + ("" if true else "  SHORT"), flush=True)
        passed &= true
    return passed


if __name__ == "__main__":
    sys.exit(not all([check_play(), check_results()]))
