"""The requests that a client sends. Each is answered by `done`, a specific message, or `error`."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field

from playhall.errors import checking_arguments
from playhall.protocol.fields import Speed
from playhall.protocol.limits import (
    MAX_CHOICE,
    MAX_FEATURE_LENGTH,
    MAX_FEATURES,
    MAX_ID,
    MAX_PAGE,
    MAX_PASSWORD,
    MAX_SEARCH,
    PAGE_ROOMS,
)
from playhall.tournament.model import Format

Count = Annotated[int, Field(ge=0, lt=1 << 63)]
Password = Annotated[str, Field(max_length=MAX_PASSWORD)]
Seconds = Annotated[float, Field(ge=0, le=86400)]
Id = Annotated[str, Field(max_length=MAX_ID, pattern=r"^[^\x00]*$")]
Texts = Annotated[list[str], Field(fail_fast=True)]
Map = Annotated[dict[str, Any], Field(fail_fast=True)]
"""`Texts` and `Map` stop at the first wrong item, since thousands of faults take time to list."""


class Request(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, defer_build=True)

    id: Count | str | None = None
    """The server repeats this in its answer."""

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """Build a request from a caller's arguments, or raise `Invalid` if one is wrong."""
        with checking_arguments():
            return cls(**fields)


class Hello(Request):
    """The first request on a connection. The server answers it with `welcome`."""

    type: Literal["hello"] = "hello"
    protocol: int
    name: str
    token: str | None = None
    password: Password | None = None
    bot: bool = False
    draws: bool = False
    """Whether this client takes part in the seed exchange, by answering `draw` messages."""
    features: Annotated[
        list[Annotated[str, Field(max_length=MAX_FEATURE_LENGTH)]],
        Field(max_length=MAX_FEATURES, fail_fast=True),
    ] = []
    """The variants that this client can play, each as `game.option`; `people` if it can answer a
    challenge or the offer of a rematch; and `together` if it can follow a `playhead`."""


class Ping(Request):
    """Keep the connection alive, or find out whether it is."""

    type: Literal["ping"] = "ping"


class GetLobby(Request):
    """Ask for the lobby. With `follow`, also subscribe to its changes and its chat."""

    type: Literal["look"] = "look"
    follow: bool | None = None
    """`None` leaves the subscription as it is."""


class Browse(Request):
    """Ask for a page of the lobby. With `follow`, also subscribe to its changes and the chat.

    A connection follows one page, or the whole lobby, at a time.
    """

    type: Literal["browse"] = "browse"
    game: Annotated[str, Field(max_length=MAX_SEARCH)] | None = None
    open_seats: bool = False
    """Whether to leave out the rooms that have no open seat."""
    search: Annotated[str, Field(max_length=MAX_SEARCH)] = ""
    """Text that a room's code, or a name in it, must contain, in any case."""
    offset: Count = 0
    limit: Annotated[int, Field(ge=0, le=MAX_PAGE)] | None = PAGE_ROOMS
    """`None` asks for every room."""
    follow: bool | None = None
    """`None` leaves the subscription as it is."""


class Chat(Request):
    """Say a line in a room, in a tournament or in the lobby."""

    type: Literal["chat"] = "chat"
    room: str | None = None
    """`None` means the lobby."""
    text: str


class Position(BaseModel):
    """A position of a finished match, from which another match starts."""

    model_config = Request.model_config

    match: Id
    step: Count
    version: Count
    """The version of the rules that dumped `state`."""
    state: Map
    went_out: Annotated[list[Count], Field(fail_fast=True)] = []


class Create(Request):
    """Open a room, and enter it as its owner."""

    type: Literal["create"] = "create"
    game: str
    seats: Texts = []
    """Each is `me`, `open` or a bot's level. An empty list means `me`, with the rest open."""
    options: Map = {}
    password: Password | None = None
    seed: int | None = None
    start: bool = True
    """Whether play starts as soon as no seat is open, or waits for `Start`."""
    repeat: bool = False
    """Whether each match is followed by another."""
    clock: Seconds | None = None
    """The time limit for a turn, or 0 for none. By default a public room has the game's limit, and
    a private room has none.
    """
    rated: bool = True
    position: Position | None = None
    """Only a server with the feature `positions` takes one, which the offline server alone has."""


class WatchTogether(Request):
    """Open a room that plays a finished match. Only its own players can share a private one."""

    type: Literal["together"] = "together"
    match: Id
    password: Password | None = None
    step: Count = 0
    paused: bool = False


class QuickPlay(Request):
    """Join others who are waiting for this game, or open a room and wait for them."""

    type: Literal["quick"] = "quick"
    game: str
    choice: Annotated[str, Field(max_length=MAX_CHOICE)] | None = None
    """Your wish for your seat's own option, such as a club. It is ignored if it cannot be met."""
    patient: bool = False
    """Whether to join only players of like strength, and else to wait and send `Requeue`."""


class Challenge(Request):
    """Open a room of two seats, and keep the second for a player who is online."""

    type: Literal["challenge"] = "challenge"
    player: Id
    game: str
    options: Map = {}
    clock: Seconds | None = None
    rated: bool = True


class Decline(Request):
    """Turn a challenge down. To accept it, `Join` its room."""

    type: Literal["decline"] = "decline"
    room: str


class GetProfile(Request):
    """Ask for a player's ratings, record and trophies."""

    type: Literal["profile"] = "profile"
    player: Id | None = None
    """An id, a name or a bot's level. `None` means yourself."""


class Report(Request):
    """Tell the host about a player's name, or about a line that they said."""

    type: Literal["report"] = "report"
    player: Id
    reason: str = ""
    room: str | None = None
    """The room whose chat is the context. `None` means the lobby."""
    line: Count | None = None
    """The line's `number`, or `None` to report the name."""


class Transfer(Request):
    """Ask for a code with which another computer becomes this player."""

    type: Literal["transfer"] = "transfer"


class Redeem(Request):
    """Exchange a transfer code for the name and token of the player who asked for it."""

    type: Literal["redeem"] = "redeem"
    code: Id


class DeleteProfile(Request):
    """Delete what the hall knows of you."""

    type: Literal["delete_profile"] = "delete_profile"


class Join(Request):
    """Enter a room, and take your own seats or else an open one."""

    type: Literal["join"] = "join"
    room: str
    password: Password | None = None
    resume: bool = False
    """Whether to take only seats that are already yours. If you have none, you watch."""


class Watch(Request):
    """Enter a room as a spectator."""

    type: Literal["watch"] = "watch"
    room: str
    password: Password | None = None


class GetHistory(Request):
    """Ask for the latest finished matches that you may see."""

    type: Literal["past"] = "past"
    player: Id | None = None
    """With an id or a name, only the matches that this player sat in."""
    game: Id | None = None
    before: Id | None = None
    """With a match's id, only older ones."""


class Download(Request):
    """Ask for a chunk of a match's replay."""

    type: Literal["download"] = "download"
    match: str
    offset: Count = 0
    room: str | None = None
    """The room that plays the match, if any. In a cluster, it is that room's node that is asked."""


class GetLeaderboard(Request):
    """Ask for a game's best players."""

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
    """Leave a room, or stop following a tournament."""

    type: Literal["leave"] = "leave"


class Act(RoomRequest):
    """Play an action, in the `match` and `turn` of the update that it was chosen for."""

    type: Literal["act"] = "act"
    match: Count
    turn: Count
    seat: Count | None
    """`None` means the room's owner, in a game with no seats."""
    serial: Count | None = None
    """A number from 1 that rises with each action of this seat, even after one that was refused.
    If an action is resent with the same serial, the server repeats its first answer.
    """
    action: Map
    """One of the game's actions, such as an entry of an update's `legal`."""


class Resign(RoomRequest):
    """Give up a match for one of your seats."""

    type: Literal["resign"] = "resign"
    match: Count
    seat: Count
    serial: Count | None = None
    """As in `Act`, and from the same sequence."""


class Rematch(RoomRequest):
    """Offer or accept a rematch, which starts once every player has. Or else decline it."""

    type: Literal["rematch"] = "rematch"
    agree: bool = True


class Requeue(RoomRequest):
    """In quick play, leave this room if another suits you by now. A `left` then says so."""

    type: Literal["requeue"] = "requeue"


class Commit(RoomRequest):
    """Send the hash of your share of the seed, in answer to the first `draw`."""

    type: Literal["commit"] = "commit"
    commitment: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class Reveal(RoomRequest):
    """Send your share of the seed, in answer to the second `draw`."""

    type: Literal["reveal"] = "reveal"
    value: bytes
    """The 32 bytes whose hash you committed to."""


class Sit(RoomRequest):
    """Take an open seat, or rename one that you hold."""

    type: Literal["sit"] = "sit"
    seat: Count | None = None
    name: str | None = None


class Stand(RoomRequest):
    """Give up a seat, and stay in the room."""

    type: Literal["stand"] = "stand"
    seat: Count


class OwnerRequest(RoomRequest):
    """A request that only the room's owner may make."""


class Assign(OwnerRequest):
    """Say who plays a seat."""

    type: Literal["assign"] = "assign"
    seat: Count
    to: str
    """This is `me`, `open` or a bot's level."""


class Fill(OwnerRequest):
    """Put bots in the open seats."""

    type: Literal["fill"] = "fill"
    level: str = "normal"


class Kick(OwnerRequest):
    """Remove a player from a room or a tournament."""

    type: Literal["kick"] = "kick"
    player: str


class Configure(OwnerRequest):
    """Change the room's settings. A setting that is left out keeps its value."""

    type: Literal["configure"] = "configure"
    game: str | None = None
    seats: Count | None = None
    clock: Seconds | None = None
    options: Map = {}
    rated: bool | None = None


class Start(OwnerRequest):
    """Begin the next match, now or as soon as no seat is open."""

    type: Literal["start"] = "start"
    vary: bool = False
    """Whether the game picks new options, as it does between exhibition matches."""
    options: Map = {}
    """The options to change before the match starts."""


class CancelStart(OwnerRequest):
    """Cancel a pending start, so that the match does not begin when the seats fill up."""

    type: Literal["hold"] = "hold"


class Pace(OwnerRequest):
    """Pause or resume the match, or change its speed."""

    type: Literal["pace"] = "pace"
    paused: bool | None = None
    speed: Speed | None = None


class Seek(OwnerRequest):
    """In a room that plays a replay, move everyone to a step, or to some seconds after it."""

    type: Literal["seek"] = "seek"
    step: Count
    seconds: Seconds = 0
    paused: bool | None = None


class Predict(RoomRequest):
    """Predict the winner of a room's next match, or of a pairing of a tournament's next round."""

    type: Literal["predict"] = "predict"
    pairing: Count | None = None
    winner: str | None
    """The name of a side, or `None` for a draw."""


class CreateTournament(Request):
    """Create a tournament, and follow it as its organiser. It waits for `StartTournament`."""

    type: Literal["organise"] = "organise"
    games: Texts
    """Several games make a game night."""
    format: Format | None = None
    """By default a preset has groups, a game night is a league, and anything else a knockout."""
    entrants: Texts = []
    """Each is `me`, a bot's level or a competitor such as a nation, with the top seed first.
    `NAME=` in front names a person or a bot."""
    preset: str | None = None
    best_of: int = 1
    options: Map = {}
    password: Password | None = None
    seed: int | None = None
    break_seconds: Annotated[float, Field(ge=0, le=600)] | None = 0
    """The break before each round. With `None` it lasts until the organiser ends it."""


class GetTournaments(Request):
    """Ask for the public tournaments, and those that you organise or have entered."""

    type: Literal["tournaments"] = "tournaments"


class Follow(Request):
    """Enter a tournament's own room, which has its chat and its results. `Leave` ends that."""

    type: Literal["follow"] = "follow"
    room: str
    password: Password | None = None


class EnterTournament(RoomRequest):
    """Enter the tournament that you follow."""

    type: Literal["enter"] = "enter"


class Withdraw(RoomRequest):
    """Take an entrant out: yourself or, as the organiser, the one that is named."""

    type: Literal["withdraw"] = "withdraw"
    entrant: str | None = None


class Adopt(RoomRequest):
    """Back a competitor, such as a nation. Its matches are then played live."""

    type: Literal["adopt"] = "adopt"
    entrant: str


class ShowLive(RoomRequest):
    """Have a pairing of this round that has no people played in a room, where it can be watched."""

    type: Literal["live"] = "live"
    pairing: Count


class OrganiserRequest(RoomRequest):
    """A request that only the tournament's organiser may make."""


class AddEntrants(OrganiserRequest):
    """Add entrants to a tournament that has not begun."""

    type: Literal["add"] = "add"
    entrants: Texts


class FillTournament(OrganiserRequest):
    """Add bots until there are this many entrants."""

    type: Literal["fill_tournament"] = "fill_tournament"
    size: Count
    level: str = "normal"


class StartTournament(OrganiserRequest):
    """Begin the tournament."""

    type: Literal["begin"] = "begin"


class Skip(OrganiserRequest):
    """End the break. With `round` or `end`, also play at full speed until then."""

    type: Literal["skip"] = "skip"
    to: Literal["play", "round", "end"] = "play"


class CancelTournament(OrganiserRequest):
    """Delete the tournament."""

    type: Literal["cancel"] = "cancel"


AnyRequest = (
    Hello | Ping | GetLobby | Browse | Chat | Create | QuickPlay | Join | Watch
    | GetHistory | Download | GetLeaderboard | GetRatingChanges
    | Challenge | Decline | GetProfile | Report | Transfer | Redeem | DeleteProfile
    | Rematch | Requeue | Leave | Act | Resign | Commit | Reveal | Sit | Stand
    | Assign | Fill | Kick | Configure | Start | CancelStart | Pace | Predict
    | WatchTogether | Seek
    | CreateTournament | GetTournaments | Follow | EnterTournament | Withdraw | Adopt | ShowLive
    | AddEntrants | FillTournament | StartTournament | Skip | CancelTournament
)  # fmt: skip

StoreQuery = GetHistory | Download | GetLeaderboard | GetRatingChanges | GetProfile
"""The requests that are answered from the store."""

SAFE_TO_RESEND = (
    Act | Resign | Join | Watch | Follow | GetLobby | Browse | GetTournaments | Leave | StoreQuery
)
"""The idempotent requests: handling one twice has the same effect as handling it once."""

KINDS: dict[str, type[AnyRequest]] = {
    kind.model_fields["type"].default: kind for kind in get_args(AnyRequest)
}
"""The model of each request, by its `type`."""
