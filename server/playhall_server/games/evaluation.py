"""The chance of winning from a position, as a logistic function of its features.

`server/tools/fit_weights.py` finds a bot's weights, from matches of that bot. An evaluator's come
from its own tool in that folder, and from matches between all levels.
"""

import json
from collections.abc import Sequence
from math import exp
from operator import mul
from pathlib import Path

FILE_NAME = "weights.json"
"""The file beside a game's `evaluation` module. It maps each feature to its weight per stage."""
EVALUATOR_FILE_NAME = "evaluator_weights.json"
"""The same for a game's `evaluator` module."""

Contenders = Sequence[Sequence[float] | None]
"""The features of each seat, or `None` for one that can no longer win."""


def read_weights(module_file: str, name: str = FILE_NAME) -> list[Sequence[float]]:
    """Return the weights that are stored beside a module, as one sequence for each stage."""
    by_feature = json.loads(Path(module_file).with_name(name).read_bytes())
    return list(zip(*by_feature.values(), strict=True))


def write_weights(
    module_file: str, name: str, features: Sequence[str], stages: Sequence[Sequence[float]]
) -> None:
    """Store weights as `read_weights` reads them, to three decimals and with a feature a line."""
    lines = (
        f'  "{feature}": {json.dumps([round(float(stage[n]), 3) for stage in stages])}'
        for n, feature in enumerate(features)
    )
    Path(module_file).with_name(name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def chance(weights: Sequence[float], features: Sequence[float]) -> float:
    return 1 / (1 + exp(min(-sum(map(mul, weights, features)), 50)))


def shares(weights: Sequence[float], contenders: Contenders) -> list[float]:
    """Return everyone's chance: the softmax of their weighted features."""
    scores = [None if each is None else sum(map(mul, weights, each)) for each in contenders]
    top = max(score for score in scores if score is not None)
    odds = [0.0 if score is None else exp(score - top) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]
