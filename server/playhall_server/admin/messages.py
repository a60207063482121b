"""What `playhall admin` and a server send each other.

Every type here is a map on the wire, and the results are also what `--json` prints.
"""

from typing import Any, NotRequired, Self, TypedDict

from pydantic import BaseModel, ConfigDict

from playhall.errors import Invalid, PlayhallError, Refused
from playhall.protocol.framing import pack


class AdminRequest(BaseModel):
    model_config = ConfigDict(defer_build=True)

    secret: str = ""
    """The secret from `admin.json`. A request that comes through the database needs none."""
    command: str
    """The name of a method of `AdminCommands`."""
    arguments: dict[str, Any] = {}

    @classmethod
    def of(cls, command: str, arguments: dict[str, object], secret: str = "") -> Self:
        """Return a request with arguments from the command line, or raise `Invalid`."""
        try:
            pack(arguments)
        except UnicodeError:
            raise Invalid("usage", "That is not text in this terminal's encoding.") from None
        return cls(secret=secret, command=command, arguments=arguments)


class Success(TypedDict):
    result: Any


class Failure(TypedDict):
    code: str
    message: str


AdminAnswer = Success | Failure


def failure(error: PlayhallError) -> Failure:
    return {"code": error.code, "message": error.message}


def result_of(answer: object) -> Any:
    """Return the result of a `Success`, and raise a `Failure` as `Refused`.

    Anything else raises `Invalid`.
    """
    match answer:
        case {"result": result}:
            return result
        case {"code": str(code), "message": str(message)}:
            raise Refused(code, message)
    raise Invalid("bad_answer", "The server's answer makes no sense.")


class OnNode(TypedDict):
    node: NotRequired[int | None]
    """Only a cluster has this key. It is `None` for a room that no node has loaded."""


class NodeStatus(TypedDict, total=False):
    """The keys that only a node of a cluster has."""

    node: int
    address: str
    drained: bool


class RouterStatus(TypedDict, total=False):
    router: str
    """With `open_port`, what came of asking the router."""


class Status(NodeStatus, RouterStatus):
    version: str
    listening: str
    invites: list[str]
    uptime: int
    connections: int
    players: int
    rooms: int
    rooms_in_memory: int
    steps: int
    refusals: int
    errors: int
    store: str
    """Either "working", or why writes fail, or what damage has been found."""
    store_mb: float


class RoomStatus(OnNode):
    code: str
    game: str
    phase: str
    names: list[str]
    spectators: int
    private: bool
    exhibition: bool
    resting: bool
    """Whether the room is unloaded."""


class PlayerStatus(OnNode):
    name: str
    id: str
    address: str | None
    rooms: list[str]
    bot: bool


class BanStatus(TypedDict):
    subject: str
    name: str
    reason: str
    until: float | None
    kind: str
    """`ban`, `mute`, or `newcomers` for an address from which only new players are kept out."""


class Announced(TypedDict):
    said: str


class Kicked(TypedDict):
    kicked: list[str]


class Banned(Kicked):
    banned: list[str]


class Unbanned(TypedDict):
    unbanned: list[str]


class Muted(TypedDict):
    muted: str


class Unmuted(TypedDict):
    unmuted: list[str]


class Removed(TypedDict):
    removed: str
    ladders: list[str]
    lines: int


class Released(TypedDict):
    released: str
    id: str


class ReportStatus(TypedDict):
    id: str
    time: float
    name: str
    player: str
    by: str
    reporter: str
    reason: str
    room: str | None
    line: str | None
    context: list[str]


class Dismissed(TypedDict):
    dismissed: list[str]


class RoomClosed(TypedDict):
    closed: str


class Drained(TypedDict):
    drained: int
    """The number of the node."""
    rooms: int


class Pruned(TypedDict):
    deleted: int
    """How many finished matches were deleted."""
    store_mb: float
    done: bool
    """Whether nothing is left to do. If something is, the command is sent again."""


class Checked(TypedDict):
    format: int
    rooms: int
    matches: int
    store_mb: float
    faults: list[str]


class Stopped(TypedDict):
    stopped: bool
