"""Who is in a room, who owns it, and whose place is being kept while they are away."""

import math
from collections.abc import Iterator

from playhall.errors import ErrorCode
from playhall.i18n import gettext
from playhall.protocol.messages import Left
from playhall_server.effects.outbox import Client, Outbox
from playhall_server.effects.transaction import RoomChanges
from playhall_server.match.seats import Seating
from playhall_server.room.access import RoomAccess

CROWD = 32
"""In a room with more people than this, spectators come and go without being announced."""


class Members:
    """The clients in a room, seated or not, in the order in which they came."""

    def __init__(
        self,
        room: str,
        owner: str | None,
        access: RoomAccess,
        seating: Seating,
        outbox: Outbox,
        changes: RoomChanges,
    ) -> None:
        self.clients: dict[Client, None] = {}
        self.owner = owner
        self.access = access
        self.absent_since: dict[str, float] = {}
        """The players whose seats, or whose ownership, are being kept for them."""
        self.empty_since = 0.0
        self.origin: str | None = None
        """The address of whoever last entered the empty room. The room counts against it."""
        self._room, self._seating, self._outbox, self._changes = room, seating, outbox, changes

    def __iter__(self) -> Iterator[Client]:
        return iter(self.clients)

    def __len__(self) -> int:
        return len(self.clients)

    def __contains__(self, client: Client) -> bool:
        return client in self.clients

    @property
    def crowded(self) -> bool:
        return len(self.clients) > CROWD

    def can_act(self, client: Client) -> bool:
        """Return whether the client has a seat or owns the room."""
        return client.player == self.owner or bool(self._seating.held_by(client))

    def allowed_players(self) -> str | None:
        return self.access.allowed_players()

    def add(self, client: Client, now: float) -> None:
        self._changes.require_transaction()
        if not self.clients:
            self.origin, self.empty_since = client.ip, math.inf
        self.clients[client] = None
        client.rooms.add(self._room)
        self._changes.listing = True
        self._note_presence(client.player, now)

    def remove(self, client: Client, now: float) -> None:
        """Take a client out. Its player's seats and ownership are kept until `forget_absence`."""
        self._drop(client)
        self._seating.disconnect(client)
        self._note_presence(client.player, now)
        if not self.clients:
            self.empty_since = now

    def remove_all(self, why: str, code: ErrorCode = ErrorCode.CLOSED) -> None:
        """Tell everyone that the room has closed, and take them out."""
        self._outbox.broadcast(self, Left(room=self._room, code=code, message=why))
        for client in list(self):
            self._drop(client)

    def claim_seats(self, client: Client) -> None:
        """Give a player's seats to this connection, and take out the one that had them."""
        for older in self._seating.claim(client):
            why = gettext(
                "You joined this room from another window, which now has your seat. To play as "
                "someone else there, use another name."
            )
            self._outbox.send(older, Left(room=self._room, code=ErrorCode.DISPLACED, message=why))
            self._drop(older)

    def await_everyone(self, now: float) -> None:
        """Keep the places of the owner and the players of a room that has just been loaded."""
        self.empty_since = now
        for player in filter(None, (*self._seating.players(), self.owner)):
            self._note_presence(player, now)

    def restart_absences(self, now: float) -> None:
        """Count every absence from now, so that time in an empty room is held against nobody."""
        self.absent_since = dict.fromkeys(self.absent_since, now)

    def forget_absence(self, player: str) -> None:
        self._changes.require_transaction()
        self.absent_since.pop(player, None)

    def replace_missing_owner(self, *, spectators_too: bool) -> Client | None:
        """If the owner has gone for good, pass the room on and return its new owner."""
        if self.owner is None or self.owner in self.absent_since or self._is_here(self.owner):
            return None
        seated = [seat.connection for seat in self._seating if seat.connection]
        if successor := next(iter(seated or (self.clients if spectators_too else ())), None):
            self._changes.mark()
            self.owner = successor.player
        return successor

    def _drop(self, client: Client) -> None:
        self._changes.require_transaction()
        del self.clients[client]
        client.rooms.discard(self._room)
        self._changes.listing = True

    def _note_presence(self, player: str, now: float) -> None:
        if self._seating.unattended(player) or (player == self.owner and not self._is_here(player)):
            self.absent_since.setdefault(player, now)
        else:
            self.absent_since.pop(player, None)

    def _is_here(self, player: str) -> bool:
        return any(client.player == player for client in self.clients)
