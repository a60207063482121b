"""The options, state, actions and events of AtWar Mini."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from playhall.game import Action, Options

Phase = Literal["reinforce", "attack", "move"]

SEAT_COUNTS = range(2, 7)
ROUND_LIMIT = 100
MAX_MOVE_ARMIES = 3
"""The most armies that one move can take."""


class AtWarOptions(Options):
    limit: bool = Field(
        default=False,
        title="Round limit",
        description=f"After {ROUND_LIMIT} rounds, most territories wins",
    )
    fair_deal: bool = Field(
        default=False,
        title="Fair deal",
        description="Whoever is dealt Oceania wins most matches. This gives them fewer armies.",
        json_schema_extra={"featured": True},
    )


@dataclass
class Tile:
    """The owner of a territory, and the armies on it."""

    owner: int
    armies: int


@dataclass
class State:
    """The state of a match. It is also the view, since nothing is hidden."""

    tiles: dict[str, Tile]
    seats: Annotated[int, Field(le=SEAT_COUNTS[-1])]
    limit: bool
    seat: int = 0
    """The seat whose turn it is."""
    phase: Phase = "reinforce"
    troops: int = 0
    """The reinforcements that have not been placed yet."""
    turn: int = 1
    round: int = 1
    actions: int = 0
    """The number of actions in this turn so far."""
    fights: list[tuple[str, str]] = field(default_factory=list)
    """The source and target of each of this turn's attacks. Repeated rolls count as one."""
    moves: int = 0
    """The number of moves in this turn so far."""
    resigned: list[int] = field(default_factory=list)
    over: bool = False

    def owned(self, seat: int) -> list[str]:
        return [code for code, tile in self.tiles.items() if tile.owner == seat]

    def armies(self, seat: int) -> int:
        return sum(tile.armies for tile in self.tiles.values() if tile.owner == seat)

    def contenders(self) -> list[int]:
        """Return the seats that can still win."""
        owners = {tile.owner for tile in self.tiles.values()}
        return [seat for seat in range(self.seats) if seat in owners and seat not in self.resigned]


class Reinforce(Action):
    type: Literal["reinforce"] = "reinforce"
    territory: str


class Attack(Action):
    type: Literal["attack"] = "attack"
    source: str
    target: str


class Move(Action):
    type: Literal["move"] = "move"
    source: str
    target: str
    armies: int = Field(default=1, ge=1, le=MAX_MOVE_ARMIES)
    """Fewer armies move if this many would leave the source empty."""


class NextPhase(Action):
    type: Literal["next_phase"] = "next_phase"


class EndTurn(Action):
    type: Literal["end_turn"] = "end_turn"


AtWarAction = Reinforce | Attack | Move | NextPhase | EndTurn


class TurnBegan(TypedDict):
    type: Literal["turn"]
    seat: int
    round: int
    troops: int
    bonus: int


class Reinforced(TypedDict):
    type: Literal["reinforced"]
    seat: int
    territory: str


class Forfeited(TypedDict):
    type: Literal["forfeited"]
    seat: int
    troops: int


class PhaseBegan(TypedDict):
    type: Literal["phase"]
    seat: int
    phase: Phase


class Rolled(TypedDict):
    type: Literal["rolled"]
    seat: int
    defender: int
    source: str
    target: str
    attack: list[int]
    defence: list[int]
    attacker_lost: int
    defender_lost: int


class Marched(TypedDict):
    type: Literal["conquered", "moved"]
    seat: int
    source: str
    target: str
    armies: int


class WentOut(TypedDict):
    type: Literal["eliminated", "resigned"]
    seat: int


class Ended(TypedDict):
    type: Literal["ended"]
    winner: int | None
    capped: bool


AtWarEvent = TurnBegan | Reinforced | Forfeited | PhaseBegan | Rolled | Marched | WentOut | Ended
