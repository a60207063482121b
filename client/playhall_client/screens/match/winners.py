"""The words for who has won, whether that is one seat or several partners."""

from collections.abc import Sequence

from playhall_client.look import Cast


def named(cast: Cast, seats: Sequence[int]) -> str:
    """Return the seats as the subject of a sentence, such as "You and Cy"."""
    *others, last = (cast.name(seat) for seat in sorted(seats, key=lambda seat: seat != cast.you))
    return f"{', '.join(others)} and {last}" if others else last


def who_wins(cast: Cast, winners: Sequence[int]) -> str:
    if len(winners) > 1:
        return f"{named(cast, winners)} win"
    return cast.does(winners[0], "wins") if winners else "A draw"
