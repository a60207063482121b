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
from playhall.remote import Hall, Room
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
    """An intent to enter a room. A player who wants a seat but cannot have one watches instead."""

    code: str
    seat: bool = True
    password: str | None = None

    async def __call__(self, hall: Hall) -> Room:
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


async def return_to_seat(hall: Hall) -> None:
    """Rejoin a running match in which this player has a seat but is away, if there is one."""
    for listing in (await hall.browse(limit=0)).own:
        if listing.phase == "playing" and hall.player in listing.away:
            await hall.join(listing.code)
            return


def all_bots(game: AnyGame) -> list[str]:
    return ["normal"] * game.default_seats


def against_bots(game: AnyGame) -> list[str]:
    return ["me", *all_bots(game)][: game.default_seats]
