"""How the lobby's rooms are ordered, filtered and counted. Server and client must agree on this."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, Self

from playhall.protocol.messages import Listing
from playhall.protocol.requests import Browse


def room_order(listing: Listing) -> tuple[bool, bool, str]:
    """Return a sort key that puts rooms with open seats first, and exhibitions last."""
    return not listing.open_seats, listing.exhibition, listing.code


def waiting_players(listings: Iterable[Listing]) -> Counter[str]:
    """Count the players who are waiting in quick play, by game."""
    waiting = (room for room in listings if room.quick and room.phase == "waiting")
    return Counter(room.game for room in waiting for _ in room.players)


class Searchable(NamedTuple):
    """A listing, with the text in which a search looks. These sort in the lobby's order."""

    order: tuple[bool, bool, str]
    text: str
    listing: Listing

    @classmethod
    def of(cls, listing: Listing) -> Self:
        text = "\n".join([listing.code, *listing.names]).casefold()
        return cls(room_order(listing), text, listing)


class RoomQuery(NamedTuple):
    """The part of a `Browse` request that says which rooms it wants."""

    game: str | None
    open_seats: bool
    search: str
    offset: int
    limit: int | None

    @classmethod
    def of(cls, request: Browse) -> Self:
        search = request.search.strip().casefold()
        return cls(request.game, request.open_seats, search, request.offset, request.limit)

    def matching(self, rooms: Iterable[Searchable]) -> list[Listing]:
        game, open_seats, search = self.game, self.open_seats, self.search
        return [
            listing
            for _, text, listing in rooms
            if search in text
            and (game is None or listing.game == game)
            and (listing.open_seats or not open_seats)
        ]

    def page(self, matching: list[Listing]) -> list[Listing]:
        return matching[self.offset :][: self.limit]
