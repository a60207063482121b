"""The live list of rooms and people, and the chat of those who are looking at it."""

import math
from collections.abc import Mapping
from itertools import islice

from playhall.protocol import messages, requests
from playhall.protocol.messages import Listing, RequestId
from playhall_server import portrait
from playhall_server.chatlog import ChatLog
from playhall_server.dormitory import Dormitory
from playhall_server.people import People
from playhall_server.post import Peer, Post
from playhall_server.room import Room

REFRESH_SECONDS = 0.25
"""Changes within this time of each other go out as one list."""
PEOPLE_LISTED = 200


class Lobby:
    def __init__(
        self, rooms: Mapping[str, Room], resting: Dormitory, people: People, post: Post
    ) -> None:
        self._rooms, self._resting = rooms, resting
        self._people = people
        self._post = post
        self._followers: dict[Peer, None] = {}
        self.chat = ChatLog(None, self._followers, post)
        self.due = math.inf

    def look(self, peer: Peer, request: requests.Look) -> messages.Lobby:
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
        awake = (
            (portrait.listing(room), room.owner, bool(room.members))
            for room in self._rooms.values()
        )
        resting = ((summary.listing, summary.owner, False) for summary in self._resting)
        for listing, owner, occupied in (*awake, *resting):
            if not listing.private and (occupied or listing.exhibition):
                public.append(listing)
            else:
                for player in filter(None, {*listing.players, owner}):
                    unlisted.setdefault(player, []).append(listing)
        return public, unlisted

    def _describe(self, rooms: list[Listing], answering: RequestId = None) -> messages.Lobby:
        people = list(islice(self._people, PEOPLE_LISTED))
        return messages.Lobby(id=answering, rooms=rooms, people=people, online=len(self._people))
