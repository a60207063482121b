"""What a room consists of, and what follows from that. Only `Room` changes any of it."""

import math
import secrets
from dataclasses import dataclass, field
from typing import ClassVar

from playhall.dice import KEY_BYTES, Dice, key_from_seed
from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame, Data, Occasion, Options
from playhall.i18n import gettext
from playhall.protocol.ladder import PRIVATE_CLOCK
from playhall.protocol.messages import Phase, Speed
from playhall.protocol.requests import Position
from playhall.protocol.tournaments import TournamentListing
from playhall.replay import Header
from playhall_server.effects.transaction import RoomChanges
from playhall_server.match.context import MatchContext, ServerContext
from playhall_server.match.runner import MatchRunner
from playhall_server.match.seats import Seating
from playhall_server.room.chat import ChatLog
from playhall_server.room.members import Members
from playhall_server.room.predictions import Predictions
from playhall_server.room.seed_exchange import SeedExchange


@dataclass(frozen=True)
class Showing:
    """The finished match that a room plays, and where it is in it. This is the stored format."""

    header: Header
    private: bool
    step: int = 0
    seconds: float = 0.0
    """How far past that step the room was at the time `since`."""
    since: float = 0.0
    """A time of day, so that the replay goes on through a restart, as it does in each client."""
    paused: bool = False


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
    position: Position | None = None
    """The position from which each match starts, until the game, options or seats are changed."""
    showing: Showing | None = None
    """With this, the room has no seats and plays no match of its own."""


@dataclass
class PendingStart:
    """A start that has been asked for. It waits for full seats, and then for the seed exchange."""

    exchange: SeedExchange | None = None


@dataclass(frozen=True)
class Conduct:
    """What the rules of fair play remember of a match. Its fields are the stored format."""

    pauses: tuple[str, ...] = ()
    """Who asked for each of its pauses."""
    absent: tuple[int, ...] = ()
    """The seats that got a stand-in before their first move, and so do not count."""
    stood_in: tuple[int, ...] = ()
    """The seats that a stand-in was still playing when the match ended."""


@dataclass(frozen=True, kw_only=True)
class _State:
    start: PendingStart | None = None
    """The next match can be asked for in any state, and replaces one that is still running."""
    next_match_at: float = math.inf
    """When a repeating room asks for its next match by itself."""
    quick: bool = False
    """Whether the players are strangers whom quick play brought together."""
    conduct: Conduct = Conduct()


@dataclass(frozen=True, kw_only=True)
class Waiting(_State):
    phase: ClassVar[Phase] = "waiting"
    runner: ClassVar[None] = None
    offer_bots_at: float = math.inf
    """When the players of a quick room are offered bots for the open seats."""
    bots_offered: bool = False
    recovering: bool = False
    """Whether the stored match could not be loaded, so that the next one takes its place."""
    invited: str | None = None
    """In a challenge, the player for whom the open seat is kept."""
    lapses_at: float = math.inf
    """When the challenge ends unanswered."""


@dataclass(frozen=True, kw_only=True)
class Playing(_State):
    phase: ClassVar[Phase] = "playing"
    runner: MatchRunner
    resumes_at: float = math.inf
    """When a player's pause ends by itself."""


@dataclass(frozen=True, kw_only=True)
class Finished(_State):
    phase: ClassVar[Phase] = "finished"
    runner: MatchRunner
    rematch: tuple[str, ...] = ()
    """The players who have offered or accepted a rematch."""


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
    parent: "ReadOnlyRoom | None"
    _refresh_at: float
    """When a crowd is next told who is watching."""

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
        return self.members.origin

    @property
    def players(self) -> list[str]:
        return self.seating.players()

    @property
    def pacer(self) -> str | None:
        """The player who may pause the match and change its speed."""
        return self.owner

    @property
    def running(self) -> bool:
        """Whether time passes here. An empty room stands still, unless a person awaits a bot."""
        return bool(self.members.clients) or self._bot_holds_up_slow_match

    @property
    def in_use(self) -> bool:
        """Whether the room must stay in memory."""
        return bool(self.members.clients) or self._bot_holds_up_slow_match

    @property
    def slow(self) -> bool:
        """Whether a match is running whose players may come and go."""
        return isinstance(self.state, Playing) and self.state.runner.slow

    @property
    def _bot_holds_up_slow_match(self) -> bool:
        if not (self.slow and self.runner and not self.runner.paused):
            return False
        seat, out = self.runner.match.to_move, self.runner.match.out
        waits = (s.player and not s.level for n, s in enumerate(self.seating) if n not in out)
        return seat is not None and bool(self.seating[seat].level) and any(waits)

    @property
    def set_to_rated(self) -> bool:
        """Whether its matches are rated, unless their seats or their clock prevent that."""
        return self.settings.rated and self.settings.game.rated

    @property
    def contested(self) -> bool:
        """Whether people are playing each other in a rated or a quick match.

        Then they all have the same powers, whoever owns the room.
        """
        between_people = self.at_stake and len(self.seating.players()) > 1
        return between_people and bool(self.state.quick or (self.runner and self.runner.info.rated))

    @property
    def stood_in_seats(self) -> set[int]:
        """The seats that are still in the match, and that a stand-in plays for their person."""
        stood_in = {n for n, seat in enumerate(self.seating) if seat.player and seat.level}
        return stood_in - set(self.runner.participation.out if self.runner else ())

    @property
    def counted_seats(self) -> set[int]:
        """The seats for which the match counts so far: bots, and people who have taken part."""
        moved = set(self.runner.participation.moved) if self.runner else set()
        bots = {
            number for number, seat in enumerate(self.seating) if seat.level and not seat.player
        }
        return bots | (moved - set(self.state.conduct.absent))

    @property
    def invited(self) -> str | None:
        """The player who has been challenged, until they have answered."""
        invited = self.state.invited if isinstance(self.state, Waiting) else None
        return invited if invited and self.seating.open_seats() else None

    @property
    def rematch(self) -> list[str]:
        """The seated players who have offered or accepted a rematch."""
        offers = self.state.rematch if isinstance(self.state, Finished) else ()
        return [player for player in offers if player in self.seating.players()]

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
        settings = self.settings
        return settings.seed is None and not settings.showing and self.occasion != "friendly"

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
        """Whether the room is not listed. It has a password, or shows a private match."""
        showing = self.settings.showing
        return self.members.access.private or bool(showing and showing.private)

    @property
    def turn_seconds(self) -> float:
        """The time that a person has for a turn, or 0 for no limit."""
        if self.settings.clock is not None:
            return self.settings.clock
        if not self.server.settings.clocks:
            return 0
        if not self.private:
            return self.game.turn_seconds
        rated = self.set_to_rated and len(self.seating.players()) > 1
        return PRIVATE_CLOCK if rated else 0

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
            raise Refused(
                ErrorCode.IN_PROGRESS, gettext("A match is under way there. You can watch it.")
            )
        if not (free := self.seating.open_seats()):
            raise Refused(
                ErrorCode.ROOM_FULL, gettext("That room has no open seat. You can watch.")
            )
        return free[0]

    def require_match(self) -> MatchRunner:
        if (runner := self.state.runner) is None:
            raise Refused(ErrorCode.NO_MATCH, gettext("No match is being played yet."))
        return runner

    @property
    def due(self) -> float:
        """When `Room.wake` next has something to do."""
        if not self.running or self.server.writes.failure:
            return math.inf
        runner = self.state.runner
        return min(runner.due, self._timers_due) if runner else self._timers_due

    @property
    def _timers_due(self) -> float:
        state, absent_since = self.state, self.members.absent_since
        due = min(state.next_match_at, self._refresh_at)
        if absent_since:
            due = min(due, min(absent_since.values()) + self.server.settings.stand_in_after)
        if state.start and state.start.exchange:
            due = min(due, state.start.exchange.due)
        if isinstance(state, Waiting):
            return min(due, state.offer_bots_at, state.lapses_at if self.invited else math.inf)
        return min(due, state.resumes_at) if isinstance(state, Playing) else due

    def _new_secret(self) -> tuple[bytes, bool]:
        """Return the secret for the next match's dice, and whether it comes from a seed."""
        if (seed := self.settings.seed) is None:
            return secrets.token_bytes(KEY_BYTES), False
        return key_from_seed(seed + self.matches), True

    def _varied_options(self, secret: bytes) -> Data:
        return self.game.vary(self.settings.options, Dice(secret).stream("options"))

    def _match_context(self) -> MatchContext:
        return MatchContext(
            self.code, self.seating, self.members, self.changes, self.server, self.turn_seconds,
            self.parent.code if self.parent else None,
        )  # fmt: skip
