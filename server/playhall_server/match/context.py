"""The parts of the hall that a room may use, and the parts of a room that its match may use."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from playhall.game import AnyGame
from playhall_server.bots.protocol import MoveRequest
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.effects.budgets import DailyBudget, cpu_budget, storage_budget
from playhall_server.effects.cluster_state import ClusterState
from playhall_server.effects.counters import Counters
from playhall_server.effects.outbox import Client, Outbox
from playhall_server.effects.transaction import RoomChanges, Transaction
from playhall_server.effects.visits import Visits
from playhall_server.effects.wall_clock import WallClock
from playhall_server.effects.write_buffer import WriteBuffer
from playhall_server.match.seats import Seating


@dataclass
class ServerContext:
    """What all rooms of a hall share."""

    settings: Settings
    games: Mapping[str, AnyGame]
    bot_registry: BotRegistry
    outbox: Outbox = field(default_factory=Outbox)
    writes: WriteBuffer = field(default_factory=WriteBuffer)
    cluster: ClusterState = field(default_factory=ClusterState)
    counters: Counters = field(default_factory=Counters)
    move_requests: deque[MoveRequest] = field(default_factory=deque)
    """The queue of positions for bots that think in another process."""
    clock: WallClock = field(default_factory=WallClock)
    visits: Visits = field(init=False)
    transaction: Transaction = field(init=False)
    storage_budget: DailyBudget = field(init=False)
    cpu_budget: DailyBudget = field(init=False)

    def __post_init__(self) -> None:
        self.visits = Visits(self.clock)
        self.transaction = Transaction(self.outbox)
        self.storage_budget = storage_budget(self.settings.daily_mb_per_address)
        self.cpu_budget = cpu_budget(self.settings.daily_cpu_per_address)


class Audience(Protocol):
    """The people in a room, as its match sees them. The match only reads this."""

    @property
    def clients(self) -> Collection[Client]:
        """Everyone who is in the room now."""

    @property
    def origin(self) -> str | None:
        """The address that the room counts against."""

    def can_act(self, client: Client) -> bool:
        """Return whether the client has a seat or owns the room."""

    def allowed_players(self) -> str | None:
        """Return who may see the match later, separated by spaces, or `None` for anyone."""


@dataclass(frozen=True)
class MatchContext:
    """What a match uses of its room. The seating and the audience change while it runs."""

    room: str
    seating: Seating
    audience: Audience
    changes: RoomChanges
    server: ServerContext
    turn_seconds: float
    """The time that a person has for a turn, or 0 for no limit."""
    tournament: str | None = None
    """The code of the tournament that keeps the match's replay."""
