"""Measures the reviews of a game: python -m tests.bench.review GAME [PART...] [--first SEED]

The parts are `calibration`, `accuracy`, `blunders` and `cost`. Evaluators are fitted on seeds from
one million upward, and this uses seeds from 0, or from `--first`.
"""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from random import Random
from statistics import fmean, median

from playhall.catalog import find_game
from playhall.games.kale.pitch import CENTRE, target_goal
from playhall.review import evaluators, review_match
from playhall_server.arena.mixed import RANDOM, mixed_spec, record

LEVELS = ("hard", "normal", "easy", RANDOM)
JUDGED_FROM = 100
"""A tenth is judged once it holds positions from this many matches."""


def calibration(key, replays):
    """Compare each tenth of predicted chance with the real share of wins, over every step."""
    evaluator, tenths = evaluators()[key], defaultdict(lambda: [0, 0.0, 0, set()])
    brier = even = 0.0
    for replay in replays:
        winner, running = replay.result["winner"], replay.steps[:-1]
        for number, step in enumerate(running):
            chances = evaluator.chances(step.view)
            for seat, chance in enumerate(chances):
                if seat in step.out:  # A seat that is out would only flatter the lowest tenth.
                    continue
                won, tenth = seat == winner, tenths[min(int(chance * 10), 9)]
                tenth[0], tenth[1], tenth[2] = tenth[0] + 1, tenth[1] + chance, tenth[2] + won
                tenth[3].add(replay.header.id)
                if number >= len(running) / 2:
                    brier += (chance - won) ** 2
                    even += (1 / (len(chances) - len(step.out)) - won) ** 2
    worst = 0.0
    for number, (count, predicted, won, matches) in sorted(tenths.items()):
        judged = len(matches) >= JUDGED_FROM
        worst = max(worst, judged * abs(predicted - won) / count)
        print(
            f"  {number}0-{number + 1}0%: said {predicted / count:5.1%}, won {won / count:5.1%}, "
            f"{len(matches)} matches{'' if judged else ' (not judged)'}"
        )
    print(f"Worst tenth: {100 * worst:.1f} points. Brier: {1 - brier / even:.0%} below even.")


def accuracy(key, seeds):
    """Seat the four levels against each other in turn, and print each one's mean accuracy."""
    found = defaultdict(list)
    for seed in seeds:
        seats = tuple(Random(seed).sample(LEVELS, find_game(key).default_seats))
        spec = replace(mixed_spec(key, seed), seats=seats)
        variants = [name for name in find_game(key).variants if spec.options.get(name)]
        for level, each in zip(seats, review_match(record(spec)).accuracy, strict=True):
            if each is not None:  # A seat can be beaten before its first move.
                found[" ".join(variants) or "classic", level].append(each)
    for rules in sorted({rules for rules, _ in found}):
        means = (f"{level} {fmean(found[rules, level]):.1f}" for level in LEVELS)
        print(f"Accuracy, {rules}: {', '.join(means)}")


def _end_turn_at_once(match):
    """Give up a whole turn, with all its reinforcements or actions."""
    view = match.view()
    fresh = view["actions"] == 0 if "actions" in view else view["actions_left"] == 3
    return {"type": "end_turn"} if fresh else None


def _shoot_at_own_goal(match):
    """Shoot backward from one's own half."""
    (x, y), (goal_x, goal_y) = match.state.ball, target_goal(1 - match.to_move)
    can_shoot = any(action["type"] == "shoot" for action in match.legal())
    if can_shoot and abs(goal_x - x) < abs(goal_x - CENTRE[0]):
        return {"type": "shoot", "dx": goal_x - x, "dy": goal_y - y}
    return None


BLUNDERS = {"atwar": _end_turn_at_once, "domination": _end_turn_at_once, "kale": _shoot_at_own_goal}


def with_blunder(spec, earliest_turn):
    """Play a match with one blunder, at the first chance. Return it, and the blunder's step."""
    planted = []

    def override(match):
        if planted or match.turn < earliest_turn or not (action := BLUNDERS[spec.game](match)):
            return None
        planted.append(match.step + 1)
        return action

    return record(spec, override), planted[0] if planted else None


def blunders(key, seeds):
    """Plant one blunder in an early turn of a match between equals, and look for it."""
    for level in ("hard", "normal"):
        own = anyones = total = 0
        for seed in seeds:
            spec = replace(mixed_spec(key, seed), seats=(level,) * find_game(key).default_seats)
            replay, step = with_blunder(spec, Random(seed).randint(2, 5))
            if step:
                review, total = review_match(replay), total + 1
                worst = sorted(review.moves, key=lambda move: -move.cost)[:3]
                theirs = review.costliest(replay.steps[step].seat)
                own += any(move.step <= step <= move.last for move in theirs)
                anyones += any(move.step <= step <= move.last for move in worst)
        print(
            f"Blunders among {level} bots, in {total} matches: {own / total:.0%} are in that "
            f"player's three costliest, and {anyones / total:.0%} in the match's."
        )


def cpu_seconds(replay):
    started = time.process_time()
    review_match(replay)
    return time.process_time() - started


def cost(key, seeds):
    """Time whole reviews, and compare ten matches end to end with each of them alone."""
    replays = [record(mixed_spec(key, seed)) for seed in seeds]
    times = [cpu_seconds(replay) for replay in replays]
    print(f"CPU for a review: median {median(times):.2f} s, longest {max(times):.2f} s")
    # These are other matches, so that nothing is cached.
    others = (record(mixed_spec(key, seed)) for seed in range(seeds.stop, seeds.stop + 400))
    sides, steps = len(replays[0].header.names), median(len(each.steps) for each in replays)
    joined = list(replays[0].steps[:1])
    for replay in (each for each in others if len(each.header.names) == sides):
        joined += replay.steps
        if len(joined) >= 10 * steps:
            break
    usual = median(seconds / len(each.steps) for seconds, each in zip(times, replays, strict=True))
    ratio = cpu_seconds(replace(replays[0], steps=joined)) / len(joined) / usual
    print(f"Ten times the median's {steps:.0f} steps take {10 * ratio:.1f} times as long.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=list(evaluators()))
    parser.add_argument("parts", nargs="*", default=["calibration", "accuracy", "blunders", "cost"])
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--matches", type=int, default=1000, help="A tenth as many are reviewed.")
    given = parser.parse_args()
    key, seeds = given.game, range(given.first, given.first + given.matches)
    few = seeds[: given.matches // 10]
    if "calibration" in given.parts:
        calibration(key, (record(mixed_spec(key, seed)) for seed in seeds))
    if "accuracy" in given.parts and key in BLUNDERS:
        accuracy(key, few)
    if "blunders" in given.parts and key in BLUNDERS:
        blunders(key, few)
    if "cost" in given.parts:
        cost(key, few[: len(few) // 2])


if __name__ == "__main__":
    main()
