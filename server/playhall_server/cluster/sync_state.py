"""Between a hall and the noticeboard: what to post of the one, and what the other's news means."""

from dataclasses import replace
from typing import NamedTuple

from playhall.protocol.framing import pack
from playhall.protocol.messages import Nodes
from playhall_server.cluster.sync_queries import Entry, LocalChanges, RemoteChanges
from playhall_server.effects.cluster_state import RemoteRoom
from playhall_server.effects.write_buffer import unpack
from playhall_server.hall.hall import Hall
from playhall_server.room import describe
from playhall_server.room.storage import Summary


class Attendance(NamedTuple):
    """What a room's stored summary does not say. The defaults stand until something is posted."""

    occupied: bool = True
    spectators: int = 0
    away: tuple[str, ...] = ()


class StateSync:
    """Call its methods only while no write is under way."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._cluster_state = hall, hall.cluster_state
        self._posted: set[str] = set()

    def posting(self, *, whole: bool, prompt: bool) -> LocalChanges:
        hall, cluster_state, unwritten = self._hall, self._cluster_state, self._hall.writes.open
        names = list(hall.people.here if whole else cluster_state.changed_names)
        said, cluster_state.unsaid, cluster_state.changed_names = cluster_state.unsaid, [], set()
        return LocalChanges(
            running=set(hall.rooms),
            unwritten={*unwritten.rooms, *(row.room for row in unwritten.matches.values())},
            attendance=self._attendance(whole),
            people={name: hall.people.here.get(name) for name in names},
            said=said,
            whole=whole,
            prompt=prompt,
        )

    def hear(self, news: RemoteChanges, now: float, *, whole: bool) -> None:
        hall, cluster_state = self._hall, self._cluster_state
        if whole:
            known = [*cluster_state.rooms, *(summary.listing.code for summary in hall.resting)]
            news.rooms = dict.fromkeys(known) | news.rooms
            cluster_state.people.clear()
        for code, entry in news.rooms.items():
            hall.registry.hear_of(code, entry and self._read(entry), now)
        for name, person in news.people.items():
            cluster_state.people.pop(name, None)
            cluster_state.people.update({name: person} if person else {})
            hall.registry.on_change(now)
        if news.peers is not None:
            before, cluster_state.peers = cluster_state.addresses, news.peers
            if cluster_state.addresses != before:
                hall.outbox.broadcast(hall.clients, Nodes(nodes=cluster_state.addresses))
        if news.bans is not None:
            hall.set_bans(news.bans, now)
        if news.lobby:
            hall.hear_lobby(news.lobby)

    def _attendance(self, whole: bool) -> dict[str, bytes]:
        hall, cluster_state, changes = self._hall, self._cluster_state, {}
        codes = cluster_state.changed_rooms | (hall.rooms.keys() if whole else set())
        cluster_state.changed_rooms = (
            codes & hall.writes.open.rooms.keys()
        )  # It may have no row yet.
        for code in codes - cluster_state.changed_rooms:
            if room := hall.rooms.get(code):
                listing = describe.listing(room)
                now = Attendance(bool(room.members), listing.spectators, tuple(listing.away))
                if whole or code in self._posted or now != Attendance():
                    self._posted.add(code)
                    changes[code] = pack(now)
            else:
                self._posted.discard(code)
        return changes

    def _read(self, entry: Entry) -> Summary | RemoteRoom | None:
        try:
            summary = Summary.read(entry.summary)
        except (ValueError, TypeError):  # The next node to start sets it aside.
            return None
        for player in summary.listing.players:
            self._hall.access.recognise(player)
        if entry.node is None or entry.node == self._cluster_state.node:
            return summary
        found = Attendance(*unpack(entry.attendance)[:3]) if entry.attendance else Attendance()
        listing = replace(summary.listing, spectators=found.spectators, away=list(found.away))
        return RemoteRoom(entry.node, listing, summary.owner, found.occupied)
