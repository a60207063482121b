"""Turns what an encoding says of a view into numpy arrays."""

from typing import Any

import numpy as np

from playhall.game import Data
from playhall.rl.encoding import Encoding

Observation = dict[str, np.ndarray[Any, Any]]
"""The arrays `observation` and `action_mask`."""


def observation(encoding: Encoding, view: Data, seat: int) -> Observation:
    """Return a seat's features, and its mask, which is all zeros unless it is to move."""
    mask = np.array(encoding.mask(view), np.int8)
    if encoding.is_over(view) or seat != encoding.seat(view):
        mask[:] = 0
    return {"observation": np.array(encoding.features(view, seat), np.float32), "action_mask": mask}
