"""Describes a tournament: in full to its followers, and in brief to the lobby."""

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from playhall.game import Data
from playhall.protocol.fields import Phase
from playhall.protocol.tournaments import (
    LiveMatch,
    TournamentChanges,
    TournamentInfo,
    TournamentListing,
)
from playhall.tournament.bracket import Bracket
from playhall_server.effects.outbox import Client
from playhall_server.tournament.match_room import MatchRoom

if TYPE_CHECKING:
    from playhall_server.tournament.room import TournamentRoom


class Feed:
    """Sends a new follower the whole tournament, and the others only what has changed."""

    def __init__(self, room: "TournamentRoom") -> None:
        self.now = 0.0
        """The time of the latest change, from which the times in a message are counted."""
        self._room = room
        self._sent: TournamentInfo | None = None

    @cached_property
    def standings(self) -> Data:
        """The fields of `TournamentInfo` that follow from the bracket."""
        if not (bracket := self._room.tournament.bracket):
            empty = ("pairings", "tables", "ranks", "still_in", "withdrawn")
            return {"round": 0, **{name: [] for name in empty}}
        return {
            "round": bracket.round,
            "pairings": list(bracket.pairings),
            "tables": bracket.tables(),
            "ranks": bracket.ranks(),
            "still_in": bracket.still_in(),
            "withdrawn": list(bracket.withdrawn),
        }

    def forget_standings(self) -> None:
        vars(self).pop("standings", None)

    def send_whole(self, client: Client, now: float) -> None:
        self.now = now
        info = self._describe()
        self._room.server.outbox.send(client, info)
        if len(self._room.members) == 1:
            self._sent = info

    def send_changes(self) -> None:
        room, old = self._room, self._sent
        if not (room.members and old):
            return
        self._sent = new = self._describe()
        if len(new.pairings) < len(old.pairings):  # The exhibition has begun another cup.
            room.server.outbox.broadcast(room.members, new)
            return
        fields = {
            name: value
            for name, value in vars(new).items()
            if name != "pairings" and value != getattr(old, name)
        }
        kept = set(map(id, old.pairings))
        pairings = [pairing for pairing in new.pairings if id(pairing) not in kept]
        if fields or pairings:
            changes = TournamentChanges(room=room.code, fields=fields, pairings=pairings)
            room.server.outbox.broadcast(room.members, changes)

    def live_matches_differ(self) -> bool:
        """Return whether a live match has changed, in more than its time, since it was sent."""

        def untimed(matches: list[LiveMatch]) -> list[LiveMatch]:
            return [replace(each, forfeit_in=each.forfeit_in and 1.0) for each in matches]

        return not self._sent or untimed(self._live()) != untimed(self._sent.live)

    def _describe(self) -> TournamentInfo:
        room, tournament, rounds = self._room, self._room.tournament, self._room.rounds
        return TournamentInfo(
            room=room.code,
            title=tournament.title,
            organiser=room.organiser,
            private=room.private,
            plan=tournament.plan,
            preset=tournament.preset,
            entrants=list(tournament.entrants),
            phase=_phase(tournament.bracket),
            in_break=rounds.in_break,
            skipping=rounds.skipping,
            starts_in=self._until(min(room.begins_at, rounds.break_ends)),
            live=self._live(),
            featured=list(rounds.featured),
            predictions=room.predictions.describe() if room.takes_predictions else None,
            following=len(room.members),
            **self.standings,
        )

    def _live(self) -> list[LiveMatch]:
        numbers = {name: number for number, name in enumerate(self._room.tournament.names)}
        return [self._live_match(room, numbers) for room in self._room.rounds.live]

    def _live_match(self, room: MatchRoom, numbers: dict[str, int]) -> LiveMatch:
        assert room.terms
        runner = room.runner if room.phase == "playing" else None
        deadlines = self._room.rounds.absences.deadlines
        deadline = min((deadlines.get(each, math.inf) for each in room.away()), default=math.inf)
        return LiveMatch(
            pairing=room.pairing,
            room=room.code,
            seats=[numbers[name] for name in (runner.info.names if runner else room.terms.names)],
            begun=bool(runner),
            score=room.game.score(runner.match.state) if runner else [],
            forfeit_in=self._until(deadline),
        )

    def _until(self, moment: float) -> float | None:
        return None if moment == math.inf else round(max(moment - self.now, 0.01), 2)


def listing(room: "TournamentRoom") -> TournamentListing:
    tournament, bracket = room.tournament, room.tournament.bracket
    over, current = bracket and bracket.over, bracket.of_round(bracket.round) if bracket else []
    in_groups = current and tournament.plan.format == "groups" and not current[0].knockout
    return TournamentListing(
        code=room.code,
        title=tournament.title,
        games=[size.game for size in tournament.plan.games],
        format=tournament.plan.format,
        phase=_phase(bracket),
        stage="groups" if in_groups else current[-1].stage if current else "",
        entrants=len(tournament.entrants),
        people=sum(bool(entrant.player) for entrant in tournament.entrants),
        for_people=not room.game.competition,
        created=tournament.created,
        winner=tournament.names[room.feed.standings["ranks"].index(1)] if over else None,
        private=room.private,
        exhibition=room.exhibition,
    )


def _phase(bracket: Bracket | None) -> Phase:
    return "waiting" if not bracket else "finished" if bracket.over else "playing"
