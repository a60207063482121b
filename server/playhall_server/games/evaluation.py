"""The chance of winning from a position, as a logistic function of its features.

`server/tools/fit_weights.py` finds the weights, from matches of the bots that use them.
"""

import json
from collections.abc import Sequence
from math import exp
from operator import mul
from pathlib import Path

FILE_NAME = "weights.json"
"""The file beside a game's `evaluation` module. It maps each feature to its weight per stage."""


def read_weights(module_file: str) -> list[Sequence[float]]:
    """Return the weights that are stored beside a module, as one sequence for each stage."""
    by_feature = json.loads(Path(module_file).with_name(FILE_NAME).read_bytes())
    return list(zip(*by_feature.values(), strict=True))


def chance(weights: Sequence[float], features: Sequence[float]) -> float:
    return 1 / (1 + exp(min(-sum(map(mul, weights, features)), 50)))
