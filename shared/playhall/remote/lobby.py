"""The client's copy of the lobby, which it keeps whole from the changes that a server sends."""

from dataclasses import replace
from typing import Any

from playhall.protocol.browsing import RoomQuery, Searchable, room_order, waiting_players
from playhall.protocol.messages import (
    Listing,
    Lobby,
    Message,
    PageChanges,
    Person,
    RequestId,
    RoomPage,
    Welcome,
    parse_part,
)
from playhall.protocol.requests import Browse, GetLobby
from playhall.remote.pending import PendingRequests, Reply, expect

EVERY_ROOM = Browse(limit=None, follow=True)


class LobbyFeed:
    """Asks for the lobby in the way that the server understands.

    Whatever the server sends, the follower of a page gets a whole `RoomPage` at each change, and
    the follower of `EVERY_ROOM` gets a whole `Lobby`.
    """

    def __init__(self, pending: PendingRequests) -> None:
        self._pending = pending
        self._has_pages, self._player = False, ""
        self._followed: Browse | None = None
        self._first_answer: RequestId = None
        """The id of the request that began the following."""
        self._page: RoomPage | None = None

    def welcomed(self, welcome: Welcome) -> None:
        """Note what a new connection's server can do, and follow the lobby there too."""
        self._has_pages, self._player = "pages" in welcome.features, welcome.player
        if self._followed:
            self._ask(self._followed)

    async def lobby(self, follow: bool | None) -> Lobby:
        request = GetLobby.checked(follow=follow)
        if follow is False:
            self._followed = self._page = None
        answer = await (self._ask(EVERY_ROOM) if follow else self._pending.ask(request))
        return answer if isinstance(answer, Lobby) else _as_lobby(expect(RoomPage, answer))

    async def browse(self, request: Browse) -> RoomPage:
        answer = await self._ask(request)
        if isinstance(answer, Lobby):
            return self._page_of(answer, request)
        return expect(RoomPage, answer)

    def for_listeners(self, message: Lobby | RoomPage | PageChanges) -> Message | None:
        """Return what the client's listeners get in place of a message, if anything."""
        if isinstance(message, PageChanges):
            self._page = whole = self._page and _changed(self._page, message)
        elif isinstance(message, Lobby) and self._followed is EVERY_ROOM:
            return message
        elif self._followed and message.id in (None, self._first_answer):
            self._page = whole = (
                message if isinstance(message, RoomPage) else self._page_of(message, self._followed)
            )
        else:  # It answers a request that follows nothing, or one that has been replaced.
            return message if isinstance(message, Lobby) else None
        return _as_lobby(whole) if whole and self._followed is EVERY_ROOM else whole

    def _ask(self, request: Browse) -> Reply:
        reply = self._pending.ask(request if self._has_pages else GetLobby(follow=request.follow))
        if request.follow is not None:
            self._followed, self._page = request if request.follow else None, None
            self._first_answer = reply.request.id
        return reply

    def _page_of(self, answer: Lobby, request: Browse) -> RoomPage:
        """Cut the page out of the whole list, which is all that a server of release 1.0 sends."""
        query, public = RoomQuery.of(request), [room for room in answer.rooms if not room.private]
        matching = query.matching(sorted(map(Searchable.of, public)))
        return RoomPage(
            id=answer.id,
            rooms=query.page(matching),
            total=len(matching),
            own=[room for room in answer.rooms if room.private or self._player in room.players],
            people=answer.people,
            online=answer.online,
            waiting=waiting_players(public),
        )


def _as_lobby(page: RoomPage) -> Lobby:
    rooms = {room.code: room for room in (*page.rooms, *page.own)}
    return Lobby(id=page.id, rooms=list(rooms.values()), people=page.people, online=page.online)


def _changed(page: RoomPage, changes: PageChanges) -> RoomPage:
    fields: dict[str, Any] = {
        name: value
        for name in ("total", "own", "online", "waiting", "tournaments")
        if (value := getattr(changes, name)) is not None
    }
    if changes.rooms:
        rooms = _patched(Listing, {room.code: room for room in page.rooms}, changes.rooms)
        fields["rooms"] = sorted(rooms, key=room_order)
    if changes.people:
        fields["people"] = _patched(
            Person, {each.name: each for each in page.people}, changes.people
        )
    return replace(page, id=None, **fields)


def _patched(kind: type, items: dict[str, Any], patches: dict[str, Any]) -> list[Any]:
    for key, patch in patches.items():
        if patch is None:
            items.pop(key, None)
        else:
            items[key] = parse_part(kind, (vars(items[key]) if key in items else {}) | patch)
    return list(items.values())
