"""Compares World Nations Sim with real results: python -m tests.bench.nations_realism

The real figures are of matches on neutral ground since 2010; NOTICE.md credits the data.
"""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

from playhall import Match
from playhall.dice import key_from_seed
from playhall.games.nations import Nations

REAL = {  # Elo gap: the stronger side's wins, draws and losses in percent, and goals a match.
    (0, 50): (38, 31, 31, 2.30),
    (50, 100): (42, 29, 28, 2.37),
    (100, 200): (53, 29, 19, 2.49),
    (200, 300): (66, 24, 10, 2.61),
    (300, 400): (74, 18, 8, 3.00),
    (400, 600): (89, 8, 3, 3.54),
}
MAX_POINTS_OFF, MAX_GOALS_OFF, MAX_HOME_ADVANTAGE, SHOTS = 7, 0.45, 6, range(10, 36)
MIDDLE_ELO = 1650


def scores(gap, count, seed):
    """Return the scores from `playhall match`, with the home side stronger by this Elo gap."""
    elos = (f"home_elo={MIDDLE_ELO + gap // 2}", f"away_elo={MIDDLE_ELO + gap // 2 - gap}")
    command = ["match", "nations", "--set", elos[0], "--set", elos[1], "--json"]
    printed = subprocess.check_output(
        [sys.executable, "-m", "playhall_client", *command, f"--count={count}", f"--seed={seed}"]
    )
    return [json.loads(line)["score"] for line in printed.splitlines()]


def shares(results):
    return [
        100 * fmean(beats(*score) for score in results)
        for beats in (int.__gt__, int.__eq__, int.__lt__)
    ]


def equal_match(seed):
    game = Nations()
    options = game.parse_options({"home_elo": MIDDLE_ELO, "away_elo": MIDDLE_ELO})
    match = Match.start(game, options, 0, key_from_seed(seed))
    while not match.result:
        match.tick()
    return match.result.score, len(match.state.shots)


def main():
    passed = True
    for (low, high), (*real, real_goals) in REAL.items():
        gaps = [low + (high - low) * sixths // 6 for sixths in (1, 3, 5)]
        results = [score for gap in gaps for score in scores(gap, 200, seed=1000 * gap)]
        ours, goals = shares(results), fmean(map(sum, results))
        passed &= all(abs(a - b) <= MAX_POINTS_OFF for a, b in zip(ours, real, strict=True))
        passed &= abs(goals - real_goals) <= MAX_GOALS_OFF
        split, real_split = ("/".join(f"{n:.0f}" for n in row) for row in (ours, real))
        print(
            f"| {low}-{high} | {split} | {real_split} | {goals:.2f} | {real_goals:.2f} |",
            flush=True,
        )
    with ProcessPoolExecutor() as pool:
        results, shots = zip(*pool.map(equal_match, range(2000), chunksize=20), strict=True)
    home, drawn, away = shares(results)
    usual = sum(count in SHOTS for count in shots)
    print(f"Equal teams: home {home:.1f}%, drawn {drawn:.1f}%, away {away:.1f}%.")
    print(
        f"Shots: mean {fmean(shots):.1f}, {min(shots)} to {max(shots)}; {usual} of 2000 in 10-35."
    )
    return (
        0
        if passed and abs(home - away) <= MAX_HOME_ADVANTAGE and round(fmean(shots)) in SHOTS
        else 1
    )


if __name__ == "__main__":
    sys.exit(main())
