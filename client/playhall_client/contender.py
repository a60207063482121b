"""`playhall bot`: takes someone's function into matches on a server."""

import itertools
import secrets
from dataclasses import dataclass

import trio

from playhall.errors import Refused, ungrouped
from playhall.remote import Hall, Room
from playhall.text import printable
from playhall_client.advisers import FileBot
from playhall_client.venue import Remote

NOT_ITS_FAULT = ("stale", "paused", "not_your_turn", "not_your_seat", "match_over", "storage")
"""The match moved on, or stood still, while it was thinking."""
RETRY_SECONDS = 1.0


@dataclass(frozen=True)
class Contender:
    bot: FileBot
    against: str
    """The level of the server's bots that it accepts, when nobody else comes."""
    room_password: str | None = None

    async def run(self, venue: Remote, name: str, count: int | None) -> None:
        with ungrouped():
            async with venue.enter(name) as hall:
                _say(f"{hall.name} is at {venue.title}.")
                room = None
                for _ in range(count) if count else itertools.count():
                    room = await self._sit(hall, venue.address.code, room)
                    await self._play(room)
                    _say(await _outcome(room))
                if room:
                    await room.leave()

    async def _sit(self, hall: Hall, code: str | None, last: Room | None) -> Room:
        if code:
            room = last or await hall.join(code, self.room_password)
        else:
            if last:
                await last.leave()
            room = await self._unfinished(hall) or await hall.quick_play(self.bot.game)
        if room.update is None or (code and room.result):
            _say(f"Waiting for a match in room {room.code}.")
        if await room.bots_offered():
            try:
                await room.fill(self.against)
            except Refused:
                if room.info.bots_offered:  # Otherwise someone came at the last moment.
                    raise
        if code:
            await room.next_match()
        if room.game != self.bot.game:
            await room.leave()
            raise Refused("wrong_game", f"Room {room.code} plays {room.game}, not {self.bot.game}.")
        return room

    async def _unfinished(self, hall: Hall) -> Room | None:
        for listing in (await hall.lobby()).rooms:
            if (listing.game, listing.phase) == (self.bot.game, "playing") and (
                hall.player in listing.away
            ):
                return await hall.join(listing.code)
        return None

    async def _play(self, room: Room) -> None:
        async for view in room.turns():
            assert room.update
            turn = room.update.turn
            action = await self.bot.choose(view, room.legal, secrets.randbits(63))
            try:
                await room.submit(action, turn=turn)
            except Refused as refusal:
                if refusal.code not in NOT_ITS_FAULT:
                    raise self.bot.refused(action, refusal) from None
                await trio.sleep(RETRY_SECONDS)


async def _outcome(room: Room) -> str:
    if not (room.result and room.info.match and room.mine):
        return "The match was called off."
    seat, names, winner = room.mine[0], room.info.match.names, room.result["winner"]
    verb = "Drew" if winner is None else "Won" if winner == seat else "Lost"
    others = ", ".join(name for n, name in enumerate(names) if n != seat)
    changes = await room.rating_changes()
    rating = f" Rating {changes[seat].after} ({changes[seat].gain:+})." if changes else ""
    return f"{verb} against {others}.{rating}"


def _say(text: str) -> None:
    print(printable(text), flush=True)
