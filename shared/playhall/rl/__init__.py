"""Reinforcement learning: PettingZoo environments, which need the extra `rl`.

Importing this package loads neither numpy nor PettingZoo. Its functions load what they need.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, SupportsIndex

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.rl.encoding import Encoding
from playhall.rl.registry import find_encoding

if TYPE_CHECKING:
    from pettingzoo import AECEnv  # type: ignore[import-untyped]

    from playhall.rl.arrays import Observation

__all__ = ["Encoding", "action", "env", "observe"]


def env(
    game: str,
    *,
    seats: int | None = None,
    max_steps: int | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> "AECEnv[str, Observation, int]":
    """Return a PettingZoo AEC environment, or raise `Invalid`.

    `seats` and `options` are those of `new_match`. A match is truncated after `max_steps` actions.
    """
    encoding = find_encoding(game)
    _require("numpy", "gymnasium", "pettingzoo")
    from pettingzoo.utils import OrderEnforcingWrapper  # type: ignore[import-untyped]

    from playhall.rl.environment import MatchEnv

    return OrderEnforcingWrapper(MatchEnv(encoding, seats, options, max_steps, render_mode))


def observe(game: str, view: Data, seat: int | None = None) -> "Observation":
    """Return what an environment shows for this view, by default to the seat that is to move."""
    encoding = find_encoding(game)
    _require("numpy")
    from playhall.rl.arrays import observation

    return observation(encoding, view, encoding.seat(view) if seat is None else seat)


def action(game: str, view: Data, index: SupportsIndex) -> Data:
    """Return the action that an index means in this view, or raise `Refused` if it is masked."""
    return find_encoding(game).checked_action(view, index)


def _require(*packages: str) -> None:
    for package in packages:
        if find_spec(package) is None:
            raise PlayhallError(
                "missing_extra",
                f"playhall.rl needs {package}. "
                'Install playhall[rl]: in a clone, pip install -e ".[rl]"',
            )
