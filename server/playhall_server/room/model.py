"""What a room consists of, and what follows from that. Only `Room` changes any of it."""

import math
from dataclasses import dataclass, field
from typing import ClassVar

from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame, Data, Occasion, Options
from playhall.protocol.messages import Phase, Speed
from playhall.protocol.tournaments import TournamentListing
from playhall_server.effects.transaction import RoomChanges
from playhall_server.match.context import ServerContext
from playhall_server.match.runner import MatchRunner
from playhall_server.match.seats import Seating
from playhall_server.room.chat import ChatLog
from playhall_server.room.members import Members
from playhall_server.room.predictions import Predictions
from playhall_server.room.seed_exchange import SeedExchange


@dataclass(frozen=True)
class RoomSettings:
    """What the owner of a room has chosen."""

    game: AnyGame
    options: Data = field(default_factory=dict)
    """The game's options that were asked for. The others have the occasion's defaults."""
    clock: float | None = None
    """The seconds for a turn, with 0 for no limit and `None` for the default."""
    seed: int | None = None
    repeat: bool = False
    """Whether each match is followed by another."""
    rated: bool = False
    """Whether matches are rated, where the game and the seats allow it."""
    speed: Speed = 1


@dataclass
class PendingStart:
    """A start that has been asked for. It waits for full seats, and then for the seed exchange."""

    exchange: SeedExchange | None = None


@dataclass(frozen=True, kw_only=True)
class _State:
    start: PendingStart | None = None
    """The next match can be asked for in any state, and replaces one that is still running."""
    next_match_at: float = math.inf
    """When a repeating room asks for its next match by itself."""
    quick: bool = False
    """Whether the players are strangers whom quick play brought together."""


@dataclass(frozen=True, kw_only=True)
class Waiting(_State):
    phase: ClassVar[Phase] = "waiting"
    runner: ClassVar[None] = None
    offer_bots_at: float = math.inf
    """When the players of a quick room are offered bots for the open seats."""
    bots_offered: bool = False
    recovering: bool = False
    """Whether the stored match could not be loaded, so that the next one takes its place."""


@dataclass(frozen=True, kw_only=True)
class Playing(_State):
    phase: ClassVar[Phase] = "playing"
    runner: MatchRunner


@dataclass(frozen=True, kw_only=True)
class Finished(_State):
    phase: ClassVar[Phase] = "finished"
    runner: MatchRunner


@dataclass(frozen=True, kw_only=True)
class Closed(_State):
    """The room is deleted when the transaction ends."""

    phase: ClassVar[Phase] = "finished"
    runner: ClassVar[None] = None


RoomState = Waiting | Playing | Finished | Closed


class ReadOnlyRoom:
    """The attributes of a room and the facts derived from them, for code that only reads."""

    code: str
    server: ServerContext
    changes: RoomChanges
    settings: RoomSettings
    state: RoomState
    seating: Seating
    members: Members
    chat: ChatLog
    predictions: Predictions
    matches: int
    """How many matches have been started here."""

    @property
    def game(self) -> AnyGame:
        return self.settings.game

    @property
    def phase(self) -> Phase:
        return self.state.phase

    @property
    def runner(self) -> MatchRunner | None:
        """The match that is being played, or the one that has just finished."""
        return self.state.runner

    def progress(self) -> tuple[int, int]:
        """Return the number of the latest match, and the step that it has reached."""
        return self.matches, self.runner.match.step if self.runner else 0

    @property
    def starting(self) -> bool:
        return self.state.start is not None

    @property
    def recovering(self) -> bool:
        return isinstance(self.state, Waiting) and self.state.recovering

    @property
    def owner(self) -> str | None:
        return self.members.owner

    @property
    def exhibition(self) -> bool:
        """Whether this is one of the server's own endless rooms, which have no owner."""
        return self.members.owner is None

    @property
    def origin(self) -> str | None:
        """The address that the room counts against."""
        return self.members.first_ip

    @property
    def players(self) -> list[str]:
        return self.seating.players()

    @property
    def pacer(self) -> str | None:
        """The player who may pause the match and change its speed."""
        return self.owner

    @property
    def running(self) -> bool:
        """Whether time passes here. An empty room stands still."""
        return bool(self.members.clients)

    @property
    def in_use(self) -> bool:
        """Whether the room must stay in memory."""
        return bool(self.members.clients)

    @property
    def unused_since(self) -> float:
        return self.members.empty_since

    @property
    def tournament_listing(self) -> TournamentListing | None:
        """What the lobby shows of the room, if it is a tournament's own."""
        return None

    @property
    def takes_predictions(self) -> bool:
        """Whether no person plays here, and nobody can know the results from a seed."""
        return self.settings.seed is None and self.occasion != "friendly"

    @property
    def next_sides(self) -> list[str]:
        """The sides of the next match, while viewers can predict it."""
        if self.phase == "playing" or not self.takes_predictions:
            return []
        options = self.match_options(self.predictions.next_options)
        return [seat.name for seat in self.seating] or self.game.sides(options)

    @property
    def occasion(self) -> Occasion:
        if self.recovering:
            return "recovery"
        return "friendly" if self.seating.players() or self.seating.open_seats() else "unattended"

    @property
    def private(self) -> bool:
        return self.members.access.private

    @property
    def turn_seconds(self) -> float:
        """The time that a person has for a turn, or 0 for no limit."""
        if self.settings.clock is not None:
            return self.settings.clock
        return self.game.turn_seconds if self.server.settings.clocks and not self.private else 0

    @property
    def bots_offered(self) -> bool:
        """Whether the players of a quick room may fill its open seats with bots."""
        waited = isinstance(self.state, Waiting) and self.state.bots_offered
        return bool(
            waited and self.seating.open_seats() and self.server.bot_registry.levels(self.game)
        )

    @property
    def at_stake(self) -> bool:
        """Whether a person can still win a match here."""
        if not isinstance(self.state, Playing):
            return False
        out = self.state.runner.match.out
        return any(seat.player and n not in out for n, seat in enumerate(self.seating))

    @property
    def worth_keeping(self) -> bool:
        """Whether the room holds a match or a world that someone may come back to."""
        lasting = self.game.lasting and self.phase == "playing" and not self.settings.repeat
        return self.at_stake or lasting

    @property
    def disposable(self) -> bool:
        """Whether the room could be closed at no cost to anyone but its owner."""
        if self.phase == "finished":
            return all(client.player == self.owner for client in self.members)
        return not (self.members or self.worth_keeping)

    def match_options(self, chosen: Data | None = None) -> Options:
        """Return the options of a match with the room's choices, or raise `Invalid`."""
        chosen = self.settings.options if chosen is None else chosen
        options: Options = self.game.parse_options(chosen, self.occasion)
        return options

    def free_seat(self) -> int:
        """Return the first open seat, or raise `Refused`."""
        if self.phase == "playing":
            raise Refused(ErrorCode.IN_PROGRESS, "A match is under way there. You can watch it.")
        if not (free := self.seating.open_seats()):
            raise Refused(ErrorCode.ROOM_FULL, "That room has no open seat. You can watch.")
        return free[0]
