"""Who has won, whether that is one seat or several partners, and who is placed last."""

from collections.abc import Sequence

from playhall.i18n import gettext
from playhall.protocol.messages import RoomInfo
from playhall_client.i18n.formats import listed
from playhall_client.look import Cast


def named(cast: Cast, seats: Sequence[int]) -> str:
    """Return the seats as the subject of a sentence, such as "You and Cy"."""
    names = [cast.name(seat) for seat in sorted(seats, key=lambda seat: seat != cast.you)]
    return listed(names) if len(names) > 1 else names[0]


def who_wins(cast: Cast, winners: Sequence[int]) -> str:
    if len(winners) > 1:
        return gettext("{names} win", names=named(cast, winners))
    if not winners:
        return gettext("A draw")
    if winners[0] == cast.you:
        return gettext("You win")
    return gettext("{name} wins", name=cast.names[winners[0]])


def leavers_placed_last(info: RoomInfo) -> list[int]:
    """Return the seats that a bot finished for a person, in a match that counts for them."""
    counted = info.counted if len(info.counted) > 1 else ()
    return [seat for seat in info.stood_in if info.fixture or seat in counted]
