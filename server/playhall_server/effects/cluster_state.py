"""What a hall knows of its other nodes, and has yet to tell them. A lone server's stays empty."""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from playhall.errors import Redirect
from playhall.protocol.messages import Listing, Person, Said


class PeerNode(NamedTuple):
    address: str
    draining: bool
    overdue: bool
    """Whether it has missed several renewals of its lease, and may be dead."""
    games: dict[str, int]
    """The version of each one's rules."""


class RemoteRoom(NamedTuple):
    """A room, as it looks from outside."""

    node: int | None
    """Where it is awake, unless it is resting."""
    listing: Listing
    owner: str | None
    occupied: bool


@dataclass
class ClusterState:
    node: int = 0
    """This one's number, from 1; or 0 for a lone server."""
    address: str = ""
    draining: bool = False
    peers: dict[int, PeerNode] = field(default_factory=dict)
    rooms: dict[str, RemoteRoom] = field(default_factory=dict)
    people: dict[str, Person] = field(default_factory=dict)
    """By folded name."""

    changed_rooms: set[str] = field(default_factory=set)
    changed_names: set[str] = field(default_factory=set)
    unsaid: list[Said] = field(default_factory=list)
    """Lines for the lobby, which the database will number."""

    @property
    def addresses(self) -> list[str]:
        """Of the nodes that take guests, this one first."""
        others = sorted(each.address for each in self.peers.values() if not each.draining)
        return [self.address, *others] if self.node else []

    def ready(self, node: int | None) -> bool:
        peer = self.peers.get(node or 0)
        return bool(peer and not (peer.draining or peer.overdue))

    def note_room(self, code: str) -> None:
        if self.node:
            self.changed_rooms.add(code)

    def note_name(self, folded: str) -> None:
        if self.node:
            self.changed_names.add(folded)

    def redirect(self, room: RemoteRoom) -> Redirect:
        code = room.listing.code
        if not self.ready(room.node):
            return Redirect(None, f"Room {code} is changing servers. Ask again in a moment.")
        address = self.peers[room.node or 0].address
        return Redirect(address, f"Room {code} is on the server at {address}. Ask there.")

    def newer_node(self, game: str, version: int) -> str | None:
        """The address of a node that has later rules of a game."""
        for node, peer in self.peers.items():
            if self.ready(node) and peer.games.get(game, 0) > version:
                return peer.address
        return None

    def redirect_anywhere(self) -> Redirect:
        ready = [self.peers[node].address for node in self.peers if self.ready(node)]
        return Redirect(
            random.choice(ready) if ready else None,
            "This server has handed its rooms over. Ask another of the hall's.",
        )
