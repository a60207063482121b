"""What a client sends. Each request is answered by `done`, a message of its own, or `error`."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from playhall.errors import ErrorCode, Invalid, explain
from playhall.protocol.limits import MAX_PASSWORD, MAX_REQUEST_DEPTH, PROTOCOL
from playhall.protocol.messages import Speed

Count = Annotated[int, Field(ge=0, lt=1 << 63)]
Password = Annotated[str, Field(max_length=MAX_PASSWORD)]
Seconds = Annotated[float, Field(ge=0, le=86400)]


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)

    id: Count | str | None = None
    """Repeated in the answer."""

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """A request made from a caller's arguments. A wrong one raises `Invalid`."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise Invalid("bad_argument", f"Bad argument: {explain(error)}") from None


class Hello(Request):
    type: Literal["hello"] = "hello"
    protocol: int
    name: str
    token: str | None = None
    password: Password | None = None
    bot: bool = False
    draws: bool = False
    """Whether this client answers a `draw`."""


class Ping(Request):
    type: Literal["ping"] = "ping"


class GetLobby(Request):
    """Ask for the lobby; with `follow`, also for each change to it and for its chat."""

    type: Literal["look"] = "look"
    follow: bool | None = None
    """`None` leaves it as it was."""


class Chat(Request):
    type: Literal["chat"] = "chat"
    room: str | None = None
    """`None` is the lobby."""
    text: str


class Create(Request):
    type: Literal["create"] = "create"
    game: str
    seats: list[str] = []
    """Each is `me`, `open` or a bot's level. None at all means `me`, with the rest open."""
    options: dict[str, Any] = {}
    password: Password | None = None
    seed: int | None = None
    start: bool = True
    """Whether play starts as soon as no seat is open, or waits for `Start`."""
    repeat: bool = False
    """Whether each match is followed by another."""
    clock: Seconds | None = None
    """For a turn; 0 for no limit. By default a public room has the game's, a private one none."""
    rated: bool = True


class QuickPlay(Request):
    """Sit down with others who are waiting for this game, or be the first."""

    type: Literal["quick"] = "quick"
    game: str


class Join(Request):
    type: Literal["join"] = "join"
    room: str
    password: Password | None = None
    resume: bool = False
    """Take only the seats that are already yours; with none, watch."""


class Watch(Request):
    type: Literal["watch"] = "watch"
    room: str
    password: Password | None = None


class GetHistory(Request):
    """Ask for the latest finished matches that you may see."""

    type: Literal["past"] = "past"


class Download(Request):
    """Ask for a chunk of a match's replay."""

    type: Literal["download"] = "download"
    match: str
    offset: Count = 0


class GetLeaderboard(Request):
    type: Literal["leaderboard"] = "leaderboard"
    game: str


class GetRatingChanges(Request):
    """Ask what a match did to its players' ratings."""

    type: Literal["ratings"] = "ratings"
    match: str


class RoomRequest(Request):
    """A request from someone who is in the room."""

    room: str


class Leave(RoomRequest):
    type: Literal["leave"] = "leave"


class Act(RoomRequest):
    type: Literal["act"] = "act"
    match: Count
    turn: Count
    seat: Count | None
    """`None` is the owner, in a game with no seats."""
    serial: Count | None = None
    """Rises with each action of this seat. A resend gets the first answer again."""
    action: dict[str, Any]


class Resign(RoomRequest):
    type: Literal["resign"] = "resign"
    match: Count
    seat: Count


class Commit(RoomRequest):
    type: Literal["commit"] = "commit"
    commitment: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Reveal(RoomRequest):
    type: Literal["reveal"] = "reveal"
    value: bytes


class Sit(RoomRequest):
    """Take an open seat, or rename one that you hold."""

    type: Literal["sit"] = "sit"
    seat: Count | None = None
    name: str | None = None


class Stand(RoomRequest):
    type: Literal["stand"] = "stand"
    seat: Count


class OwnerRequest(RoomRequest):
    """A request that only the room's owner may make."""


class Assign(OwnerRequest):
    type: Literal["assign"] = "assign"
    seat: Count
    to: str
    """`me`, `open` or a bot's level."""


class Fill(OwnerRequest):
    type: Literal["fill"] = "fill"
    level: str = "normal"


class Kick(OwnerRequest):
    type: Literal["kick"] = "kick"
    player: str


class Configure(OwnerRequest):
    """Change the game, the number of seats or some options. What is left out stays."""

    type: Literal["configure"] = "configure"
    game: str | None = None
    seats: Count | None = None
    clock: Seconds | None = None
    options: dict[str, Any] = {}
    rated: bool | None = None


class Start(OwnerRequest):
    """Begin the next match, now or as soon as no seat is open."""

    type: Literal["start"] = "start"
    vary: bool = False
    """Let the game pick other options, as it does between exhibitions."""
    options: dict[str, Any] = {}
    """Options to change first."""


class CancelStart(OwnerRequest):
    """Do not start by itself when the seats are full, after all."""

    type: Literal["hold"] = "hold"


class Pace(OwnerRequest):
    type: Literal["pace"] = "pace"
    paused: bool | None = None
    speed: Speed | None = None


AnyRequest = (
    Hello | Ping | GetLobby | Chat | Create | QuickPlay | Join | Watch
    | GetHistory | Download | GetLeaderboard | GetRatingChanges
    | Leave | Act | Resign | Commit | Reveal | Sit | Stand
    | Assign | Fill | Kick | Configure | Start | CancelStart | Pace
)  # fmt: skip

StoreQuery = GetHistory | Download | GetLeaderboard | GetRatingChanges
"""What is answered from the store."""

SAFE_TO_RESEND = Act | Join | Watch | GetLobby | Leave | StoreQuery
"""Carrying one of these out twice comes to the same as once."""

_REQUESTS: TypeAdapter[AnyRequest] = TypeAdapter(
    Annotated[AnyRequest, Field(discriminator="type")], config=ConfigDict(defer_build=True)
)
_HOLDERS = (dict, list)
_PLAIN_SCALARS = frozenset((str, int, bool, float, bytes, type(None)))


def parse_request(value: object) -> AnyRequest:
    """Check a decoded value, or raise `Invalid`."""
    _check_plain(value)
    if isinstance(value, dict) and value.get("type") == "hello":
        _check_protocol(value.get("protocol"))
    try:
        return _REQUESTS.validate_python(value)
    except ValidationError as error:
        reason = explain(error, skip=1)
        if error.errors()[0]["type"] == "union_tag_invalid":
            raise Invalid(
                ErrorCode.UNKNOWN_TYPE, f"This server lacks that request. {reason}"
            ) from None
        raise Invalid(ErrorCode.MALFORMED, f"The message is malformed: {reason}") from None


def request_id(value: object) -> int | str | None:
    """The `id` of a request that may be wrong in other ways, so that its error can repeat it."""
    found = value.get("id") if isinstance(value, dict) else None
    return found if isinstance(found, int | str) and not isinstance(found, bool) else None


def _check_protocol(theirs: object) -> None:
    """Comes before all other checks: another version's hello may differ in any other field."""
    if isinstance(theirs, int) and theirs != PROTOCOL:
        who = "The host must update the server" if theirs > PROTOCOL else "Update your client"
        raise Invalid(
            ErrorCode.VERSION,
            f"The server speaks protocol {PROTOCOL}, and your client {theirs}. {who}.",
        )


def _check_plain(value: object, levels: int = MAX_REQUEST_DEPTH) -> None:
    """msgpack lets through extension types, and nesting that would overflow the stack later."""
    if not levels:
        raise Invalid(ErrorCode.TOO_DEEP, f"A message is at most {MAX_REQUEST_DEPTH} levels deep.")
    items: Iterable[object]
    if type(value) is dict:
        items = value.values()
    elif type(value) is list:
        items = value
    else:
        raise Invalid(
            ErrorCode.MALFORMED, "The message is malformed: it must be a map of plain values."
        )
    for item in items:
        # An empty one needs no look unless it is too deep, and a message can hold thousands.
        if type(item) not in _PLAIN_SCALARS and (item or levels == 1 or type(item) not in _HOLDERS):
            _check_plain(item, levels - 1)
