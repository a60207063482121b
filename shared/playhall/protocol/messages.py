"""What a server sends. Each describes its subject whole, so a client never has to patch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

from pydantic import TypeAdapter, ValidationError

from playhall.errors import ErrorCode, Invalid, explain
from playhall.fairness import Commitment, Share
from playhall.game import Data, Event
from playhall.protocol.limits import MESSAGES_PER_SECOND

__all__ = [
    "Draw", "Frame", "Left", "Listing", "Lobby", "PastMatch", "RoomInfo", "Rung", "Said",
    "Snapshot", "Update", "Welcome",
]  # fmt: skip

Phase = Literal["waiting", "playing", "finished"]
Speed = Literal[1, 2, 4]
RequestId = int | str | None


@dataclass(frozen=True, kw_only=True)
class GameInfo:
    key: str
    title: str
    version: int
    bots: list[str]
    quick: bool = False
    """Whether it has quick play."""
    rated: bool = False


@dataclass(frozen=True, kw_only=True)
class Person:
    player: str
    """A public id, the same on every connection that shows the same token."""
    name: str
    bot: bool
    """Whether it said that it is a program."""


@dataclass(frozen=True, kw_only=True)
class SeatInfo:
    kind: Literal["open", "person", "bot"]
    name: str
    level: str | None = None
    """The server's bot that plays it. On a person's seat, a stand-in."""
    player: str | None = None
    connection: int | None = None
    """The connection that holds it. `None` while its player is away."""
    wins: int = 0
    program: bool = False
    """Whether its player said that it is a bot."""


@dataclass(frozen=True, kw_only=True)
class MatchInfo:
    number: int
    """Counts the room's matches from 1."""
    names: list[str]
    """Who began it, by seat or side. They stay while people come and go."""
    id: str
    """Names it among all of the server's matches."""
    seal: Commitment
    rated: bool = False


@dataclass(frozen=True, kw_only=True)
class Rung:
    """A place on a leaderboard."""

    rank: int
    player: str
    """For one of the server's bots, its level."""
    name: str
    kind: Literal["person", "program", "bot"]
    rating: int
    played: int
    won: int


@dataclass(frozen=True, kw_only=True)
class RatingChange:
    before: int
    after: int

    @property
    def gain(self) -> int:
        return self.after - self.before


@dataclass(frozen=True, kw_only=True)
class PastMatch:
    match: str
    game: str
    names: list[str]
    result: Data
    ended: float
    """In seconds since 1970."""


@dataclass(frozen=True, kw_only=True)
class Listing:
    """A room, as the lobby shows it. A private or empty one is shown only to its players."""

    code: str
    game: str
    phase: Phase
    names: list[str]
    players: list[str]
    away: list[str]
    """Those of the players whose seat no connection holds."""
    open_seats: int
    spectators: int
    private: bool
    exhibition: bool
    quick: bool = False


@dataclass(frozen=True, kw_only=True)
class Welcome:
    type: Literal["welcome"] = "welcome"
    id: RequestId = None
    protocol: int
    version: str
    player: str
    connection: int
    name: str
    token: str
    games: list[GameInfo]
    messages_per_second: float = MESSAGES_PER_SECOND
    addresses: Sequence[str] = ()
    """Each `host:port` at which others can reach the server, for making invites."""
    nodes: Sequence[str] = ()
    """In a hall of several servers, the `host:port` of each, with this one first."""


@dataclass(frozen=True, kw_only=True)
class Nodes:
    """A server has joined the hall, or left it."""

    type: Literal["nodes"] = "nodes"
    nodes: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Done:
    type: Literal["done"] = "done"
    id: RequestId = None
    room: str | None = None
    step: int | None = None


@dataclass(frozen=True, kw_only=True)
class Error:
    type: Literal["error"] = "error"
    id: RequestId = None
    code: str
    message: str
    node: str | None = None
    """With the code `elsewhere`: the `host:port` to ask instead."""


@dataclass(frozen=True, kw_only=True)
class Lobby:
    type: Literal["lobby"] = "lobby"
    id: RequestId = None
    rooms: list[Listing]
    people: list[Person]
    """The first few hundred of those online."""
    online: int


@dataclass(frozen=True, kw_only=True)
class Said:
    """A line of chat, or with no `player` a notice from the server."""

    type: Literal["said"] = "said"
    room: str | None
    number: int
    """Rises with each line of this room or lobby, so that none is shown twice."""
    player: str | None
    name: str
    text: str


@dataclass(frozen=True, kw_only=True)
class RoomInfo:
    type: Literal["room"] = "room"
    room: str
    game: str
    options: Data
    phase: Phase
    match: MatchInfo | None
    seats: list[SeatInfo]
    spectators: list[Person]
    """The first few of those who watch."""
    watching: int
    owner: str | None
    private: bool
    exhibition: bool
    starting: bool
    """Whether play starts as soon as no seat is open."""
    repeat: bool
    paused: bool
    speed: Speed
    clock: float
    """The seconds that a person has for a turn; 0 for no limit."""
    drawing: bool
    """Whether the next match is about to start, once its players have answered the `Draw`."""
    rated: bool = False
    """Whether its matches are, where the seats allow it."""
    quick: bool = False
    """Whether quick play made it. It is an ordinary room once its first match is over."""
    bots_offered: bool = False
    """In quick play: whether anyone seated may now `Fill` it."""


@dataclass(frozen=True, kw_only=True)
class Update:
    """A match after one step."""

    type: Literal["update"] = "update"
    room: str
    match: int
    step: int
    tick: int
    turn: int
    seat: int | None
    """The seat whose action made this step."""
    events: Sequence[Event]
    view: Data
    to_move: int | None
    legal: list[Data]
    """Empty for all but the connection that holds the seat to move."""
    out: list[int]
    """The seats that can no longer win, while the others play on."""
    clock: float | None
    """The seconds that are left of this turn, if a person's clock is on it."""
    result: Data | None
    secret: bytes | None
    """With the result: what the match's seal committed to."""


@dataclass(frozen=True, kw_only=True)
class Snapshot(Update):
    """A match as it stands, for someone who has not followed it. `events` are the latest few."""

    type: Literal["snapshot"] = "snapshot"  # type: ignore[assignment]
    serials: list[int]
    """The last serial that each seat used."""


@dataclass(frozen=True, kw_only=True)
class Left:
    """You are no longer in the room."""

    type: Literal["left"] = "left"
    room: str
    code: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Draw:
    """Asks for your randomness: first to commit to it, and then, with `shares`, to reveal it."""

    type: Literal["draw"] = "draw"
    room: str
    commitment: str
    shares: list[Share] | None


@dataclass(frozen=True, kw_only=True)
class History:
    type: Literal["history"] = "history"
    id: RequestId = None
    matches: list[PastMatch]


@dataclass(frozen=True, kw_only=True)
class Chunk:
    type: Literal["chunk"] = "chunk"
    id: RequestId = None
    size: int
    """Of the whole file."""
    data: bytes


@dataclass(frozen=True, kw_only=True)
class Leaderboard:
    type: Literal["ladder"] = "ladder"
    id: RequestId = None
    rungs: list[Rung]


@dataclass(frozen=True, kw_only=True)
class RatingChanges:
    type: Literal["rerated"] = "rerated"
    id: RequestId = None
    changes: list[RatingChange]
    """By seat; none for a match that is unrated, or not over."""


class Frame(NamedTuple):
    """A pose. It is the one message that is an array, because it is sent 20 times a second."""

    room: str
    match: int
    number: int
    """Rises by one with each frame. A slow reader may miss some."""
    tick: int
    take: int
    data: bytes


Message = (
    Welcome | Nodes | Done | Error | Lobby | Said | RoomInfo | Snapshot | Update | Left
    | Draw | History | Chunk | Leaderboard | RatingChanges | Frame
)  # fmt: skip

Answer = Done | Lobby | History | Chunk | Leaderboard | RatingChanges
"""What a request gets, unless it gets an `Error`."""

_KINDS = {kind.type: kind for kind in get_args(Message) if kind is not Frame}


def parse_message(value: object) -> Message | None:
    """Check a decoded value. `None` is a kind of message that this client has not heard of."""
    try:
        if isinstance(value, list):
            frame: Frame = _adapter(Frame).validate_python(value[: len(Frame._fields)])
            return frame
        kind = _KINDS.get(str(value.get("type"))) if isinstance(value, dict) else None
        return _adapter(kind).validate_python(value) if kind else None
    except ValidationError as error:
        raise Invalid(
            ErrorCode.MALFORMED, f"The server sent a bad message: {explain(error)}"
        ) from None


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
