"""Between a hall and the noticeboard: what to post of the one, and what the other's news means."""

from dataclasses import replace
from typing import NamedTuple

from playhall.protocol.framing import pack
from playhall.protocol.messages import Nodes
from playhall_server.cluster.board import Entry, News, Posting
from playhall_server.core.hall import Hall
from playhall_server.core.records import Summary
from playhall_server.outboxes.elsewhere import Sighting
from playhall_server.outboxes.journal import unpack
from playhall_server.rooms import portrait


class Attendance(NamedTuple):
    """What a room's stored summary does not say. The defaults stand until something is posted."""

    occupied: bool = True
    spectators: int = 0
    away: tuple[str, ...] = ()


class Liaison:
    """Call its methods only while no write is under way."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._elsewhere = hall, hall.elsewhere
        self._posted: set[str] = set()

    def posting(self, *, whole: bool, prompt: bool) -> Posting:
        hall, elsewhere, unwritten = self._hall, self._elsewhere, self._hall.journal.open
        names = list(hall.people.here if whole else elsewhere.changed_names)
        said, elsewhere.unsaid, elsewhere.changed_names = elsewhere.unsaid, [], set()
        return Posting(
            running=set(hall.rooms),
            unwritten={*unwritten.rooms, *(row.room for row in unwritten.matches.values())},
            attendance=self._attendance(whole),
            people={name: hall.people.here.get(name) for name in names},
            said=said,
            whole=whole,
            prompt=prompt,
        )

    def hear(self, news: News, now: float, *, whole: bool) -> None:
        hall, elsewhere = self._hall, self._elsewhere
        if whole:
            known = [*elsewhere.rooms, *(summary.listing.code for summary in hall.resting)]
            news.rooms = dict.fromkeys(known) | news.rooms
            elsewhere.people.clear()
        for code, entry in news.rooms.items():
            hall.directory.hear_of(code, entry and self._read(entry), now)
        for name, person in news.people.items():
            elsewhere.people.pop(name, None)
            elsewhere.people.update({name: person} if person else {})
            hall.directory.on_change(now)
        if news.siblings is not None:
            before, elsewhere.siblings = elsewhere.addresses, news.siblings
            if elsewhere.addresses != before:
                hall.post.broadcast(hall.peers, Nodes(nodes=elsewhere.addresses))
        if news.bans is not None:
            hall.set_bans(news.bans, now)
        if news.lobby:
            hall.hear_lobby(news.lobby)

    def _attendance(self, whole: bool) -> dict[str, bytes]:
        hall, elsewhere, changes = self._hall, self._elsewhere, {}
        codes = elsewhere.changed_rooms | (hall.rooms.keys() if whole else set())
        elsewhere.changed_rooms = codes & hall.journal.open.rooms.keys()  # It may have no row yet.
        for code in codes - elsewhere.changed_rooms:
            if room := hall.rooms.get(code):
                listing = portrait.listing(room)
                now = Attendance(bool(room.members), listing.spectators, tuple(listing.away))
                if whole or code in self._posted or now != Attendance():
                    self._posted.add(code)
                    changes[code] = pack(now)
            else:
                self._posted.discard(code)
        return changes

    def _read(self, entry: Entry) -> Summary | Sighting | None:
        try:
            summary = Summary.read(entry.summary)
        except (ValueError, TypeError):  # The next node to start sets it aside.
            return None
        for player in summary.listing.players:
            self._hall.guard.recognise(player)
        if entry.node is None or entry.node == self._elsewhere.node:
            return summary
        found = Attendance(*unpack(entry.attendance)[:3]) if entry.attendance else Attendance()
        listing = replace(summary.listing, spectators=found.spectators, away=list(found.away))
        return Sighting(entry.node, listing, summary.owner, found.occupied)
