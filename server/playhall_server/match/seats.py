"""Who sits where in a room."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NotRequired, Self

from typing_extensions import TypedDict

from playhall.errors import ErrorCode, Invalid, Refused
from playhall.i18n import gettext
from playhall.protocol.messages import SeatInfo
from playhall.text import clean_name, fold
from playhall.tournament.model import Entrant
from playhall_server.bots.registry import DEFAULT_LEVEL
from playhall_server.effects.outbox import Client
from playhall_server.effects.transaction import RoomChanges
from playhall_server.names import GREEK

WINNERS_KEPT = 64
"""The tally of wins keeps this many names, the latest to have won."""


@dataclass
class Seat:
    """A bot's seat has a `level`, and a person's has a `player`. One with both is a person's for
    whom a bot stands in, and one with neither is open."""

    name: str = ""
    level: str | None = None
    player: str | None = None
    connection: Client | None = None
    """The one connection that may act for the seat."""
    program: bool = False
    """Whether the player is a program that connected as a bot."""
    player_name: str = ""
    """The player's own name. `name` may be a label that they gave the seat."""

    @property
    def is_open(self) -> bool:
        return self.level is None and self.player is None


class SeatingRecord(TypedDict):
    """The seating as it is stored."""

    seats: list[tuple[str, str | None, str | None, bool]]
    """The `name`, `level`, `player` and `program` of each seat."""
    player_names: NotRequired[list[str]]
    wins: list[tuple[str | None, str, int]]
    """A player, a name that they sat under, and how many matches they won here under it."""


class Seating:
    """The seats of a room, and the tally of wins. A change to them marks the room as changed."""

    def __init__(self, count: int, changes: RoomChanges) -> None:
        self.changes = changes
        self._seats = [Seat() for _ in range(count)]
        self._unseated: list[Seat] = []
        """The people who lost their seat to a smaller game. They get the next seats added."""
        self._wins: Counter[tuple[str | None, str]] = Counter()

    @classmethod
    def reserved(cls, entrants: Sequence[Entrant], changes: RoomChanges) -> Self:
        """Return seats that are kept for a tournament's entrants."""
        seating = cls(0, changes)
        seating._seats = [Seat(each.name, each.level, each.player) for each in entrants]
        return seating

    def __len__(self) -> int:
        return len(self._seats)

    def __iter__(self) -> Iterator[Seat]:
        return iter(self._seats)

    def __getitem__(self, index: int) -> Seat:
        if not 0 <= index < len(self._seats):
            raise Invalid(
                ErrorCode.BAD_SEATS,
                gettext(
                    "This room has no seat {seat}: it has {seats}.", seat=index, seats=len(self)
                ),
            )
        return self._seats[index]

    def open_seats(self) -> list[int]:
        return [index for index, seat in enumerate(self) if seat.is_open]

    def players(self) -> list[str]:
        return list(dict.fromkeys(seat.player for seat in self if seat.player))

    def connections(self) -> set[Client]:
        return {seat.connection for seat in self if seat.connection}

    def held_by(self, client: Client) -> list[int]:
        return [index for index, seat in enumerate(self) if seat.connection is client]

    def require_held(self, client: Client, index: int) -> Seat:
        if (seat := self[index]).connection is not client:
            raise Refused(ErrorCode.NOT_YOUR_SEAT, gettext("That is not your seat."))
        return seat

    def seat_person(self, index: int, client: Client, name: str | None = None) -> None:
        """Seat a client. By default its first seat has its name, and further ones are numbered."""
        others = [seat for i, seat in enumerate(self) if i != index and not seat.is_open]
        taken = [fold(seat.name) for seat in others]
        if name is None:
            has_seat = any(seat.player == client.player for seat in others)
            numbered = (f"Player {n}" for n in range(index + 1, index + len(self) + 2))
            names = [*([] if has_seat else [client.name]), *numbered]
            name = next(each for each in names if fold(each) not in taken)
        elif fold(name := clean_name(name)) in taken:
            raise Refused(
                ErrorCode.NAME_TAKEN, gettext("Another seat is already called {name}.", name=name)
            )
        renamed = self[index]
        self.changes.mark()
        if renamed.connection is client and (client.player, renamed.name) in self._wins:
            self._wins[client.player, name] = self._wins.pop((client.player, renamed.name))
        self._seats[index] = Seat(
            name, None, client.player, client, client.person.bot, player_name=client.name
        )
        self._unseated = [seat for seat in self._unseated if seat.player != client.player]

    def seat_bot(self, index: int, level: str) -> None:
        taken = [fold(seat.name) for i, seat in enumerate(self) if i != index]
        names = (f"AI {word}" for word in (*GREEK, *range(len(GREEK) + 1, len(self) + 2)))
        self.changes.mark()
        self._seats[index] = Seat(next(n for n in names if fold(n) not in taken), level)

    def clear(self, index: int) -> None:
        self.changes.mark()
        self._seats[index] = Seat()

    def rotate(self, places: int) -> None:
        """Move everyone on by this many seats, so that seat 0 gets that number."""
        self.changes.mark()
        self._seats = self._seats[-places:] + self._seats[:-places]

    def claim(self, client: Client) -> list[Client]:
        """Give a player's seats to this connection. Return the connections that lost them."""
        self.changes.mark()
        displaced: list[Client] = []
        for seat in (*self._seats, *self._unseated):
            if seat.player == client.player:
                if seat.connection and seat.connection not in (client, *displaced):
                    displaced.append(seat.connection)
                seat.connection, seat.level, seat.program = client, None, client.person.bot
                seat.player_name = client.name
        return displaced

    def disconnect(self, client: Client) -> None:
        """Detach a connection from its seats, which still belong to its player."""
        self._unseated = [seat for seat in self._unseated if seat.connection is not client]
        for seat in self:
            if seat.connection is client:
                self.changes.mark()
                seat.connection = None

    def unattended(self, player: str) -> list[int]:
        """Return the player's seats that have neither a connection nor a stand-in."""
        return [
            index
            for index, seat in enumerate(self)
            if seat.player == player and seat.connection is None and seat.level is None
        ]

    def add_stand_in(self, index: int) -> None:
        """Let a bot play a person's seat."""
        self.changes.mark()
        self[index].level = DEFAULT_LEVEL

    def dismiss_stand_in(self, index: int) -> None:
        self.changes.mark()
        self[index].level = None

    def release(self, player: str) -> None:
        """Open those of a player's seats that have no connection."""
        for index, seat in enumerate(self):
            if seat.player == player and seat.connection is None:
                self.clear(index)

    def release_stand_ins(self) -> None:
        """Dismiss every stand-in, and open the seats of those players who are not connected."""
        for index, seat in enumerate(self):
            if seat.player and seat.level:
                self.dismiss_stand_in(index)
                self.release(seat.player)

    def resize(self, count: int) -> None:
        """Add or remove seats. Open seats are removed first, then bots, then the last people."""
        self.changes.mark()
        while len(self) > count:
            index = max(range(len(self)), key=lambda i: (self[i].is_open, not self[i].player, i))
            if (seat := self._seats.pop(index)).connection:
                self._unseated.insert(0, seat)
        while len(self) < count:
            self._seats.append(self._unseated.pop(0) if self._unseated else Seat())

    def count_people(self) -> int:
        """Count the people who are seated, or who lost their seat to a smaller game."""
        return sum(seat.player is not None for seat in self) + len(self._unseated)

    def credit_wins(self, ranks: Sequence[int]) -> None:
        """Count a win for each seat in first place, unless all of them drew."""
        self.changes.mark()
        for seat, rank in zip(self, ranks, strict=True):
            if rank == 1 < max(ranks):
                winner = seat.player, seat.name
                self._wins[winner] = self._wins.pop(winner, 0) + 1
        for oldest in list(self._wins)[:-WINNERS_KEPT]:
            del self._wins[oldest]

    def record(self) -> SeatingRecord:
        seats = [(seat.name, seat.level, seat.player, seat.program) for seat in self]
        wins = [(*who, count) for who, count in self._wins.items()]
        return {"seats": seats, "player_names": [seat.player_name for seat in self], "wins": wins}

    @classmethod
    def from_record(cls, record: SeatingRecord, changes: RoomChanges) -> Self:
        seating = cls(0, changes)
        seating._seats = [
            Seat(name, level, player, None, program)
            for name, level, player, program in record["seats"]
        ]
        for seat, name in zip(seating, record.get("player_names", ()), strict=False):
            seat.player_name = name
        seating._wins.update(
            {(player, name): count for player, name, count in record["wins"] if count}
        )
        return seating

    def describe(self) -> list[SeatInfo]:
        return [
            SeatInfo(
                kind="open" if seat.is_open else "person" if seat.player else "bot",
                name=seat.name,
                level=seat.level,
                player=seat.player,
                connection=seat.connection.number if seat.connection else None,
                wins=self._wins[seat.player, seat.name],
                program=seat.program,
            )
            for seat in self
        ]
