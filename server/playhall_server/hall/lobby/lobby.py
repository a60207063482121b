"""The lobby: the live list of rooms and players, and the chat of those who follow it."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any, get_args

from playhall.protocol import requests
from playhall.protocol.browsing import RoomQuery
from playhall.protocol.framing import encode, encode_with, pack, pack_list
from playhall.protocol.messages import Listing, Phase, RequestId, Said
from playhall.protocol.tournaments import Tournaments
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.outbox import Client
from playhall_server.effects.transaction import RoomChanges
from playhall_server.hall.lobby.pages import Page, Tracked
from playhall_server.hall.lobby.room_list import RoomList
from playhall_server.hall.people.players import OnlinePlayers
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.room.chat import ChatLog, read_lines

REFRESH_SECONDS = 0.25
"""Changes within this time of each other go out together."""
ROOMS_SEARCHED = 40_000
"""One refresh searches about this many rooms, over all pages. Other pages wait for the next."""
LIST_BYTES_PER_SECOND, LIST_BYTES_PER_FOLLOWER = 2_000_000, 64_000
"""The rate of whole lists to all their followers together, and to each one."""
CHANGES_KEPT = 1000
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
    """Answers requests for the list of rooms, and keeps its followers up to date.

    A client that follows a page is sent the changes to it. An older client is sent whole lists.
    """

    def __init__(
        self, server: ServerContext, registry: RoomRegistry, players: OnlinePlayers
    ) -> None:
        self._server, self._registry, self._players = server, registry, players
        self._rooms, self._people = RoomList(registry), Tracked("people")
        self._followers: dict[Client, Page | None] = {}
        """Each follower's page, or `None` for one that gets whole lists."""
        self._pages: dict[RoomQuery, Page] = {}
        self._stale_pages: dict[Page, None] = {}
        self._stale_owners: set[str] = set()
        self._stale_lists: dict[Client, None] = {}
        """The followers who are owed a whole list, with whoever has waited longest first."""
        self._next_list_for: dict[Client, float] = {}
        self._next_list, self._lists_outdated = -math.inf, False
        self.chat = LobbyChat(self._followers, server)
        self.due = math.inf

    def look(self, client: Client, request: requests.GetLobby) -> bytes:
        """Return the encoded list as this client sees it, and start or stop its following."""
        self._refresh()
        if request.follow is not None:
            self.unfollow(client)
        if request.follow:
            self._followers[client] = None
            self.chat.send_history(client)
        return self._whole_list(client, request.id)

    def browse(self, client: Client, request: requests.Browse) -> bytes:
        """Return an encoded page, and start or stop the client's following."""
        self._refresh()
        query, rooms = RoomQuery.of(request), self._rooms
        if request.follow and client not in self._followers:
            self.chat.send_history(client)
        if request.follow is not None:
            self.unfollow(client)
        if (page := self._pages.get(query)) is None:
            page = Page(query, rooms.public)
        elif page in self._stale_pages:
            page.search(rooms.public)
        if request.follow:
            self._followers[client] = self._pages[query] = page
            page.followers[client] = None
        fields: dict[str, object] = {
            "type": "page",
            "id": request.id,
            "own": rooms.own(client.player),
        }
        fields |= {
            "people": list(self._people.items.values()),
            **self._people.values,
            **page.values,
        }
        return encode_with(fields, "rooms", pack_list(rooms.packed(page.items.values())))

    def own_rooms(self, player: str) -> list[Listing]:
        self._refresh()
        return self._rooms.own(player)

    def tournaments(self) -> Collection[RoomOverview]:
        """Return every tournament of the hall, public or not."""
        self._refresh()
        return self._rooms.tournaments.values()

    def list_tournaments(self, client: Client, request: requests.GetTournaments) -> bytes:
        """Return the encoded tournaments that this client sees."""
        found = [
            replace(room.tournament, yours=yours)
            for room in self.tournaments()
            if room.tournament
            and ((yours := client.player in room.listing.players) or not room.listing.private)
        ]
        found.sort(key=lambda each: (get_args(Phase).index(each.phase), -each.created))
        return encode(Tournaments(id=request.id, tournaments=found))

    def unfollow(self, client: Client) -> None:
        self._stale_lists.pop(client, None)
        self._next_list_for.pop(client, None)
        if page := self._followers.pop(client, None):
            del page.followers[client]
            if not page.followers:
                del self._pages[page.query]
                self._stale_pages.pop(page, None)

    def changed(self, now: float) -> None:
        """Schedule a refresh. With no followers, that waits until many rooms have changed."""
        if self._followers or len(self._registry.changed) > CHANGES_KEPT:
            self.due = min(self.due, now + REFRESH_SECONDS)
            self._lists_outdated = True

    def wake(self, now: float) -> None:
        if now < self.due:
            return
        self._refresh()
        with self._server.transaction:
            self._send_changes()
            self._send_whole_lists(now)
        self.due = now + REFRESH_SECONDS if self._stale_pages or self._stale_lists else math.inf

    def _refresh(self) -> None:
        """Bring the rooms and the people up to date, and note whose view that makes stale."""
        rooms, players = self._rooms.refresh()
        if self._pages:
            self._stale_owners |= players
        for query, page in self._pages.items() if rooms else ():
            if query.matching(rooms):
                self._stale_pages[page] = None
        people = {person.name: person for person in islice(self._players, PLAYERS_LISTED)}
        self._people.update(
            people,
            online=len(self._players),
            waiting=dict(self._rooms.waiting),
            tournaments=self._rooms.tournaments_version,
        )
        if not self._pages:
            self._people.take_changes()

    def _send_changes(self) -> None:
        followers = [client for client, page in self._followers.items() if page]
        self._broadcast(followers, self._people.take_changes())
        for client in followers:
            if client.player in self._stale_owners:
                self._broadcast([client], {"own": self._rooms.own(client.player)})
        self._stale_owners.clear()
        most_pages = max(ROOMS_SEARCHED // (len(self._rooms.public) + 1), 1)
        for page in list(islice(self._stale_pages, most_pages)):
            del self._stale_pages[page]
            page.search(self._rooms.public)
            self._broadcast(page.followers, page.take_changes())

    def _broadcast(self, clients: Iterable[Client], changes: dict[str, Any]) -> None:
        if changes:
            encoded = encode({"type": "changes", **changes})
            self._server.outbox.send_encoded(dict.fromkeys(clients, encoded))

    def _send_whole_lists(self, now: float) -> None:
        if self._lists_outdated:
            self._lists_outdated = False
            self._stale_lists |= {c: None for c, page in self._followers.items() if not page}
        self._next_list = max(self._next_list, now - REFRESH_SECONDS)
        for client in list(self._stale_lists):
            if self._next_list > now:
                break
            if now >= self._next_list_for.get(client, now):
                del self._stale_lists[client]
                encoded = self._whole_list(client)
                self._server.outbox.send_encoded({client: encoded})
                self._next_list += len(encoded) / LIST_BYTES_PER_SECOND
                self._next_list_for[client] = now + len(encoded) / LIST_BYTES_PER_FOLLOWER

    def _whole_list(self, client: Client, answering: RequestId = None) -> bytes:
        unlisted = map(pack, self._rooms.own(client.player, unlisted_only=True))
        people, online = list(self._people.items.values()), self._people.values["online"]
        fields = {"type": "lobby", "id": answering, "people": people, "online": online}
        return encode_with(fields, "rooms", pack_list([*self._rooms.all_packed(), *unlisted]))
