"""Which seats a match counts for, as far as the client can tell from what it is sent."""

from collections.abc import Sequence

from playhall.protocol.messages import SeatInfo, Snapshot, Update


class Participation:
    """The seats whose own player has made a move, in one match.

    After a rejoin it cannot know of a stand-in that came and went before a seat's first move. It
    then says that the seat counts, so that a player is never told that a loss is free.
    """

    def __init__(self) -> None:
        self._moved: set[int] = set()
        self._absent: set[int] = set()
        """The seats that got a stand-in before their first move, and so can never count."""

    def note(self, seats: Sequence[SeatInfo], update: Update) -> None:
        """Take account of a step, or of the seats having changed since it."""
        self._moved |= {number for number, seat in enumerate(seats) if seat.kind == "bot"}
        if isinstance(update, Snapshot):
            # A resignation uses a serial too, and is not a move.
            self._moved |= {
                seat
                for seat, serial in enumerate(update.serials)
                if serial > bool(update.result or seat in update.out)
            }
        stood_in = {number for number, seat in enumerate(seats) if seat.player and seat.level}
        self._absent |= stood_in - self._moved
        if update.seat is not None and not (
            isinstance(update, Snapshot) or update.result or update.seat in update.out
        ):
            self._moved.add(update.seat)

    @property
    def counted(self) -> set[int]:
        """The seats that count so far. The server's bots always do."""
        return self._moved - self._absent

    def excluded(self, seat: int) -> bool:
        """Return whether the match cannot count for this seat, whatever it does from now on."""
        return seat in self._absent
