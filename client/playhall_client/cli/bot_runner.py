"""The `playhall bot` command, which plays matches on a server with a user's bot."""

import itertools
import secrets
from contextlib import suppress
from dataclasses import dataclass

import trio

from playhall.errors import (
    ErrorCode,
    Invalid,
    PlayhallError,
    Refused,
    Unreachable,
    ungrouped,
    unknown,
)
from playhall.game import Event, winners_of
from playhall.protocol.messages import Snapshot, Update
from playhall.remote import Hall, Room, Tournament
from playhall.text import printable
from playhall_client.session.bots import OwnBot
from playhall_client.session.servers import RemoteServer, join

RETRYABLE_REFUSALS = ("stale", "paused", "not_your_turn", "not_your_seat", "match_over", "storage")
"""The refusals that are not the bot's fault: the match moved on or was held while it thought."""
RETRY_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60.0


@dataclass(frozen=True)
class BotRunner:
    """A runner that enters a bot into matches, through quick play, a room or a tournament."""

    bot: OwnBot
    against: str
    """The level of the server's bots to play against when no other player comes."""
    room_password: str | None = None

    async def run(self, target: RemoteServer, name: str, count: int | None) -> None:
        """Play `count` matches, or play without end if it is None."""
        with ungrouped():
            async with join(target, name) as hall, trio.open_nursery() as background:
                _say(f"{hall.name} is at {target.title}.")
                self._check_server(hall)
                background.start_soon(_decline_challenges, hall)
                code = target.address.code
                if code and (tournament := await self._tournament(hall, code)):
                    await self._compete(hall, tournament)
                else:
                    await self._play_matches(hall, code, count)
                background.cancel_scope.cancel()

    async def _play_matches(self, hall: Hall, code: str | None, count: int | None) -> None:
        room = None
        for _ in range(count) if count else itertools.count():
            room = await (self._sit_in(hall, code, room) if code else self._queue(hall, room))
            async with trio.open_nursery() as nursery:
                nursery.start_soon(_end_long_pauses, room)
                await self._play(room)
                nursery.cancel_scope.cancel()
            _say(await _outcome(room))
        if room:
            await room.leave()

    def _check_server(self, hall: Hall) -> None:
        """Raise `Invalid` if the server lacks the game, or the bot level to play against."""
        games = {game.key: game for game in hall.games}
        if self.bot.game not in games:
            raise Invalid(ErrorCode.UNKNOWN_GAME, f"That server lacks {self.bot.game}.")
        if (levels := games[self.bot.game].bots) and self.against not in levels:
            raise Invalid("usage", unknown("bot", self.against, levels))

    async def _tournament(self, hall: Hall, code: str) -> Tournament | None:
        """Follow the tournament with this code, or return None if it is a room's."""
        try:
            return await hall.tournament(code, self.room_password)
        except Refused as refusal:
            if refusal.code not in (ErrorCode.NOT_A_TOURNAMENT, ErrorCode.UNKNOWN_TYPE):
                raise
        return None

    async def _compete(self, hall: Hall, tournament: Tournament) -> None:
        """Enter a tournament, unless an earlier run has, and play to its end."""
        info = tournament.info
        if (games := [size.game for size in info.plan.games]) != [self.bot.game]:
            played = ", ".join(games)
            raise Refused("wrong_game", f"{info.room} plays {played}, not only {self.bot.game}.")
        if not info.entrants_of(hall.player):
            await tournament.enter()
        _say(f"Entered {info.title} {info.room}.")
        async for room in tournament.rooms():
            try:
                await self._play(room)
            except Refused as refusal:
                if refusal.code != ErrorCode.CLOSED:
                    raise
            _say(await _outcome(room))
        info = tournament.info
        for own in info.entrants_of(hall.player):
            _say(f"{tournament.winner} wins. Placed {info.ranks[own]} of {len(info.entrants)}.")

    async def _sit_in(self, hall: Hall, code: str, room: Room | None) -> Room:
        if room is None:
            self._check_game(await hall.watch(code, self.room_password))
            room = await hall.join(code, self.room_password)
        if room.update is None or room.result:
            _say(f"Waiting for a match in room {room.code}.")
        async with trio.open_nursery() as nursery:
            nursery.start_soon(_accept_rematch, hall, room)
            await room.next_match()
            nursery.cancel_scope.cancel()
        self._check_game(room)
        return room

    def _check_game(self, room: Room) -> None:
        if room.game != self.bot.game:
            raise Refused("wrong_game", f"Room {room.code} plays {room.game}, not {self.bot.game}.")

    async def _queue(self, hall: Hall, last: Room | None) -> Room:
        """Leave the last room, and return the next: an unfinished match, or else quick play."""
        if last:
            await last.leave()
        room = await self._unfinished(hall) or await hall.quick_play(self.bot.game)
        if room.update is None:
            _say(f"Waiting for a match in room {room.code}.")
        while await room.bots_offered():
            # Another player may have just joined, or the link may have just dropped.
            with suppress(Refused, Unreachable):
                await room.fill(self.against)
            if room.info.bots_offered:
                await trio.sleep(RETRY_SECONDS)
        return room

    async def _unfinished(self, hall: Hall) -> Room | None:
        for listing in (await hall.browse(limit=0)).own:
            if (listing.game, listing.phase) == (self.bot.game, "playing") and (
                hall.player in listing.away
            ):
                return await hall.join(listing.code)
        return None

    async def _play(self, room: Room) -> None:
        updates, events = room.updates(), list(room.recent_events)
        heard = room.step if room.update else -1
        async with self.bot.playing(room):
            async for _ in room.turns():
                update = room.update
                assert update
                while heard < update.step:
                    earlier = await anext(updates)
                    heard, events = earlier.step, [*events, *_events_after(earlier, heard)]
                action, events = await self.bot.choose(update, events, secrets.randbits(63)), []
                try:
                    await room.submit(action, turn=update.turn)
                except Refused as refusal:
                    if refusal.code not in RETRYABLE_REFUSALS:
                        raise self.bot.refused(action, refusal) from None
                    await trio.sleep(RETRY_SECONDS)


def _events_after(update: Update, step: int) -> list[Event]:
    """Return an update's new events. The snapshot after a reconnect repeats earlier ones."""
    if not (isinstance(update, Snapshot) and update.event_steps):
        return list(update.events)
    return [event for n, event in zip(update.event_steps, update.events, strict=True) if n > step]


async def _accept_rematch(hall: Hall, room: Room) -> None:
    """Accept each rematch that another player in the room offers."""
    while True:
        if room.info.rematch and hall.player not in room.info.rematch:
            with suppress(Refused, Unreachable):
                await room.offer_rematch()
        await trio.sleep(RETRY_SECONDS)


async def _decline_challenges(hall: Hall) -> None:
    """Decline every challenge, so that nobody waits for an answer that will not come."""
    with suppress(PlayhallError):  # The task that plays reports a lost connection.
        async for challenge in hall.challenges():
            with suppress(Refused, Unreachable):
                await challenge.decline()


async def _end_long_pauses(room: Room) -> None:
    """Resume the match after a long pause, if the server lets this player do so.

    Otherwise an opponent could pause until the bot's owner gave up, and the bot would lose.
    """
    while True:
        was_paused = room.info.paused
        await trio.sleep(LONGEST_PAUSE_SECONDS)
        if was_paused and room.info.paused:
            with suppress(Refused, Unreachable):
                await room.pace(paused=False)


async def _outcome(room: Room) -> str:
    if not (room.result and room.info.match and room.mine):
        return "The match was called off."
    seat, names, winners = room.mine[0], room.info.match.names, winners_of(room.result)
    verb = "Won" if seat in winners else "Lost" if winners else "Drew"
    own_side = winners if seat in winners else [seat]
    others = ", ".join(name for n, name in enumerate(names) if n not in own_side)
    changes = await room.rating_changes()
    rating = f" Rating {changes[seat].after} ({changes[seat].gain:+})." if changes else ""
    return f"{verb} against {others}.{rating}"


def _say(text: str) -> None:
    print(printable(text), flush=True)
