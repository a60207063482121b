"""The lobby: the live list of rooms and players, and the chat of those who follow it."""

import math
from collections.abc import Collection
from itertools import islice

from playhall.protocol import messages, requests
from playhall.protocol.framing import pack
from playhall.protocol.messages import Listing, RequestId, Said
from playhall_server.effects.outbox import Client
from playhall_server.effects.transaction import RoomChanges
from playhall_server.hall.players import OnlinePlayers
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.room.chat import ChatLog, read_lines

REFRESH_SECONDS = 0.25
"""Changes within this time of each other go out as one list."""
PLAYERS_LISTED = 200
CHAT_KEY = "lobby"
"""The key under which the lobby's chat is stored."""


class LobbyChat(ChatLog):
    """The lobby's chat. In a cluster a line goes to the database first, and comes back from it."""

    def __init__(self, listeners: Collection[Client], server: ServerContext) -> None:
        super().__init__(None, listeners, server.outbox, RoomChanges())
        self._server = server

    def merge_stored(self, stored: bytes | None) -> None:
        """Add and send the stored lines that are new here."""
        with self._server.transaction:
            for line in read_lines(stored):
                self.append(line)

    def _write(self, line: Said) -> None:
        if not self._server.cluster.relay_chat(line):
            self.append(line)
            batch = self._server.writes.open
            batch.values[CHAT_KEY] = pack(list(self.lines))
            self._server.transaction.wait_for(batch.number)


class Lobby:
    def __init__(
        self, server: ServerContext, registry: RoomRegistry, players: OnlinePlayers
    ) -> None:
        self._server, self._registry, self._players = server, registry, players
        self._followers: dict[Client, None] = {}
        self.chat = LobbyChat(self._followers, server)
        self.due = math.inf

    def answer(self, client: Client, request: requests.GetLobby) -> messages.Lobby:
        """Return the list as this client sees it, and start or stop sending it the changes."""
        if request.follow:
            self._followers[client] = None
            self.chat.send_history(client)
        elif request.follow is not None:
            self.unfollow(client)
        public, unlisted = self._listings()
        return self._describe(public + unlisted.get(client.player, []), request.id)

    def unfollow(self, client: Client) -> None:
        self._followers.pop(client, None)

    def changed(self, now: float) -> None:
        """Send the followers a new list soon."""
        if self._followers:
            self.due = min(self.due, now + REFRESH_SECONDS)

    def wake(self, now: float) -> None:
        if now < self.due:
            return
        self.due, outbox = math.inf, self._server.outbox
        public, unlisted = self._listings()
        with self._server.transaction:
            others = (client for client in self._followers if client.player not in unlisted)
            outbox.broadcast(others, self._describe(public))
            for client in self._followers:
                if client.player in unlisted:
                    outbox.send(client, self._describe(public + unlisted[client.player]))

    def _listings(self) -> tuple[list[Listing], dict[str, list[Listing]]]:
        """Return the rooms that anyone sees, and by player the others that they own or sit in."""
        public: list[Listing] = []
        unlisted: dict[str, list[Listing]] = {}
        for room in self._registry.overviews():
            if room.listed:
                public.append(room.listing)
            else:
                for player in filter(None, {*room.listing.players, room.owner}):
                    unlisted.setdefault(player, []).append(room.listing)
        return public, unlisted

    def _describe(self, rooms: list[Listing], answering: RequestId = None) -> messages.Lobby:
        people = list(islice(self._players, PLAYERS_LISTED))
        return messages.Lobby(id=answering, rooms=rooms, people=people, online=len(self._players))
