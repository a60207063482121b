"""The live list of rooms and people, and the chat of those who are looking at it."""

import math
from collections.abc import Collection
from itertools import islice

from playhall.protocol import messages, requests
from playhall.protocol.messages import Listing, RequestId, Said
from playhall_server.core.directory import Directory
from playhall_server.core.people import People
from playhall_server.outboxes.post import Peer
from playhall_server.rooms.chatlog import ChatLog
from playhall_server.rooms.services import Services

REFRESH_SECONDS = 0.25
"""Changes within this time of each other go out as one list."""
PEOPLE_LISTED = 200


class _Chat(ChatLog):
    """In a hall of several nodes a line goes to the database first, and is heard from there."""

    def __init__(self, listeners: Collection[Peer], services: Services) -> None:
        super().__init__(None, listeners, services.post)
        self._elsewhere = services.elsewhere

    def _write(self, line: Said) -> None:
        (self._elsewhere.unsaid.append if self._elsewhere.node else self.hear)(line)


class Lobby:
    def __init__(self, directory: Directory, people: People, services: Services) -> None:
        self._directory, self._people, self._post = directory, people, services.post
        self._followers: dict[Peer, None] = {}
        self.chat = _Chat(self._followers, services)
        self.due = math.inf

    def look(self, peer: Peer, request: requests.GetLobby) -> messages.Lobby:
        if request.follow:
            self._followers[peer] = None
            self.chat.repeat_to(peer)
        elif request.follow is not None:
            self.forget(peer)
        public, unlisted = self._listings()
        return self._describe(public + unlisted.get(peer.player, []), request.id)

    def forget(self, peer: Peer) -> None:
        self._followers.pop(peer, None)

    def changed(self, now: float) -> None:
        if self._followers:
            self.due = min(self.due, now + REFRESH_SECONDS)

    def wake(self, now: float) -> None:
        if now >= self.due:
            self.due = math.inf
            public, unlisted = self._listings()
            crowd = (peer for peer in self._followers if peer.player not in unlisted)
            self._post.broadcast(crowd, self._describe(public))
            for peer in self._followers:
                if peer.player in unlisted:
                    self._post.send(peer, self._describe(public + unlisted[peer.player]))

    def _listings(self) -> tuple[list[Listing], dict[str, list[Listing]]]:
        """The rooms that anyone sees, and by player, the others that are theirs or seat them."""
        public: list[Listing] = []
        unlisted: dict[str, list[Listing]] = {}
        for _, listing, owner, occupied in self._directory.survey():
            if not listing.private and (occupied or listing.exhibition):
                public.append(listing)
            else:
                for player in filter(None, {*listing.players, owner}):
                    unlisted.setdefault(player, []).append(listing)
        return public, unlisted

    def _describe(self, rooms: list[Listing], answering: RequestId = None) -> messages.Lobby:
        people = list(islice(self._people, PEOPLE_LISTED))
        return messages.Lobby(id=answering, rooms=rooms, people=people, online=len(self._people))
