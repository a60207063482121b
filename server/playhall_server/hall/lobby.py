"""The live list of rooms and people, and the chat of those who are looking at it."""

import math
from collections.abc import Collection
from itertools import islice

from playhall.protocol import messages, requests
from playhall.protocol.messages import Listing, RequestId, Said
from playhall_server.effects.outbox import Client
from playhall_server.hall.players import OnlinePlayers
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.room.chat import ChatLog

REFRESH_SECONDS = 0.25
"""Changes within this time of each other go out as one list."""
PEOPLE_LISTED = 200


class _Chat(ChatLog):
    """In a hall of several nodes a line goes to the database first, and is heard from there."""

    def __init__(self, listeners: Collection[Client], server: ServerContext) -> None:
        super().__init__(None, listeners, server.outbox)
        self._cluster_state = server.cluster_state

    def _write(self, line: Said) -> None:
        (self._cluster_state.unsaid.append if self._cluster_state.node else self.hear)(line)


class Lobby:
    def __init__(
        self, registry: RoomRegistry, people: OnlinePlayers, server: ServerContext
    ) -> None:
        self._registry, self._people, self._outbox = registry, people, server.outbox
        self._followers: dict[Client, None] = {}
        self.chat = _Chat(self._followers, server)
        self.due = math.inf

    def look(self, client: Client, request: requests.GetLobby) -> messages.Lobby:
        if request.follow:
            self._followers[client] = None
            self.chat.repeat_to(client)
        elif request.follow is not None:
            self.forget(client)
        public, unlisted = self._listings()
        return self._describe(public + unlisted.get(client.player, []), request.id)

    def forget(self, client: Client) -> None:
        self._followers.pop(client, None)

    def changed(self, now: float) -> None:
        if self._followers:
            self.due = min(self.due, now + REFRESH_SECONDS)

    def wake(self, now: float) -> None:
        if now >= self.due:
            self.due = math.inf
            public, unlisted = self._listings()
            crowd = (client for client in self._followers if client.player not in unlisted)
            self._outbox.broadcast(crowd, self._describe(public))
            for client in self._followers:
                if client.player in unlisted:
                    self._outbox.send(client, self._describe(public + unlisted[client.player]))

    def _listings(self) -> tuple[list[Listing], dict[str, list[Listing]]]:
        """The rooms that anyone sees, and by player, the others that are theirs or seat them."""
        public: list[Listing] = []
        unlisted: dict[str, list[Listing]] = {}
        for _, listing, owner, occupied in self._registry.survey():
            if not listing.private and (occupied or listing.exhibition):
                public.append(listing)
            else:
                for player in filter(None, {*listing.players, owner}):
                    unlisted.setdefault(player, []).append(listing)
        return public, unlisted

    def _describe(self, rooms: list[Listing], answering: RequestId = None) -> messages.Lobby:
        people = list(islice(self._people, PEOPLE_LISTED))
        return messages.Lobby(id=answering, rooms=rooms, people=people, online=len(self._people))
