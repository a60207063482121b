"""A tournament's own room, in which people follow it, chat and predict.

It is a `Room`, so that it has a code, a password, a place in the store and a node as any other
does. It has no owner and no seats, and it never plays a match itself.
"""

import math
import time
from collections import deque
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from playhall.i18n import gettext
from playhall.protocol.requests import CreateTournament
from playhall.protocol.tournaments import TournamentListing
from playhall.tournament.model import Pairing
from playhall_server.effects.outbox import Client
from playhall_server.effects.transaction import RoomChanges
from playhall_server.match.context import ServerContext
from playhall_server.match.seats import Seating
from playhall_server.room.access import RoomAccess
from playhall_server.room.model import Closed, RoomSettings, Waiting
from playhall_server.room.predictions import Predictions
from playhall_server.room.room import Room
from playhall_server.store.base import TrophyRow
from playhall_server.tournament import describe
from playhall_server.tournament.background import MatchJob
from playhall_server.tournament.match_room import MatchRoom
from playhall_server.tournament.model import Tournament
from playhall_server.tournament.rounds import Rounds

ORGANISER_WAIT_SECONDS = 300.0
"""A tournament that others have entered starts by itself once its organiser is away this long."""
TROPHY_PLACES = 3
PODIUM_SECONDS = 60.0
"""The exhibition shows its podium for this long, and then draws another cup."""
SCORE_SECONDS = 1.0
"""Followers learn of a live score at most this late."""


class RoomHost(Protocol):
    """What a tournament needs of the hall."""

    match_jobs: deque[MatchJob]

    def new_code(self) -> str: ...

    def add(self, room: Room, now: float) -> None: ...

    def transaction(self, room: Room, now: float) -> AbstractContextManager[None]: ...


class TournamentRoom(Room):
    """A tournament's own room. After changing it, call `advance` in the same transaction."""

    def __init__(
        self,
        code: str,
        server: ServerContext,
        host: RoomHost,
        tournament: Tournament,
        *,
        organiser: str | None,
        origin: str | None,
        access: RoomAccess,
        break_seconds: float | None,
    ) -> None:
        """One with no organiser is the server's exhibition. `origin` is the address that pays."""
        settings = RoomSettings(server.games[tournament.plan.games[0].game])
        seating = Seating(0, RoomChanges())
        super().__init__(
            code, server, settings, seating, owner=None, access=access, state=Waiting()
        )
        self.host, self.tournament = host, tournament
        self.organiser, self._origin, self.break_seconds = organiser, origin, break_seconds
        self.rounds, self.feed = Rounds(self), describe.Feed(self)
        self.begins_at = math.inf
        """When the tournament starts without its organiser, or the exhibition's next cup begins."""
        self._was_attended = self._halted = False
        self._unused_since, self._scores_due = 0.0, math.inf

    @property
    def exhibition(self) -> bool:
        return self.organiser is None

    @property
    def origin(self) -> str | None:
        return self._origin

    @property
    def players(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.organiser, *self.tournament.players])))

    @property
    def solo(self) -> bool:
        """Whether nobody but the organiser has entered. Nothing then has a time limit."""
        return not self.exhibition and self.players == [self.organiser]

    @property
    def children(self) -> Sequence[Room]:
        return list(self.rounds.rooms.values())

    @property
    def attended(self) -> bool:
        """Whether anyone is here or in one of its rooms. If not, its timers stand still."""
        return bool(self.members) or any(room.members for room in self.rounds.rooms.values())

    @property
    def running(self) -> bool:
        return self.attended and not self._halted

    @property
    def in_use(self) -> bool:
        return self.attended or bool(self.rounds.jobs)

    @property
    def unused_since(self) -> float:
        return max(self._unused_since, self.members.empty_since)

    @property
    def worth_keeping(self) -> bool:
        return bool(self.tournament.bracket) or not self.solo

    @property
    def takes_predictions(self) -> bool:
        return not self.tournament.seeded

    @property
    def tournament_listing(self) -> TournamentListing:
        return describe.listing(self)

    # People.

    def follow(self, client: Client, now: float) -> None:
        self.send_info()
        self.members.add(client, now)
        self.rounds.absences.came_back(client.player)
        self.feed.send_whole(client, now)
        self._welcome(client)
        self.chat.send_history(client)
        self._members_changed(now)

    def send_info(self) -> None:
        if self.changes.info:
            self.changes.info, self._refresh_at = False, math.inf
            self.feed.send_changes()

    def _members_changed(self, now: float) -> None:
        if self.members.crowded:
            super()._members_changed(now)
        else:
            self.changes.info = True
        self.advance(now)

    def close(self, why: str, *, void: bool = False) -> None:
        """Close its rooms too. A match that they were playing is not rated."""
        super().close(why, void=void)
        self.rounds.jobs.clear()
        for room in self.rounds.rooms.values():
            with self.host.transaction(room, 0.0):
                room.close(why, void=True)
        self.rounds.rooms.clear()

    # What `Rounds` asks for.

    def bracket_changed(self) -> None:
        self.changes.mark()
        self.feed.forget_standings()
        if (bracket := self.tournament.bracket) and bracket.over:
            self._award_trophies(bracket.ranks())

    def _award_trophies(self, ranks: list[int]) -> None:
        """Award the first three places, but not the last one, and nothing if there is a seed."""
        tournament, ended = self.tournament, time.time()
        key, entrants = f"{self.code} {tournament.created}", tournament.entrants
        self.server.writes.open.trophies += [
            TrophyRow(each.player, key, tournament.title, rank, len(entrants), ended, self.private)
            for each, rank in zip(entrants, ranks, strict=True)
            if each.player and rank <= TROPHY_PLACES and rank < max(ranks) and not tournament.seeded
        ]

    def settle(self, pairing: int, winner: int | None) -> None:
        name = None if winner is None else self.tournament.entrants[winner].name
        self._tell_predictors(self.predictions.settle(pairing, name))

    def reveal_predictions(self) -> None:
        """Publish the picks of the round that begins. Any for a forfeited pairing are dropped."""
        assert self.tournament.bracket
        playing = {pairing.number for pairing in self.tournament.bracket.open_pairings()}
        self._tell_predictors(self.predictions.discard_picks(keep=playing))
        self.predictions.reveal()
        self.changes.mark()

    def adopted_by_viewers(self) -> set[int]:
        """Return the entrants that someone who is here has adopted."""
        rooms = (self, *self.children)
        names = {self.predictions.adopted_by(c.player) for room in rooms for c in room.members}
        return {number for number, name in enumerate(self.tournament.names) if name in names}

    def open_match_room(self, pairing: Pairing, now: float) -> None:
        """Seat a pairing's next match in a new room, or else in the exhibition's channel."""
        server, rounds, tournament = self.server, self.rounds, self.tournament
        game = server.games[pairing.game]
        terms, seated = tournament.next_match(pairing, game), pairing.next_seats
        room = rounds.rooms.get(rounds.channel or "")
        if not room or room.terms or pairing.number != rounds.featured[0]:
            entrants = [tournament.entrants[side] for side in seated] if terms.levels else []
            clock = game.turn_seconds if server.settings.clocks and not self.solo else 0
            rated = server.settings.ratings and not tournament.seeded
            room = MatchRoom(
                self.host.new_code(), server, RoomSettings(game, clock=clock, rated=rated),
                Seating.reserved(entrants, RoomChanges()),
                owner=None, access=self.members.access, state=Waiting(),
            )  # fmt: skip
            room.attach(self, now)
            if self.exhibition and rounds.channel not in rounds.rooms:
                rounds.channel = room.code
            rounds.rooms[room.code] = room
            self.host.add(room, now)
        self.changes.mark()
        with self.host.transaction(room, now):
            room.play_next(pairing, terms, now)

    # Time.

    def advance(self, now: float) -> None:
        if isinstance(self.state, Closed):
            return
        self.feed.now, self._halted, attended = now, False, self.attended
        if attended and not self._was_attended:
            self.begins_at = math.inf
            self.rounds.restart_timers(now)
        self._was_attended, self._unused_since = attended, now
        if now >= self.begins_at and not self.server.writes.failure:
            self._begin_by_itself()
        self.rounds.advance(now)
        self._set_beginning(now)
        if self.members and self.feed.live_matches_differ():
            self.changes.info = True
        playing = self.members and any(room.phase == "playing" for room in self.rounds.live)
        self._scores_due = now + SCORE_SECONDS if playing else math.inf

    def child_changed(self, now: float) -> None:
        self.advance(now)

    def match_played(self, job: MatchJob, now: float) -> None:
        self.rounds.job_done(job, now)
        self.advance(now)

    def start(self) -> None:
        self.tournament.start()
        self.bracket_changed()

    def _set_beginning(self, now: float) -> None:
        """Start or stop the wait after which a tournament begins without its organiser.

        In the exhibition it is the wait for the next cup.
        """
        bracket, wait = self.tournament.bracket, math.inf
        if self.exhibition:
            wait = PODIUM_SECONDS if bracket and bracket.over else math.inf
        elif not bracket and len(self.tournament.entrants) > 1 and not self.solo:
            here = any(client.player == self.organiser for client in self.members)
            wait = math.inf if here else ORGANISER_WAIT_SECONDS
        if (wait == math.inf) != (self.begins_at == math.inf):
            self.begins_at, self.changes.info = now + wait, True

    def _begin_by_itself(self) -> None:
        self.begins_at = math.inf
        if self.exhibition:
            request = CreateTournament(games=[self.game.key], preset=self.tournament.preset)
            games, bots = self.server.games, self.server.bot_registry
            self.tournament = Tournament.create(request, games, bots)
            self.server.writes.open.released.append(self.code)
            self.rounds.begun, self.rounds.featured = -1, []
            predictors, self.predictions = list(self.predictions.rows), Predictions()
            self._tell_predictors(predictors)
        self.start()

    @property
    def _timers_due(self) -> float:
        return min(self._refresh_at, self._scores_due, self.begins_at, self.rounds.due)

    def _run_timers(self, now: float) -> None:
        self.changes.info |= now >= self._refresh_at
        self.advance(now)

    def resume_after_outage(self, now: float) -> None:
        self._was_attended = False
        self.advance(now)

    def halt(self, now: float) -> None:
        """Stop the timers after a bug, until something else happens here."""
        self.chat.notice_once(gettext("The tournament hit a server error, which has been logged."))
        self._halted = True
