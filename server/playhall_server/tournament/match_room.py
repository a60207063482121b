"""A room in which a tournament plays one of its matches."""

import logging
import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from playhall.errors import Refused
from playhall.game import Occasion, Result
from playhall.i18n import gettext
from playhall.match import Match
from playhall.protocol.messages import RoomInfo
from playhall.protocol.tournaments import Fixture
from playhall.ranks import placed_last
from playhall.tournament.model import Pairing
from playhall_server.effects.outbox import Client
from playhall_server.match.runner import MatchRunner
from playhall_server.room.model import PendingStart
from playhall_server.room.room import Room
from playhall_server.room.seed_exchange import SeedExchange
from playhall_server.tournament.model import MatchTerms, secret_for_opening

if TYPE_CHECKING:
    from playhall_server.tournament.room import TournamentRoom

log = logging.getLogger(__name__)

VIEWER_WAIT_SECONDS = 10.0
"""A match with no people waits this long for its first viewer."""
HURRIED_SPEED = 100


class Outcome(NamedTuple):
    """How a match ended, by seat."""

    names: list[str]
    ranks: list[int]
    score: list[int]
    match: str | None

    @classmethod
    def failed(cls, names: list[str]) -> "Outcome":
        """A match that could not be played counts as a draw, and has no replay."""
        return cls(names, [1] * len(names), [0] * len(names), None)


class MatchRoom(Room):
    """A tournament's child room. It has no owner, and is loaded and unloaded with its parent."""

    parent: "TournamentRoom"
    pairing = 0
    stage = ""
    terms: MatchTerms | None = None
    """The terms of its match, until the tournament has counted that."""
    _outcome: Outcome | None = None
    """The result, from the end of the match until the tournament takes it in that transaction."""
    idle_since = math.inf
    """When its match ended or, while that has not, when the last person left."""
    _arrived: frozenset[str] = frozenset()
    """The players who came to their seats before the first match, which waits for them all."""

    @property
    def exhibition(self) -> bool:
        """Whether this is the one room in which the server's own cup is always shown."""
        return self.code == self.parent.rounds.channel

    @property
    def occasion(self) -> Occasion:
        return "tournament"

    @property
    def next_sides(self) -> list[str]:
        return []

    @property
    def takes_predictions(self) -> bool:
        return False  # The tournament takes them.

    @property
    def pacer(self) -> str | None:
        return self.parent.organiser if self.parent.solo else None

    @property
    def worth_keeping(self) -> bool:
        return self.terms is not None

    @property
    def in_use(self) -> bool:
        return True

    @property
    def running(self) -> bool:
        """Its match goes on with nobody there, unless an organiser who plays alone has left it."""
        waits = self.parent.solo and self.at_stake
        return bool(self.members) or (self.parent.attended and not waits)

    def describe(self) -> RoomInfo:
        fixture = Fixture(
            tournament=self.parent.code,
            title=self.parent.tournament.title,
            pairing=self.pairing,
            stage=self.stage,
            pacer=self.pacer,
        )
        return replace(super().describe(), fixture=fixture, repeat=self.exhibition)

    def attach(self, parent: "TournamentRoom", now: float) -> None:
        """Make a new or loaded room a tournament's, with its password and at its address's cost."""
        self.parent, self.idle_since = parent, now
        self.members.access, self.members.origin = parent.members.access, parent.origin

    def assign(self, pairing: int, stage: str, terms: MatchTerms | None) -> None:
        self.pairing, self.stage, self.terms = pairing, stage, terms

    def play_next(self, pairing: Pairing, terms: MatchTerms, now: float) -> None:
        """Begin a pairing's next match, as soon as its players or a viewer are here."""
        self.assign(pairing.number, pairing.stage, terms)
        self.idle_since = math.inf if self.members else now
        self.configure(options=terms.options)
        self.request_start()
        self.start_if_ready(now)

    def take_outcome(self) -> Outcome | None:
        """Return how the match ended, if it has, but only once."""
        outcome, self._outcome = self._outcome, None
        self.terms = None if outcome else self.terms
        return outcome

    @property
    def has_outcome(self) -> bool:
        return self._outcome is not None

    def away(self) -> set[str]:
        """Return the players who are needed here and are not connected."""
        out = self.runner.match.out if self.runner else []
        seats = (seat for number, seat in enumerate(self.seating) if number not in out)
        return {seat.player for seat in seats if seat.player and not seat.connection}

    def resign(self, names: list[str], now: float) -> None:
        """Take these entrants out of the running match. If the game cannot, stand-ins play on."""
        for number, seat in enumerate(self.seating):
            if seat.name in names and (runner := self.runner) and self.phase == "playing":
                try:
                    runner.forfeit(number, now)
                except Refused:
                    self.seating.add_stand_in(number)
                self._handle_events(runner, now)

    def hurry(self) -> None:
        """Let the bots finish a match that no person can win, with almost no delay."""
        if self.runner:
            self.runner.speed = HURRIED_SPEED

    def resume(self, now: float) -> None:
        self._resume(now)
        self.idle_since = math.inf if self.members and self.terms else now
        self.start_if_ready(now)

    def stop_waiting_for(self, player: str) -> None:
        """Before the match a seat stays its player's, until the tournament declares a forfeit."""
        if self.phase == "playing":
            super().stop_waiting_for(player)
        self.members.forget_absence(player)

    def start_if_ready(self, now: float, *, vary: bool = False) -> bool:
        if not (self.state.start and self.terms):
            return False
        if self.away():
            if self.state.start.exchange:
                self._set_state(replace(self.state, start=PendingStart()))
            return False
        if not (self.members or self.exhibition or now >= self.idle_since + VIEWER_WAIT_SECONDS):
            return False
        try:
            return super().start_if_ready(now)
        except Exception:
            self.server.counters.errors += 1
            log.exception("Caught an error while starting the match of room %s", self.code)
            self.halt(now)
            return True  # Everyone has been told.

    def halt(self, now: float) -> None:
        """A match that hits a bug counts as a draw, so that the tournament can go on."""
        if self.terms:
            self._outcome = Outcome.failed(self.terms.names)
        self.close(gettext("The match stopped on a server error, and counts as a draw."), void=True)

    def _members_changed(self, now: float) -> None:
        super()._members_changed(now)
        if self.terms:
            self.idle_since = math.inf if self.members else now

    def _new_secret(self) -> tuple[bytes, bool]:
        assert self.terms
        seats, options = len(self.seating), self.match_options()
        return secret_for_opening(self.game, options, seats, self.terms.secret), self.terms.seeded

    def _begin_match(self, exchange: SeedExchange, now: float) -> None:
        """Begin the match. If the shared seed makes another seat open, rotate the players first.

        The entrant whom the pairing names first then still has the first turn.
        """
        key = exchange.commitment.key(exchange.secret)
        if opener := Match.start(self.game, self.match_options(), len(self.seating), key).to_move:
            self.seating.rotate(opener)
        super()._begin_match(exchange, now)

    def _finish_match(self, runner: MatchRunner, result: Result, now: float) -> None:
        """Whoever has left their seat to a stand-in is placed last, as they are for ratings."""
        ranks = placed_last(result.ranks_of(len(runner.info.names)), self.stood_in_seats)
        self._outcome = Outcome(runner.info.names, ranks, result.score, runner.info.id)
        self.idle_since = now
        super()._finish_match(runner, result, now)

    @property
    def _timers_due(self) -> float:
        due, awaits_viewer = super()._timers_due, self.starting and not self.seating.players()
        return min(due, self.idle_since + VIEWER_WAIT_SECONDS) if awaits_viewer else due

    def _run_timers(self, now: float) -> None:
        self.start_if_ready(now)
        super()._run_timers(now)

    def _has_been_here(self, player: str) -> bool:
        """An entrant may not have been here, since the tournament gives out the seats."""
        return self.phase != "waiting" or player in self._arrived

    def _welcome(self, client: Client) -> None:
        if self.seating.held_by(client):
            self._arrived |= {client.player}
        self.parent.rounds.absences.came_back(client.player)
