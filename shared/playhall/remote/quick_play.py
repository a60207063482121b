"""Quick play's search for opponents of like strength, which goes on while the player waits."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import trio

from playhall.errors import PlayhallError, Refused
from playhall.protocol import requests
from playhall.protocol.messages import RoomInfo
from playhall.remote.pending import PendingRequests
from playhall.remote.room import Room

LOOK_AGAIN_SECONDS = 2.0


class QuickPlaySearch:
    """Moves a waiting player to another quick room once the server finds one that suits them.

    The player keeps the same `Room` object, whose code then changes.
    """

    def __init__(
        self, pending: PendingRequests, enter: Callable[[requests.Request], Awaitable[Room]]
    ) -> None:
        self._pending, self._enter = pending, enter
        self._searching: set[Room] = set()
        self._moving: dict[str, Room] = {}
        """The rooms that the server has taken this client out of, by game."""

    async def run(self, room: Room, request: requests.QuickPlay) -> None:
        """Look again every so often, for as long as the room waits for players."""
        if room in self._searching:
            return
        self._searching.add(room)
        try:
            while room.info.quick and room.info.phase == "waiting" and not room._close_reason:
                await trio.sleep(LOOK_AGAIN_SECONDS)
                with suppress(PlayhallError):
                    await self._pending.ask(requests.Requeue(room=room.code))
                if self._moving.get(room.game) is room:
                    await self._enter(request.model_copy(update={"patient": False}))
        except PlayhallError as error:
            if self._moving.pop(room.game, None):
                room._close(error)
        finally:
            self._searching.remove(room)

    def left(self, room: Room, why: Refused) -> None:
        """Handle being moved out of a room. Its object is kept to stand for the next room."""
        if room in self._searching:
            self._moving[room.game] = room
        else:
            room._close(why)

    def moved_room(self, info: RoomInfo) -> Room | None:
        """Return the object to use for a room that has just been entered, if one is waiting."""
        return self._moving.pop(info.game, None) if info.quick else None
