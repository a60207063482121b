"""The words that several screens share: times, terms, names of games and sides, and records."""

import math
from functools import lru_cache

from playhall.catalog import games
from playhall.i18n import gettext, ngettext
from playhall.protocol.ladder import PROVISIONAL_MATCHES
from playhall.protocol.messages import Listing
from playhall.protocol.people import Tally
from playhall.text import printable
from playhall_client.i18n.bots import bot_name
from playhall_client.i18n.formats import joined, number
from playhall_client.look import looks

_ON, _OFF = gettext("{option}: on"), gettext("{option}: off")


def duration(seconds: float) -> str:
    """Return a length of time in its two largest units, such as "2 h 5 min"."""
    minutes, seconds = divmod(math.ceil(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    if days:
        return joined(" ", [ngettext("{count} day", "{count} days", days), _hours(hours)])
    if hours:
        return joined(" ", [_hours(hours), _minutes(minutes)])
    rest = gettext("{seconds} s", seconds=seconds) if seconds or not minutes else ""
    return joined(" ", [_minutes(minutes), rest])


def _hours(hours: int) -> str:
    return gettext("{hours} h", hours=hours) if hours else ""


def _minutes(minutes: int) -> str:
    return gettext("{minutes} min", minutes=minutes) if minutes else ""


def countdown(seconds: float) -> str:
    """Return minutes and seconds, such as "1:05". It rounds up, so "0:00" means that time is up."""
    return elapsed(math.ceil(seconds))


def elapsed(seconds: float) -> str:
    """Return minutes and whole seconds, such as "1:05"."""
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def time_left(seconds: float) -> str:
    """Return what is left of a slow clock, to the minute."""
    if seconds < 60:
        return gettext("under 1 min left")
    return gettext("{time} left", time=duration(seconds // 60 * 60))


def terms(*, clock: float, rated: bool) -> str:
    per_turn = gettext("{time} a turn", time=duration(clock)) if clock else gettext("No clock")
    return joined(" · ", [gettext("Rated") if rated else gettext("Unrated"), per_turn])


def room_terms(listing: Listing) -> str:
    """Return what a player should know of a room before they sit."""
    game = games().get(listing.game)
    fields = game.options_type.model_fields if game else {}
    parts = [terms(clock=listing.clock, rated=listing.rated)]
    parts += [gettext("Seeded: its maker can know the dice")] * listing.seeded
    for key, value in listing.options.items():
        title = (key in fields and fields[key].title) or key.replace("_", " ").capitalize()
        option = gettext(printable(title))
        if isinstance(value, bool):
            parts.append((_ON if value else _OFF).format(option=option))
        else:
            parts.append(joined(": ", [option, _value_name(listing.game, printable(str(value)))]))
    return joined(" · ", parts)


def _value_name(game: str, value: str) -> str:
    """Return an option's value, which is a word such as `night` or else the name of a side."""
    return gettext(value.capitalize()) if value.islower() else side_name(game, value)


def game_title(key: str) -> str:
    return games()[key].title if key in games() else key


@lru_cache(1024)
def side_name(game: str, name: str) -> str:
    """Return the name of a side, such as a nation, as the game marks it for translation."""
    return look.side_name(name) if (look := looks().get(game)) else name


def seat_name(game: str, player: str | None, name: str) -> str:
    """Return the name in a seat. A side's is marked, as is a bot's that is only its level."""
    if not player:
        return side_name(game, name)
    return bot_name(player) if name == f"{player.title()} bot" else name


def record(tally: Tally) -> str:
    won, drawn, lost = tally.won, tally.drawn, tally.lost
    if drawn:
        return gettext("{won} won, {drawn} drawn, {lost} lost", won=won, drawn=drawn, lost=lost)
    return gettext("{won} won, {lost} lost", won=won, lost=lost)


def page_range(first: int, last: int, total: int) -> str:
    """Return which rows of a list a page has, such as "1–6 of 12"."""
    return gettext(
        "{first}–{last} of {total}", first=number(first), last=number(last), total=number(total)
    )


def signed(gain: int) -> str:
    return f"{gain:+}".replace("-", "−")


def matches_to_settle(played: int) -> int:
    """Return how many more matches a provisional rating needs."""
    return max(PROVISIONAL_MATCHES - played, 1)
