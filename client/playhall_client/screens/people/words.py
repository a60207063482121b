"""The words for clocks, records and ratings, which the lobby and the profiles share."""

import math

from playhall.catalog import games
from playhall.protocol.ladder import PROVISIONAL_MATCHES
from playhall.protocol.messages import Listing
from playhall.protocol.people import Tally
from playhall.text import printable

_UNITS = (("day", 86400), ("h", 3600), ("min", 60), ("s", 1))


def duration(seconds: float) -> str:
    """Return a length of time in its two largest units, such as "2 h 5 min"."""
    parts: list[str] = []
    left = math.ceil(seconds)
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        if count or parts:
            parts.append(f"{count} {unit}" if count else "")
    return " ".join(filter(None, parts[:2])) or "0 s"


def time_left(seconds: float) -> str:
    """Return what is left of a slow clock, to the minute."""
    return f"{duration(seconds // 60 * 60)} left" if seconds >= 60 else "under 1 min left"


def terms(*, clock: float, rated: bool) -> str:
    per_turn = f"{duration(clock)} a turn" if clock else "No clock"
    return f"{'Rated' if rated else 'Unrated'} · {per_turn}"


def room_terms(listing: Listing) -> str:
    """Return what a player should know of a room before they sit."""
    game = games().get(listing.game)
    fields = game.options_type.model_fields if game else {}
    parts = [terms(clock=listing.clock, rated=listing.rated)]
    parts += ["Seeded: its maker can know the dice"] * listing.seeded
    for key, value in listing.options.items():
        title = (key in fields and fields[key].title) or key.replace("_", " ").capitalize()
        shown = ("on" if value else "off") if isinstance(value, bool) else value
        parts.append(printable(f"{title}: {shown}"))
    return " · ".join(parts)


def record(tally: Tally) -> str:
    drawn = f", {tally.drawn} drawn" if tally.drawn else ""
    return f"{tally.won} won{drawn}, {tally.lost} lost"


def signed(gain: int) -> str:
    return f"{gain:+}".replace("-", "−")


def matches_to_settle(played: int) -> str:
    """Return how many more matches a provisional rating needs, such as "3 more matches"."""
    left = PROVISIONAL_MATCHES - played
    return f"{left} more matches" if left > 1 else "1 more match"
