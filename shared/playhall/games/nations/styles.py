"""How each nation plays: its style, and which of attack, defence and pace is its strength.

The prominent nations are model-labelled, from their reputations. The rest follow from their code.
"""

import zlib
from itertools import permutations
from typing import Final, Literal, NamedTuple

Style = Literal["possession", "direct", "counter", "wide", "pressing"]


class Tactics(NamedTuple):
    """What a style asks of the players. Distances are in the pitch's units."""

    line: float
    """How much further up the pitch than usual the side defends."""
    presses_to: float
    """How far up the pitch it goes in for the ball. Beyond that it only closes down."""
    width: float
    """How near to the touchlines it attacks, from 0 to 1."""
    directness: float
    """What it is worth to gain ground, against keeping the ball."""
    long_balls: float
    wings: float
    """These two scale the worth of a lofted pass, and of the ball out wide or crossed."""
    breaks: float
    """How much more direct it is just after winning the ball."""
    dwell: float
    """For how many ticks a player with time on the ball keeps it, before looking for a pass."""
    offset: float
    """The Elo points that these tactics are worth, which are taken off its skill again."""


TACTICS: Final[dict[Style, Tactics]] = {
    "possession": Tactics(1.0, 10.0, 0.9, 0.95, 0.8, 0.8, 0.0, 3.0, 14.0),
    "direct": Tactics(0.5, 6.0, 0.85, 1.25, 1.17, 0.9, 0.1, 0.0, -12.0),
    "counter": Tactics(-1.5, 0.0, 0.88, 0.95, 0.9, 0.85, 0.9, 0.0, -27.0),
    "wide": Tactics(0.8, 8.0, 1.0, 1.1, 0.92, 1.45, 0.1, 0.0, -26.0),
    "pressing": Tactics(2.0, 24.0, 0.88, 1.0, 0.92, 0.85, 0.1, 1.0, 45.0),
}


class Profile(NamedTuple):
    """The three numbers add up to 0, so a nation's overall strength is still its Elo's."""

    style: Style
    attack: int
    defence: int
    pace: int


PROMINENT: Final = {
    "ALG": Profile("wide", 1, -1, 0),
    "ARG": Profile("possession", 1, 0, -1),
    "AUS": Profile("direct", -1, 1, 0),
    "AUT": Profile("pressing", 0, -1, 1),
    "BEL": Profile("counter", 2, -1, -1),
    "BRA": Profile("wide", 1, -1, 0),
    "CAN": Profile("pressing", -1, -1, 2),
    "CHI": Profile("pressing", 0, -1, 1),
    "CIV": Profile("wide", 0, -1, 1),
    "CMR": Profile("direct", 0, -1, 1),
    "COL": Profile("wide", 1, -1, 0),
    "CRC": Profile("counter", -1, 2, -1),
    "CRO": Profile("possession", 1, 1, -2),
    "CZE": Profile("direct", 0, 1, -1),
    "DEN": Profile("wide", 0, 1, -1),
    "ECU": Profile("pressing", -2, 1, 1),
    "EGY": Profile("counter", -1, 1, 0),
    "ENG": Profile("wide", 0, 1, -1),
    "ESP": Profile("possession", 1, 0, -1),
    "FRA": Profile("counter", 0, -1, 1),
    "GER": Profile("pressing", 1, -1, 0),
    "GHA": Profile("counter", 0, -1, 1),
    "GRE": Profile("counter", -1, 2, -1),
    "IRL": Profile("direct", -1, 1, 0),
    "IRN": Profile("counter", -1, 2, -1),
    "ISL": Profile("direct", 0, 1, -1),
    "ITA": Profile("counter", -1, 2, -1),
    "JPN": Profile("possession", 0, -1, 1),
    "KOR": Profile("pressing", 0, -1, 1),
    "KSA": Profile("pressing", -1, 0, 1),
    "MAR": Profile("counter", -2, 1, 1),
    "MEX": Profile("possession", -1, 0, 1),
    "NED": Profile("possession", 1, 0, -1),
    "NGA": Profile("wide", 1, -2, 1),
    "NOR": Profile("direct", 2, -2, 0),
    "NZL": Profile("direct", 0, 1, -1),
    "PAR": Profile("direct", -2, 2, 0),
    "POL": Profile("direct", 1, 0, -1),
    "POR": Profile("wide", 1, 0, -1),
    "SCO": Profile("direct", -1, 1, 0),
    "SEN": Profile("counter", -1, 0, 1),
    "SRB": Profile("wide", 2, -1, -1),
    "SUI": Profile("possession", 0, 1, -1),
    "SWE": Profile("direct", 1, 0, -1),
    "TUN": Profile("counter", -1, 1, 0),
    "TUR": Profile("pressing", 1, -1, 0),
    "UKR": Profile("possession", 1, -1, 0),
    "URU": Profile("direct", -1, 1, 0),
    "USA": Profile("pressing", -1, 0, 1),
    "WAL": Profile("counter", -1, 0, 1),
}
_STRENGTHS: Final = list(permutations((1, 0, -1)))


def profile_of(code: str) -> Profile:
    if code in PROMINENT:
        return PROMINENT[code]
    rest, style = divmod(zlib.crc32(code.encode()), len(TACTICS))
    attack, defence, pace = _STRENGTHS[rest % len(_STRENGTHS)]
    return Profile(list(TACTICS)[style], attack, defence, pace)
