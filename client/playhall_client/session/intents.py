"""Intents: what a player wants to do in a hall, such as create a room or enter one.

An intent is an async callable that takes the hall. The window and the terminal run the same ones.
"""

import contextlib
import itertools
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

import trio

from playhall.errors import ErrorCode, Refused, Unreachable
from playhall.game import AnyGame, Data
from playhall.protocol.ladder import SLOW_CLOCK
from playhall.protocol.requests import CreateTournament
from playhall.remote import Hall, Room, Tournament
from playhall.replay import Replay
from playhall.tournament.summary import headline
from playhall_client.look import find_installed

Intent = Callable[[Hall], Awaitable[object]]

BETWEEN_GAMES_SECONDS = 10.0


@dataclass(frozen=True)
class Create:
    """An intent to create a room. Its fields are the arguments of `Hall.create`."""

    game: str
    seats: Sequence[str] = ()
    options: Data = field(default_factory=dict)
    password: str | None = None
    seed: int | None = None
    start: bool = True
    repeat: bool = False
    clock: float | None = None

    async def __call__(self, hall: Hall) -> Room:
        return await hall.create(
            self.game, self.seats, self.options, self.password, self.seed,
            start=self.start, repeat=self.repeat, clock=self.clock,
        )  # fmt: skip


@dataclass(frozen=True)
class Enter:
    """An intent to enter a room. A player who wants a seat but cannot have one watches instead.

    The code may also be a tournament's, which the player then follows, and enters if they can.
    """

    code: str
    seat: bool = True
    password: str | None = None

    async def __call__(self, hall: Hall) -> Room | Tournament:
        try:
            return await self._enter_room(hall)
        except Refused as refusal:
            if refusal.code != ErrorCode.IS_TOURNAMENT:
                raise
        tournament = await hall.tournament(self.code, self.password)
        info = tournament.info
        games = [find_installed(size.game)[0] for size in info.plan.games]
        known = hall.player == info.organiser or info.entrants_of(hall.player)
        if self.seat and info.phase == "waiting" and not (known or games[0].competition):
            await tournament.enter()
        return tournament

    async def _enter_room(self, hall: Hall) -> Room:
        room = None
        try:
            if self.seat:
                room = await hall.join(self.code, self.password)
        except Refused as refusal:
            if refusal.code not in (ErrorCode.ROOM_FULL, ErrorCode.IN_PROGRESS):
                raise
        room = room or await hall.watch(self.code, self.password)
        find_installed(room.game)
        return room


@dataclass(frozen=True)
class PlayOn:
    """An intent to try a finished match again. Its fields are the arguments of `Hall.play_on`."""

    replay: Replay
    step: int
    seats: Sequence[str]

    async def __call__(self, hall: Hall) -> Room:
        return await hall.play_on(self.replay, self.step, self.seats)


@dataclass(frozen=True)
class Organise:
    """An intent to create a tournament, and to `start` it at once."""

    request: CreateTournament
    start: bool = False

    async def __call__(self, hall: Hall) -> Tournament:
        terms = self.request.model_dump(exclude={"id", "type", "games"})
        tournament = await hall.create_tournament(self.request.games, **terms)
        if self.start:
            await tournament.start()
        return tournament


@dataclass(frozen=True)
class TournamentTour:
    """An intent to run a tournament with no people, and have one match of each round shown live."""

    request: CreateTournament

    async def __call__(self, hall: Hall) -> None:
        request = self.request.model_copy(update={"break_seconds": BETWEEN_GAMES_SECONDS})
        tournament, shown = await Organise(request, start=True)(hall), -1
        with contextlib.suppress(Refused):  # The viewer has left it.
            while (info := tournament.info).phase != "finished":
                if info.in_break and info.round > shown:
                    shown = info.round
                    playing = [p for p in info.pairings if p.round == shown and not p.places]
                    await tournament.show_live(headline(playing).number)
                    if not shown:
                        await tournament.skip()
                else:
                    await tournament.changed()


@dataclass(frozen=True)
class OpenWorld:
    """An intent to reopen the world of a lasting game, or to start one if there is none."""

    game: str

    async def __call__(self, hall: Hall) -> Room:
        for listing in await hall.rooms():
            if (listing.game, listing.phase) == (self.game, "playing"):
                with contextlib.suppress(Refused):  # The room is damaged, and has been quarantined.
                    return await hall.watch(listing.code)
        return await hall.create(self.game)


@dataclass(frozen=True)
class Tour:
    """An intent to watch bots play a match of each game in turn, without end."""

    games: Sequence[AnyGame]
    seed: int | None = None

    async def __call__(self, hall: Hall) -> None:
        rooms: list[Room] = []
        for number, game in enumerate(itertools.cycle(self.games)):
            seed = None if self.seed is None else self.seed + number
            try:
                rooms.append(await hall.create(game.key, all_bots(game), seed=seed, start=False))
                await rooms[-1].start(vary=True)
            except Unreachable as error:
                # A dropped link is no reason to stop: it happens when a computer wakes from sleep.
                if error.code != ErrorCode.LINK_DROPPED:
                    raise
                continue
            while len(rooms) > 1:
                await rooms.pop(0).leave()
            async for _ in rooms[0].updates():
                pass
            await trio.sleep(BETWEEN_GAMES_SECONDS)


async def return_to_seat(hall: Hall) -> bool:
    """Rejoin a running match in which this player is away, unless its clock is slow.

    Otherwise follow a tournament in which others are waiting to play them. Return whether the
    player has a seat in any running match.
    """
    own = (await hall.browse(limit=0)).own
    seated = [each for each in own if each.phase == "playing" and hall.player in each.away]
    for listing in seated:
        if listing.clock < SLOW_CLOCK:
            await hall.join(listing.code)
            return True
    for each in await hall.tournaments():
        if each.yours and each.phase == "playing" and each.people > 1:
            tournament = await hall.tournament(each.code)
            if set(tournament.info.entrants_of(hall.player)) & set(tournament.info.still_in):
                break
            await tournament.leave()
    return bool(seated)


def all_bots(game: AnyGame) -> list[str]:
    """Return the seats of a usual match between bots."""
    return ["normal"] * game.default_seats


def against_bots(game: AnyGame) -> list[str]:
    """Return the seats of a usual match of one person against bots."""
    return ["me", *all_bots(game)][: game.default_seats]
