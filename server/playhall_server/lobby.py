"""The live list of rooms and people, and the chat of those who are looking at it."""

import math
from collections.abc import Mapping
from itertools import islice

from playhall.protocol import messages, requests
from playhall_server.chatlog import ChatLog
from playhall_server.people import People
from playhall_server.post import Peer, Post
from playhall_server.room import Room

REFRESH_SECONDS = 0.25
"""Changes within this time of each other go out as one list."""
PEOPLE_LISTED = 200


class Lobby:
    def __init__(self, rooms: Mapping[str, Room], people: People, post: Post) -> None:
        self._rooms = rooms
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
        return self._describe(request.id)

    def forget(self, peer: Peer) -> None:
        self._followers.pop(peer, None)

    def changed(self, now: float) -> None:
        if self._followers:
            self.due = min(self.due, now + REFRESH_SECONDS)

    def wake(self, now: float) -> None:
        if now >= self.due:
            self.due = math.inf
            self._post.broadcast(self._followers, self._describe())

    def _describe(self, answering: messages.RequestId = None) -> messages.Lobby:
        return messages.Lobby(
            id=answering,
            rooms=[room.listing() for room in self._rooms.values() if not room.door.private],
            people=list(islice(self._people, PEOPLE_LISTED)),
            online=len(self._people),
        )
