"""The client's model of a tournament that it follows."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Literal, Self

import trio

from playhall.errors import ErrorCode, Invalid, PlayhallError, Refused
from playhall.game import Data
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.messages import parse_part
from playhall.protocol.predictions import OwnPredictions
from playhall.protocol.tournaments import TournamentChanges, TournamentInfo
from playhall.remote.pending import PendingRequests, to_plain
from playhall.remote.room import Room
from playhall.replay import Replay
from playhall.tournament import summary


class Tournament:
    """A tournament that you follow. Its attributes are kept up to date with the server.

    Its coroutines raise `Refused` if the server rejects the request.
    """

    def __init__(
        self,
        info: TournamentInfo,
        player: str,
        pending: PendingRequests,
        take_seat: Callable[[str], Awaitable[Room]],
    ) -> None:
        self.info = info
        """Everything that the server says about the tournament."""
        self.own_predictions = OwnPredictions(room=info.room)
        self._player, self._pending, self._take_seat = player, pending, take_seat
        self._close_reason: PlayhallError | None = None
        self._changed = trio.lowlevel.ParkingLot()

    @property
    def code(self) -> str:
        return self.info.room

    @property
    def standings(self) -> list[Data]:
        """Each entrant's `name` and `rank` so far, with the best first."""
        return summary.standings(self.info.names, self.info.ranks)

    @property
    def matches(self) -> list[Data]:
        """The `stage`, `sides`, `score` and `winner` of each finished match."""
        return summary.matches(self.info.names, self.info.plan, self.info.pairings)

    @property
    def winner(self) -> str | None:
        """The winner's name, or `None` until the end."""
        return self.standings[0]["name"] if self.info.phase == "finished" else None

    def rooms(self) -> AsyncIterator[Room]:
        """Take your seat for each of your matches, and yield its room as it starts.

        The loop ends with the tournament. It leaves each room when it comes back for the next.
        """
        return _OwnRooms(self)

    async def changed(self) -> None:
        """Wait for the next change to `info`."""
        if self._close_reason:
            raise self._close_reason
        await self._changed.park()

    async def finished(self) -> str:
        """Wait for the end, and return the winner's name."""
        await trio.lowlevel.checkpoint()
        while self.winner is None:
            await self.changed()
        return self.winner

    async def replay(self, index: int) -> Replay:
        """Download the replay of one of `matches`."""
        _, result = list(summary.results(self.info.pairings))[index]
        if result.match is None:
            raise Invalid(
                ErrorCode.NO_MATCH, gettext("That match was not played, so it has no replay.")
            )
        return await self._pending.download(result.match)

    async def enter(self) -> None:
        await self._ask(requests.EnterTournament)

    async def withdraw(self, entrant: str | None = None) -> None:
        """Take yourself out or, as the organiser, anyone. After the start that is a forfeit."""
        await self._ask(requests.Withdraw, entrant=entrant)

    async def predict(self, pairing: int, winner: str | None) -> None:
        """In a break, predict the winner of one of `info.pairings`, or a draw with `None`."""
        await self._ask(requests.Predict, pairing=pairing, winner=winner)

    async def adopt(self, entrant: str) -> None:
        """Back a nation. Its matches are played live, and each win earns you a point."""
        await self._ask(requests.Adopt, entrant=entrant)

    async def show_live(self, pairing: int) -> None:
        """Have a pairing of this round played in a room. `info.live` will have its code."""
        await self._ask(requests.ShowLive, pairing=pairing)

    async def chat(self, text: str) -> None:
        await self._ask(requests.Chat, text=text)

    async def leave(self) -> None:
        """Stop following. You stay entered."""
        if not self._close_reason:
            await self._ask(requests.Leave)

    # The organiser's controls.

    async def add(self, entrants: Iterable[str]) -> None:
        await self._ask(requests.AddEntrants, entrants=to_plain(entrants))

    async def fill(self, size: int, level: str = "normal") -> None:
        """Add bots until there are this many entrants."""
        await self._ask(requests.FillTournament, size=size, level=level)

    async def kick(self, player: str) -> None:
        """Withdraw a player, and keep them out of the tournament and its rooms."""
        await self._ask(requests.Kick, player=player)

    async def start(self) -> None:
        await self._ask(requests.StartTournament)

    async def skip(self, to: Literal["play", "round", "end"] = "play") -> None:
        """End the break. With `round` or `end`, also play at full speed until then.

        A later call with `play` goes back to the usual speed.
        """
        await self._ask(requests.Skip, to=to)

    async def cancel(self) -> None:
        """Delete the tournament."""
        await self._ask(requests.CancelTournament)

    async def _ask(self, kind: type[requests.Request], **fields: object) -> None:
        await self._pending.ask(kind.checked(room=self.code, **fields))

    # `Hall` calls these as messages arrive.

    def _receive(self, message: TournamentInfo | TournamentChanges) -> TournamentInfo:
        if isinstance(message, TournamentChanges):
            pairings = {each.number: each for each in (*self.info.pairings, *message.pairings)}
            info = parse_part(TournamentInfo, vars(self.info) | {"pairings": []} | message.fields)
            message = replace(info, pairings=list(pairings.values()))
        self.info = message
        self._changed.unpark_all()
        return message

    def _close(self, reason: PlayhallError) -> None:
        self._close_reason = reason
        self._changed.unpark_all()


class _OwnRooms:
    """The iterator of `Tournament.rooms`. Unlike a generator, it needs no closing."""

    def __init__(self, tournament: Tournament) -> None:
        self._tournament = tournament
        self._room: Room | None = None
        self._tried: set[str] = set()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Room:
        tournament = self._tournament
        await trio.lowlevel.checkpoint()
        if self._room:
            with suppress(Refused):  # The room may have closed meanwhile.
                await self._room.leave()
        while tournament.info.phase != "finished":
            live = tournament.info.live_match_of(tournament._player)
            if not live or live.room in self._tried:
                await self._wait()
            elif room := await self._sit_in(live.room):
                return room
        raise StopAsyncIteration

    async def _wait(self) -> None:
        try:
            await self._tournament.changed()
        except Refused as why:
            raise StopAsyncIteration if why.code == ErrorCode.LEFT else why from None

    async def _sit_in(self, code: str) -> Room | None:
        """Return the room once its match has started, or `None` if it was forfeited instead."""
        self._tried.add(code)
        try:
            self._room = room = await self._tournament._take_seat(code)
            while room.update is None and not room._close_reason:
                await room._changed.park()
        except Refused as why:
            if why.code != ErrorCode.NO_ROOM:
                raise
            return None
        return room if room.update else None
