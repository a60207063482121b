"""The texts that the rules keep as data, for the catalogues."""

from collections.abc import Iterator

from playhall.games.atwar import AtWar
from playhall.games.atwar.world import CONTINENTS, TERRITORIES
from playhall_client.games.atwar import LOOK


def texts() -> Iterator[str]:
    yield from (LOOK.score_unit, AtWar.luck_unit)
    yield from (territory.name for territory in TERRITORIES.values())
    yield from (continent.name for continent in CONTINENTS)
