"""How often a player may chat, make offers, and guess a password or a room code."""

import logging
import math
from collections import OrderedDict
from collections.abc import Hashable

from playhall.errors import ErrorCode, Refused, followed_by
from playhall.i18n import gettext
from playhall.protocol.limits import (
    CHAT_SECONDS,
    GUESS_SECONDS,
    GUESSES_PER_ADDRESS,
    GUESSES_PER_PLAYER,
    OFFER_SECONDS,
    OFFERS,
    PLAYERS_PER_ADDRESS,
)
from playhall_server.config.settings import Settings
from playhall_server.effects.outbox import Client

log = logging.getLogger(__name__)

RECORD_CHANGES = 10
"""Each of these requests takes a turn at the store, even if it is then refused."""
NEW_PLAYERS_NOTED = 60
"""The store is told of this many new players of one address an hour, and of any who plays."""
_PLAYERS_GUESSES = gettext(
    "Wrong passwords and room codes are limited to {most} a minute for a player."
)
_ADDRESSES_GUESSES = gettext(
    "Wrong passwords and room codes are limited to {most} a minute for an address."
)


class RateLimit:
    """Allows each key `most` events in any `seconds`, and forgets a key after that time."""

    def __init__(self, most: int, seconds: float) -> None:
        self.most, self.seconds = most, seconds
        self._times: OrderedDict[Hashable, list[float]] = OrderedDict()
        """The times of each key's latest events. The key that has been quiet longest is first."""

    def wait(self, who: Hashable, now: float) -> float:
        """Return the seconds until one more event is allowed, or 0."""
        times = self._times.get(who, [])
        return max(times[0] + self.seconds - now, 0) if len(times) == self.most else 0

    def count(self, who: Hashable, now: float) -> None:
        self._times[who] = [*self._times.pop(who, []), now][-self.most :]
        while next(iter(self._times.values()))[-1] + self.seconds < now:
            self._times.popitem(last=False)


class ClientLimit:
    """A limit for each player, and a larger one for each address, which new tokens cannot dodge."""

    def __init__(
        self, most: int, seconds: float, code: ErrorCode, own_rule: str, shared_rule: str
    ) -> None:
        """Take the rules for a player and for an address, each with `{most}` and `{seconds}`."""
        self._own, self._shared = (
            RateLimit(most, seconds),
            RateLimit(most * PLAYERS_PER_ADDRESS, seconds),
        )
        self._code, self._own_rule, self._shared_rule = code, own_rule, shared_rule

    def check(self, client: Client, now: float) -> None:
        for limit, who, rule in (
            (self._own, client.player, self._own_rule),
            (self._shared, client.ip, self._shared_rule),
        ):
            if wait := limit.wait(who, now):
                broken = rule.format(most=limit.most, seconds=round(limit.seconds))
                again = gettext("Send that again in {seconds} s.", seconds=math.ceil(wait))
                raise Refused(self._code, followed_by(broken, again))

    def count(self, client: Client, now: float) -> None:
        self._own.count(client.player, now)
        if client.ip:
            self._shared.count(client.ip, now)


class RateLimits:
    """The hall's limits. Each `check` method raises `Refused` once its limit is reached."""

    def __init__(self, settings: Settings) -> None:
        self.chat = ClientLimit(
            settings.chat_lines,
            CHAT_SECONDS,
            ErrorCode.TOO_MUCH_CHAT,
            gettext("Chat is limited to {most} lines in {seconds} s."),
            gettext("Chat is limited to {most} lines in {seconds} s for an address."),
        )
        self.offers = ClientLimit(
            OFFERS,
            OFFER_SECONDS,
            ErrorCode.TOO_MANY_OFFERS,
            gettext("Challenges and offers are limited to {most} in {seconds} s."),
            gettext("Challenges and offers are limited to {most} in {seconds} s for an address."),
        )
        self.record_changes = ClientLimit(
            RECORD_CHANGES,
            60,
            ErrorCode.TOO_MANY_CHANGES,
            gettext("Codes, reports and deletions are limited to {most} in {seconds} s."),
            gettext(
                "Codes, reports and deletions are limited to {most} in {seconds} s for an address."
            ),
        )
        self.new_players = RateLimit(NEW_PLAYERS_NOTED, 3600)
        self._address_guesses = RateLimit(GUESSES_PER_ADDRESS, GUESS_SECONDS)
        self._room_guesses = RateLimit(GUESSES_PER_PLAYER, GUESS_SECONDS)
        self._hall_guesses = RateLimit(GUESSES_PER_PLAYER, GUESS_SECONDS)

    def check_room_guesses(self, client: Client, now: float) -> None:
        self._check_guesses(self._room_guesses, client.player, _guessing_group(client), now)

    def count_room_guess(self, client: Client, now: float) -> None:
        self._count_guess(self._room_guesses, client.player, _guessing_group(client), now)

    def check_hall_guesses(self, player: str, ip: str | None, now: float) -> None:
        self._check_guesses(self._hall_guesses, player, ip, now)

    def count_hall_guess(self, player: str, ip: str | None, now: float) -> None:
        self._count_guess(self._hall_guesses, player, ip, now)

    def _check_guesses(self, own: RateLimit, player: str, ip: str | None, now: float) -> None:
        for limit, who, rule in (
            (own, player, _PLAYERS_GUESSES),
            (self._address_guesses, ip, _ADDRESSES_GUESSES),
        ):
            if wait := limit.wait(who, now):
                again = gettext("Try again in {seconds} s.", seconds=math.ceil(wait))
                raise Refused(
                    ErrorCode.TOO_MANY_GUESSES, followed_by(rule.format(most=limit.most), again)
                )

    def _count_guess(self, own: RateLimit, player: str, ip: str | None, now: float) -> None:
        own.count(player, now)
        if ip:
            self._address_guesses.count(ip, now)
            if self._address_guesses.wait(ip, now):
                log.warning("Too many wrong passwords or room codes from %s", ip)


def _guessing_group(client: Client) -> str | None:
    """An address's known players share a limit of their own, which strangers cannot use up."""
    return client.ip and (f"known players at {client.ip}" if client.has_played else client.ip)
