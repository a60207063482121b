"""The records of players' visits that wait to be stored. No message waits for them."""

from playhall_server.effects.outbox import Client
from playhall_server.effects.wall_clock import WallClock
from playhall_server.names import can_be_owned
from playhall_server.store.players import Visit


class Visits:
    """The latest visit of each player since the last save, and the latest match that they began."""

    def __init__(self, clock: WallClock) -> None:
        self.pending: dict[tuple[str, bool], Visit] = {}
        self._clock = clock

    def note(self, client: Client, now: float) -> None:
        self._add(Visit(client.player, client.name, client.ip, self._clock.at(now)))

    def note_match(self, client: Client, now: float) -> None:
        """Note that a client has begun a match, which makes its name its own."""
        if not client.has_claimed:
            client.has_claimed = client.has_played = True
            time, claims = self._clock.at(now), can_be_owned(client.name)
            self._add(Visit(client.player, client.name, client.ip, time, True, claims))

    def take(self) -> list[Visit]:
        visits, self.pending = self.pending, {}
        return sorted(visits.values(), key=lambda visit: visit.time)

    def put_back(self, visits: list[Visit]) -> None:
        self.pending = {(visit.player, visit.played): visit for visit in visits} | self.pending

    def _add(self, visit: Visit) -> None:
        self.pending[visit.player, visit.played] = visit
