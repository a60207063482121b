"""Runs the rows of a benchmark, and prints each figure beside its target."""

import os
from concurrent.futures import ThreadPoolExecutor
from statistics import median

RUNS = 3


def run_together(*runs):
    with ThreadPoolExecutor(len(runs)) as pool:
        return list(pool.map(lambda run: run(), runs))


def report(rows, names):
    """Print the median of each figure of these rows, or of all. Return whether any is short.

    A row is a function that yields its figures, each as a label, a value and an upper limit.
    """
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed server is compiled already.
    missed = False
    for name in names or rows:
        print(name, flush=True)
        for figures in zip(*[list(rows[name]()) for _ in range(RUNS)], strict=True):
            (label, _, limit), values = figures[0], [value for _, value, _ in figures]
            over = limit is not None and median(values) > limit
            target_text = "" if limit is None else f"at most {limit:g}{': SHORT' * over}"
            runs = " ".join(f"{value:.3g}" for value in values)
            print(f"  {label:32}{median(values):10.2f}  {f'({runs})':28}{target_text}", flush=True)
            missed |= over
    return missed
