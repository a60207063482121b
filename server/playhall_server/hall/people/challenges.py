"""Tells each player who has challenged them. A challenge is a room with a seat kept for them.

Because it is a room, it reaches every node and survives a restart as any room does.
"""

import math
from collections.abc import Collection

from playhall.protocol.people import ChallengeInfo, Challenges
from playhall_server.effects.outbox import Client
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext

MOST_SHOWN = 8


class ChallengeList:
    def __init__(
        self, server: ServerContext, registry: RoomRegistry, clients: Collection[Client]
    ) -> None:
        self._server, self._registry, self._clients = server, registry, clients
        self._open: dict[str, tuple[str, ChallengeInfo]] = {}
        """Each challenge and the player whom it is for, by its room."""
        self._changed: set[str] = set()
        registry.on_change = self._room_changed

    @property
    def due(self) -> float:
        return 0.0 if self._changed else math.inf

    def to(self, player: str) -> list[ChallengeInfo]:
        return [challenge for invited, challenge in self._open.values() if invited == player]

    def can_reach(self, player: str) -> bool:
        """Return whether an online player may see a challenge.

        A node knows only the features of its own clients, so it assumes that a player on another
        node can.
        """
        here = [client for client in self._clients if client.player == player]
        elsewhere = any(each.player == player for each in self._server.cluster.players.values())
        return elsewhere or any("people" in client.features for client in here)

    def send_list(self, client: Client) -> None:
        """Send a new connection the list, even an empty one, which replaces any that it had."""
        if "people" in client.features:
            shown = self.to(client.player)[:MOST_SHOWN]
            self._server.outbox.send(client, Challenges(challenges=shown))

    def send_changes(self) -> None:
        while self._changed:
            code = self._changed.pop()
            if (old := self._open.get(code)) != (new := self._read(code)):
                self._open.pop(code, None)
                self._open.update({code: new} if new else {})
                players = {each[0] for each in (old, new) if each}
                batch = self._server.writes.awaited(code)
                with self._server.transaction:
                    self._server.transaction.wait_for(0 if self._server.writes.failure else batch)
                    for client in [each for each in self._clients if each.player in players]:
                        self.send_list(client)

    def _room_changed(self, code: str) -> None:
        room, remote = self._registry.loaded.get(code), self._registry.remote.get(code)
        if code in self._open or (room and room.invited) or (remote and remote.listing.invited):
            self._changed.add(code)

    def _read(self, code: str) -> tuple[str, ChallengeInfo] | None:
        room = self._registry.overview(code)
        if not (room and room.occupied and (listing := room.listing).invited and listing.players):
            return None
        return listing.invited or "", ChallengeInfo(
            room=code,
            player=listing.players[0],
            name=listing.names[0],
            game=listing.game,
            clock=listing.clock,
            rated=listing.rated,
        )
