"""The window's model of the tournament that it follows, and its choice of which room to enter."""

import time
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec

from playhall.protocol.predictions import OwnPredictions
from playhall.protocol.tournaments import LiveMatch, TournamentInfo
from playhall.remote import Hall, Tournament
from playhall.tournament.model import Pairing
from playhall_client.base.log import Log
from playhall_client.table import Table

P = ParamSpec("P")

RESULT_SECONDS = 8.0
"""A result stays on the screen for this long, before the window moves on to the next match."""


class FollowedTournament:
    """A tournament as one player sees it. `Session` gives it each new `info`."""

    def __init__(
        self,
        info: TournamentInfo,
        player: str,
        log: Log,
        run: Callable[[Callable[[Hall], Awaitable[object]]], None],
    ) -> None:
        """Take `run`, which runs an intent and shows any error to the player."""
        self.player, self.log, self._run = player, log, run
        self.own = OwnPredictions(room=info.room)
        """This player's predictions of its matches."""
        self.wanted: int | None = None
        """The pairing that the player has asked to watch."""
        self._entered: set[str] = set()
        """The rooms that the window has been taken to. It is not taken to one twice."""
        self._result_since: tuple[str, float] | None = None
        self.info, self._received = info, time.perf_counter()

    def apply(self, info: TournamentInfo) -> None:
        old = self.info
        if (info.starts_in, info.live) != (old.starts_in, old.live):
            self._received = time.perf_counter()
        if info.round != old.round:
            self.wanted = None
        self.info = info

    @property
    def organising(self) -> bool:
        return self.info.organiser == self.player

    @property
    def mine(self) -> list[int]:
        """The entrants that this player plays."""
        return self.info.entrants_of(self.player)

    @property
    def adopted(self) -> int | None:
        """The entrant that this player has chosen to support, if any."""
        name, names = self.own.row and self.own.row.adopted, self.info.names
        return names.index(name) if name in names and name else None

    @property
    def favourites(self) -> list[int]:
        """The entrants to highlight: the adopted one, or else this player's own."""
        return self.mine if self.adopted is None else [self.adopted]

    def seconds_left(self, sent: float) -> float:
        """Return what is left now of a countdown that `info` gives as `sent` seconds."""
        return max(sent - (time.perf_counter() - self._received), 0.0)

    def next_pairing(self) -> Pairing | None:
        """Return the first undecided pairing of this player, or of the one they have adopted."""
        own = set(self.favourites).intersection(self.info.still_in)
        return next((p for p in self.info.pairings if not p.places and own & {*p.playing}), None)

    def has_people(self, pairing: Pairing) -> bool:
        """Return whether a person, and not only bots or simulated sides, plays in a pairing."""
        return any(self.info.entrants[side].player for side in pairing.playing)

    def ask(
        self,
        request: Callable[Concatenate[Tournament, P], Awaitable[object]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Call a method of `playhall.Tournament`, as in `followed.ask(Tournament.skip, "end")`."""
        code = self.info.room
        self._run(lambda hall: request(hall.followed(code), *args, **kwargs))

    def enter(self, live: LiveMatch) -> None:
        """Go to a match's room, to the player's seat if they have one."""
        self._entered.add(live.room)
        seated = live is self.info.live_match_of(self.player)
        self._run(lambda hall: (hall.join if seated else hall.watch)(live.room))

    def watch(self, pairing: Pairing) -> None:
        """Watch a pairing now if it is live, and otherwise as soon as it is."""
        self.wanted = pairing.number
        if live := self.info.live_match(pairing.number):
            self.enter(live)
            return
        begin = self.organising and self.info.in_break and self.info.starts_in is None

        async def show(tournament: Tournament) -> None:
            await tournament.show_live(pairing.number)
            if begin:
                await tournament.skip()

        self._entered.clear()  # The exhibition shows every round in the same room.
        self.ask(show)

    def next_match(self, table: Table | None, *, busy: bool, alone: bool) -> LiveMatch | None:
        """Return the match that the window should go to now, if any.

        `table` is the room that the window shows. The player's own match interrupts whatever they
        are watching. Any other waits while the window is `busy`, and is entered only if the player
        asked for it or has adopted a side in it, or is `alone` in an offline hall.
        """
        info, finished = self.info, table and table.info.phase == "finished"
        if not (table and finished):
            self._result_since = None
        elif not self._result_since or self._result_since[0] != table.info.room:
            self._result_since = (table.info.room, time.perf_counter())
        if self._result_since and time.perf_counter() < self._result_since[1] + RESULT_SECONDS:
            return None
        if own := info.live_match_of(self.player):
            playing = table and table.mine and not finished
            return None if own.room in self._entered or playing else own
        new = (each for each in info.live if each.room not in self._entered)
        wanted = (e for e in new if alone or e.pairing == self.wanted or self.adopted in e.seats)
        return None if busy or (table and not finished) else next(wanted, None)
