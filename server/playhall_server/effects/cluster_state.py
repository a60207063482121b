"""What the synchronous hall knows about the other nodes of a cluster.

The hall reads this state and reports its own changes to it. `cluster/` keeps it up to date. On a
lone server it stays empty, and its methods do nothing.
"""

import random
from dataclasses import dataclass, field
from typing import NamedTuple

from playhall.errors import Redirect
from playhall.i18n import gettext
from playhall.protocol.messages import Listing, Person, Said
from playhall.protocol.tournaments import TournamentListing


class PeerNode(NamedTuple):
    address: str
    draining: bool
    overdue: bool
    """Whether it has missed several renewals of its lease, and may be dead."""
    games: dict[str, int]
    """The version of each game's rules on that node."""


class RoomOverview(NamedTuple):
    """What can be known about a room without loading it, on whichever node it is."""

    node: int | None
    """The node that has the room loaded, or `None` if it is unloaded."""
    listing: Listing
    owner: str | None
    occupied: bool
    tournament: TournamentListing | None = None
    origin: str | None = None
    """The address that it counts against."""

    @property
    def listed(self) -> bool:
        """Whether the lobby shows the room to everyone, among the rooms."""
        shown = self.occupied or self.listing.exhibition
        return shown and not (self.listing.private or self.tournament or self.listing.invited)


@dataclass
class ClusterState:
    node: int = 0
    """This node's number, from 1. It is 0 on a lone server."""
    address: str = ""
    draining: bool = False
    peers: dict[int, PeerNode] = field(default_factory=dict)
    rooms: dict[str, RoomOverview] = field(default_factory=dict)
    """The rooms that other nodes have loaded."""
    players: dict[str, Person] = field(default_factory=dict)
    """The players who are connected to other nodes, by the skeleton of their name."""

    changed_rooms: set[str] = field(default_factory=set)
    changed_names: set[str] = field(default_factory=set)
    unsent_chat: list[Said] = field(default_factory=list)

    # What the hall reports.

    def room_changed(self, code: str) -> None:
        if self.node:
            self.changed_rooms.add(code)

    def name_changed(self, skeleton: str) -> None:
        if self.node:
            self.changed_names.add(skeleton)

    def relay_chat(self, line: Said) -> bool:
        """Queue a line of the lobby's chat for the database, which numbers it and passes it to
        every node. Return `False` on a lone server, which must keep the line itself."""
        if self.node:
            self.unsent_chat.append(line)
        return bool(self.node)

    # What the hall asks.

    @property
    def addresses(self) -> list[str]:
        """The addresses of the nodes that accept connections, with this node first."""
        others = sorted(each.address for each in self.peers.values() if not each.draining)
        return [self.address, *others] if self.node else []

    def ready(self, node: int | None) -> bool:
        """Return whether clients can be sent to this other node."""
        peer = self.peers.get(node or 0)
        return bool(peer and not (peer.draining or peer.overdue))

    def newer_node(self, game: str, version: int) -> str | None:
        """Return the address of a node that has a later version of a game's rules."""
        for node, peer in self.peers.items():
            if self.ready(node) and peer.games.get(game, 0) > version:
                return peer.address
        return None

    def redirect(self, room: RoomOverview) -> Redirect:
        """Return the refusal that sends a client to the node that has this room."""
        code = room.listing.code
        if not self.ready(room.node):
            return Redirect(
                None, gettext("Room {code} is changing servers. Ask again in a moment.", code=code)
            )
        address = self.peers[room.node or 0].address
        return Redirect(
            address,
            gettext(
                "Room {code} is on the server at {address}. Ask there.", code=code, address=address
            ),
        )

    def redirect_anywhere(self) -> Redirect:
        """Return the refusal that sends a client to any other node that is ready."""
        ready = [self.peers[node].address for node in self.peers if self.ready(node)]
        return Redirect(
            random.choice(ready) if ready else None,
            gettext("This server has handed its rooms over. Ask another of the hall's."),
        )
