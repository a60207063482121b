"""What is lent downward: by the hall to its rooms, and by a room to its match."""

from collections import deque
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from playhall.game import AnyGame
from playhall_server.config import Settings
from playhall_server.outboxes.elsewhere import Elsewhere
from playhall_server.outboxes.figures import Figures
from playhall_server.outboxes.journal import Journal
from playhall_server.outboxes.post import Peer, Post
from playhall_server.outboxes.questions import Question
from playhall_server.rooms.seating import Seating
from playhall_server.thinking.roster import Roster


@dataclass(frozen=True)
class Services:
    """What the hall lends to every room."""

    settings: Settings
    games: Mapping[str, AnyGame]
    roster: Roster
    post: Post
    journal: Journal
    elsewhere: Elsewhere = field(default_factory=Elsewhere)
    figures: Figures = field(default_factory=Figures)
    questions: deque[Question] = field(default_factory=deque)
    """For bots that think in another process, the oldest first."""


@dataclass(frozen=True)
class Table:
    """What a room lends to its match. `seating` and `audience` change under it."""

    room: str
    seating: Seating
    audience: Collection[Peer]
    services: Services
    clock: float
    admitted: Callable[[], str | None]
    notice: Callable[[str], None]
    announce: Callable[[], None]
    acts: Callable[[Peer], bool]
