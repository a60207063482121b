"""What is lent downward: by the hall to its rooms, and by a room to its match."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from playhall.game import AnyGame
from playhall_server.bots.protocol import MoveRequest
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.effects.cluster_state import ClusterState
from playhall_server.effects.counters import Counters
from playhall_server.effects.outbox import Client, Outbox
from playhall_server.effects.write_buffer import WriteBuffer
from playhall_server.match.seats import Seating


@dataclass(frozen=True)
class ServerContext:
    """What the hall lends to every room."""

    settings: Settings
    games: Mapping[str, AnyGame]
    bot_registry: BotRegistry
    outbox: Outbox
    writes: WriteBuffer
    cluster_state: ClusterState = field(default_factory=ClusterState)
    counters: Counters = field(default_factory=Counters)
    move_requests: deque[MoveRequest] = field(default_factory=deque)
    """For bots that think in another process, the oldest first."""


@dataclass(frozen=True)
class MatchContext:
    """What a room lends to its match. `seating` and `audience` change under it."""

    room: str
    seating: Seating
    audience: Collection[Client]
    server: ServerContext
    clock: float
    admitted: Callable[[], str | None]
    notice: Callable[[str], None]
    announce: Callable[[], None]
    acts: Callable[[Client], bool]
