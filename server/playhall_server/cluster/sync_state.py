"""Collects a hall's changes for the other nodes, and applies their changes to the hall."""

from dataclasses import replace
from typing import NamedTuple

from msgpack import unpackb

from playhall.protocol.framing import pack
from playhall.protocol.messages import Nodes
from playhall_server.cluster.sync_queries import LocalChanges, RemoteChanges, RoomEntry
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.hall.hall import Hall
from playhall_server.room import describe
from playhall_server.room.storage import Summary


class Attendance(NamedTuple):
    """Who is in a loaded room, which its summary does not say. The defaults need no publishing."""

    occupied: bool = True
    spectators: int = 0
    away: tuple[str, ...] = ()


class StateSync:
    """The hall's side of a sync. Its methods may only be called while no write is under way."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._cluster = hall, hall.cluster
        self._published: set[str] = set()
        """The rooms whose attendance has been published."""

    def collect(self, *, full: bool, prompt: bool) -> LocalChanges:
        hall, cluster, unwritten = self._hall, self._cluster, self._hall.writes.open
        names = list(hall.players.here if full else cluster.changed_names)
        said, cluster.unsent_chat, cluster.changed_names = cluster.unsent_chat, [], set()
        return LocalChanges(
            loaded=set(hall.rooms),
            unwritten={*unwritten.rooms, *unwritten.played_in},
            attendance=self._attendance(full),
            people={name: hall.players.here.get(name) for name in names},
            said=said,
            full=full,
            prompt=prompt,
        )

    def apply(self, remote: RemoteChanges, now: float, *, full: bool) -> None:
        hall, cluster = self._hall, self._cluster
        if full:
            known = [*cluster.rooms, *(summary.listing.code for summary in hall.unloaded_rooms)]
            remote.rooms = dict.fromkeys(known) | remote.rooms
            cluster.players.clear()
        with hall.transaction():
            for code, entry in remote.rooms.items():
                self._apply_room(code, entry, now)
            for name, person in remote.people.items():
                cluster.players.pop(name, None)
                cluster.players.update({name: person} if person else {})
                hall.lobby.changed(now)
            if remote.peers is not None:
                before, cluster.peers = cluster.addresses, remote.peers
                if cluster.addresses != before:
                    hall.outbox.broadcast(hall.clients, Nodes(nodes=cluster.addresses))
        if remote.bans is not None:
            hall.set_bans(remote.bans, now)
        if remote.lobby:
            hall.lobby.chat.merge_stored(remote.lobby)

    def _apply_room(self, code: str, entry: RoomEntry | None, now: float) -> None:
        """Note that the store has a room as unloaded, as loaded on another node, or not at all."""
        hall, room = self._hall, entry and self._read(entry)
        if code in hall.rooms or code in hall.writes.open.rooms:
            return  # This node knows better.
        hall.registry.remove(code)
        if isinstance(room, Summary):
            hall.lifecycle.add_unloaded(code, room, now, entry.rest_since if entry else None)
        elif room:
            hall.registry.add_remote(code, room)
        hall.lobby.changed(now)

    def _attendance(self, full: bool) -> dict[str, bytes]:
        hall, cluster, changes = self._hall, self._cluster, {}
        codes = cluster.changed_rooms | (hall.rooms.keys() if full else set())
        # A room in the open batch may have no row yet, so it is left for the next sync.
        cluster.changed_rooms = codes & hall.writes.open.rooms.keys()
        for code in codes - cluster.changed_rooms:
            if room := hall.rooms.get(code):
                listing = describe.listing(room)
                current = Attendance(bool(room.members), listing.spectators, tuple(listing.away))
                if full or code in self._published or current != Attendance():
                    self._published.add(code)
                    changes[code] = pack(current)
            else:
                self._published.discard(code)
        return changes

    def _read(self, entry: RoomEntry) -> Summary | RoomOverview | None:
        try:
            summary = Summary.read(entry.summary)
        except (ValueError, TypeError):  # It is damaged. The next node to start quarantines it.
            return None
        for player in summary.listing.players:
            self._hall.access.remember(player)
        if entry.node is None or entry.node == self._cluster.node:
            return summary
        found = Attendance(*unpackb(entry.attendance)[:3]) if entry.attendance else Attendance()
        listing = replace(summary.listing, spectators=found.spectators, away=list(found.away))
        return summary.overview(entry.node)._replace(listing=listing, occupied=found.occupied)
