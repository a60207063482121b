"""The texts that the rules keep as data, for the catalogues."""

from collections.abc import Iterator

from playhall.games.domination import Domination
from playhall_client.games.domination import LOOK


def texts() -> Iterator[str]:
    """Yield the units. The sizes of the board, such as 5x4, are the same in every language."""
    yield from (LOOK.score_unit, Domination.luck_unit)
