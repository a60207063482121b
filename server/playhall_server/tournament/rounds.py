"""Takes a tournament through its rounds: the breaks, each pairing's matches, and their results.

`advance` compares the bracket with the rooms and jobs that exist, and does whatever is missing. So
the same code starts a round, counts a result, and recovers after a restart.
"""

import math
import time
from collections.abc import Collection
from typing import TYPE_CHECKING, Literal

from playhall.errors import followed_by
from playhall.i18n import gettext
from playhall.ranks import sole_winner
from playhall.tournament.bracket import Bracket
from playhall.tournament.model import MatchResult, Pairing
from playhall.tournament.summary import headline
from playhall_server.effects.budgets import FINISHED_MATCH_BYTES
from playhall_server.room.model import Closed
from playhall_server.store import MatchRow
from playhall_server.tournament.absences import Absences
from playhall_server.tournament.background import MatchJob
from playhall_server.tournament.match_room import MatchRoom, Outcome

if TYPE_CHECKING:
    from playhall_server.tournament.room import TournamentRoom

UNWATCHED_SECONDS = 30.0
"""A live match with no people is finished in the background after this long with no viewer."""
FINISHED_ROOM_SECONDS = 120.0
MOST_FEATURED = 8
"""How many pairings with no people can be played live in one round, except in the exhibition."""
JOBS_AT_ONCE = 4
"""A tournament queues only this many matches, so that tournaments take turns at the workers."""


class Rounds:
    """The rooms and jobs of a tournament's matches. Use it only in a transaction of its room."""

    def __init__(self, room: "TournamentRoom") -> None:
        self._room, self._server = room, room.server
        self.begun = -1
        """The latest round whose break has ended."""
        self.skipping: Literal["round", "end"] | None = None
        """Until when the organiser wants matches with no people played in the background."""
        self.featured: list[int] = []
        """The numbers of the pairings with no people that are played live, in a room."""
        self.channel: str | None = None
        """In the exhibition, the code of the room that shows one match of each round."""
        self.rooms: dict[str, MatchRoom] = {}
        self.jobs: dict[int, MatchJob] = {}
        self.absences = Absences()
        self.break_ends = math.inf
        self._budget_back_at = math.inf

    @property
    def _bracket(self) -> Bracket:
        assert self._room.tournament.bracket
        return self._room.tournament.bracket

    @property
    def in_break(self) -> bool:
        bracket = self._room.tournament.bracket
        return bool(bracket and not bracket.over and bracket.round > self.begun)

    @property
    def live(self) -> list[MatchRoom]:
        """The rooms whose matches have yet to be counted."""
        return [room for room in self.rooms.values() if room.terms]

    @property
    def due(self) -> float:
        idle = (self._idle_limit(room) for room in self.rooms.values())
        return min(self.break_ends, self.absences.due, self._budget_back_at, *idle)

    def has_begun(self, pairing: Pairing) -> bool:
        busy = {*self.jobs, *(room.pairing for room in self.live)}
        return bool(pairing.places or pairing.results) or pairing.number in busy

    def restart_timers(self, now: float) -> None:
        """Start every wait again, since the time in which nobody was there must not count."""
        self.absences.update((), now)
        self.break_ends = math.inf
        for room in list(self.rooms.values()):
            with self._room.host.transaction(room, now):
                room.resume(now)

    def advance(self, now: float) -> None:
        bracket = self._room.tournament.bracket
        while bracket and not self._server.writes.failure:
            for room in list(self.rooms.values()):
                self._advance_room(room, now)
            if self.in_break and not self._end_break_if_due(now):
                break
            self._begin_matches(now)
            if not any(room.has_outcome for room in self.live):  # A match may end as it begins.
                break
        waited_for = self.live if self._room.attended and not self._room.solo else []
        self.absences.update({player for room in waited_for for player in room.away()}, now)

    def give_up(self, entrants: Collection[int], now: float) -> None:
        """Resign the running matches of entrants who are about to forfeit or withdraw."""
        names = [self._room.tournament.entrants[entrant].name for entrant in entrants]
        for room in self.live:
            # If everyone is giving up, nobody has won by staying.
            if not set(self._bracket.pairings[room.pairing].playing) <= set(entrants):
                with self._room.host.transaction(room, now):
                    room.resign(names, now)
                self._count(room)

    def job_done(self, job: MatchJob, now: float) -> None:
        """Store a background match and count it, unless its pairing has moved on meanwhile."""
        origin, played = self._room.origin, job.played
        del self.jobs[job.pairing]
        pairing = self._bracket.pairings[job.pairing]
        if pairing.places or self._server.writes.failure:
            return
        if job.terms != self._room.tournament.next_match(pairing, self._server.games[pairing.game]):
            return
        if not played:
            self._room.chat.notice_once(
                gettext("A match failed on the server, and counts as a draw.")
            )
            self._record(pairing, Outcome.failed(job.terms.names))
            return
        code, batch = self._room.code, self._server.writes.open
        audience = self._room.members.allowed_players()
        batch.matches[played.id] = MatchRow(
            code, played.header, b"", played.result, time.time(), audience, True, code,
            pairing.game,
        )  # fmt: skip
        batch.records[played.id] = played.record
        batch.played_in.add(code)
        size = len(played.record) + len(played.header) + FINISHED_MATCH_BYTES
        self._server.storage_budget.spend(origin, size, now)
        self._record(pairing, Outcome(job.terms.names, played.ranks, played.score, played.id))

    # The rooms that exist.

    def _advance_room(self, room: MatchRoom, now: float) -> None:
        """Count a room's result, declare its forfeits, and close it once it is not needed."""
        self._count(room)
        if room.terms and (overdue := self.absences.take_overdue(room.away(), now)):
            self._forfeit(room, overdue, now)
        if isinstance(room.state, Closed):
            del self.rooms[room.code]
            self._room.changes.mark()
        elif not room.terms:
            if now >= self._idle_limit(room):
                self._close(room, gettext("The match is over, and its room has closed."), now)
        elif why := self._why_called_off(room):
            self._close(room, why, now)
        elif now >= self._idle_limit(room) or self._holds_others_up(room):
            if room.seating.players():
                room.hurry()
            else:
                self.featured = [number for number in self.featured if number != room.pairing]
                self._close(room, gettext("The rest of the match was played at full speed."), now)

    def _count(self, room: MatchRoom) -> None:
        pairings = self._bracket.pairings
        if (outcome := room.take_outcome()) and not pairings[room.pairing].places:
            self._record(pairings[room.pairing], outcome)

    def _record(self, pairing: Pairing, outcome: Outcome) -> None:
        seats = list(map(self._room.tournament.names.index, outcome.names))
        result = MatchResult(
            seats=seats, ranks=outcome.ranks, score=outcome.score, match=outcome.match
        )
        self._bracket.record(pairing.number, result)
        self._room.bracket_changed()
        if places := self._bracket.pairings[pairing.number].places:
            winner = sole_winner(places)
            self._room.settle(pairing.number, None if winner is None else pairing.sides[winner])

    def _forfeit(self, room: MatchRoom, players: set[str], now: float) -> None:
        entrants, number = self._room.tournament.entrants, room.pairing
        absent = [
            s for s in self._bracket.pairings[number].playing if entrants[s].player in players
        ]
        self.give_up(absent, now)
        if not self._bracket.pairings[number].places:
            self._bracket.forfeit(number, absent)
        self._room.bracket_changed()
        for side in absent:
            self._room.chat.notice(
                gettext("{name} was away for too long, and forfeits.", name=entrants[side].name)
            )

    def _why_called_off(self, room: MatchRoom) -> str | None:
        """Return why the room must close, if a forfeit has decided the pairing or emptied a seat.

        If a seat is emptied before the start, the others get a new room with fewer seats.
        """
        pairing = self._bracket.pairings[room.pairing]
        if pairing.places:
            return gettext("The match is off, because of a forfeit.")
        if room.starting and room.terms and len(pairing.playing) < len(room.terms.names):
            return gettext("After a forfeit, the match begins with fewer players.")
        return None

    def _idle_limit(self, room: MatchRoom) -> float:
        """Return when a finished room closes, or when an unwatched match stops being live."""
        if room.exhibition or not self._room.attended:
            return math.inf
        if not room.terms:
            return room.idle_since + FINISHED_ROOM_SECONDS
        return math.inf if room.seating.players() else room.idle_since + UNWATCHED_SECONDS

    def _holds_others_up(self, room: MatchRoom) -> bool:
        """Return whether no person can win this match, and it should not keep anyone waiting."""
        if room.at_stake or (room.starting and room.seating.players()) or room.exhibition:
            return False
        if self.skipping or (room.seating.players() and not room.members):
            return True
        tournament = self._room.tournament
        return (
            not self._room.solo
            and any(tournament.entrants[entrant].player for entrant in self._bracket.still_in())
            and not any(other.at_stake or other.starting for other in self.live)
        )

    def _close(self, room: MatchRoom, why: str, now: float) -> None:
        del self.rooms[room.code]
        self._room.changes.mark()
        with self._room.host.transaction(room, now):
            room.close(why, void=True)

    # The matches that do not exist yet.

    def _end_break_if_due(self, now: float) -> bool:
        seconds = self._room.break_seconds
        if self.skipping == "round":
            self.skipping = None
        if self.break_ends == math.inf and seconds is not None and self._room.attended:
            self.break_ends = now + seconds
            self._room.changes.mark()
        if self.skipping or seconds == 0 or now >= self.break_ends:
            self.end_break()
        return not self.in_break

    def end_break(self) -> None:
        """Close the round's predictions, and choose which of its matches are played live."""
        room, pairings = self._room, self._bracket.open_pairings()
        self.begun, self.break_ends = self._bracket.round, math.inf
        room.reveal_predictions()
        self.featured = [pairing.number for pairing in pairings if pairing.number in self.featured]
        if room.exhibition:  # The channel shows the first of the featured pairings.
            first = headline(pairings).number
            self.featured = [first, *(number for number in self.featured if number != first)]
        adopted = room.adopted_by_viewers()
        for pairing in pairings:
            if adopted.intersection(pairing.sides):
                self.feature(pairing)

    def feature(self, pairing: Pairing) -> bool:
        """Have a pairing played live. Return `False` if the round has too many such already."""
        if pairing.number not in self.featured:
            if len(self.featured) >= MOST_FEATURED and not self._room.exhibition:
                return False
            self.featured.append(pairing.number)
            self._room.changes.mark()
        return True

    def _begin_matches(self, now: float) -> None:
        """Begin the next match of each pairing that has none. Nobody plays two at a time."""
        room, tournament, self._budget_back_at = self._room, self._room.tournament, math.inf
        busy = {*self.jobs, *(each.pairing for each in self.live)}
        seated = {player for each in self.live for player in each.seating.players()}
        for pairing in [each for each in self._bracket.open_pairings() if each.number not in busy]:
            if players := tournament.players_in(pairing):
                if players.isdisjoint(seated):
                    seated |= players
                    room.open_match_room(pairing, now)
            elif pairing.number in self.featured and not self.skipping:
                room.open_match_room(pairing, now)
            elif len(self.jobs) < JOBS_AT_ONCE and (room.attended or not room.exhibition):
                self._queue(pairing, now)

    def _queue(self, pairing: Pairing, now: float) -> None:
        server, room = self._server, self._room
        for budget in (server.cpu_budget, server.storage_budget):
            if wait := budget.wait(room.origin, now):
                self._budget_back_at = now + wait + 1
                room.chat.notice_once(
                    followed_by(gettext("The tournament has to wait."), budget.rule)
                )
                return
        terms = room.tournament.next_match(pairing, server.games[pairing.game])
        self.jobs[pairing.number] = job = MatchJob(room.code, pairing.number, terms, room.origin)
        room.host.match_jobs.append(job)
