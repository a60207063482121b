"""How often a player may chat, and how often anyone may guess a password or a room code."""

import logging
import math
from collections import OrderedDict
from collections.abc import Hashable

from playhall.errors import ErrorCode, Refused
from playhall.protocol.limits import (
    CHAT_SECONDS,
    GUESS_SECONDS,
    GUESSES_PER_ADDRESS,
    GUESSES_PER_PLAYER,
)
from playhall_server.config.settings import Settings
from playhall_server.effects.outbox import Client

log = logging.getLogger(__name__)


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


class RateLimits:
    """The hall's limits. Each `check_` method raises `Refused` once its limit is reached."""

    def __init__(self, settings: Settings) -> None:
        self._chat = RateLimit(settings.chat_lines, CHAT_SECONDS)
        self._address_guesses = RateLimit(GUESSES_PER_ADDRESS, GUESS_SECONDS)
        self._room_guesses = RateLimit(GUESSES_PER_PLAYER, GUESS_SECONDS)
        self._hall_guesses = RateLimit(GUESSES_PER_PLAYER, GUESS_SECONDS)

    def check_chat(self, client: Client, now: float) -> None:
        if wait := self._chat.wait(client.player, now):
            raise Refused(
                ErrorCode.TOO_MUCH_CHAT,
                f"Chat is limited to {self._chat.most} lines in {CHAT_SECONDS:.0f} s. "
                f"Send that again in {math.ceil(wait)} s.",
            )

    def count_chat(self, client: Client, now: float) -> None:
        self._chat.count(client.player, now)

    def check_room_guesses(self, client: Client, now: float) -> None:
        self._check_guesses(self._room_guesses, client.player, client.ip, now)

    def count_room_guess(self, client: Client, now: float) -> None:
        self._count_guess(self._room_guesses, client.player, client.ip, now)

    def check_hall_guesses(self, player: str, ip: str | None, now: float) -> None:
        self._check_guesses(self._hall_guesses, player, ip, now)

    def count_hall_guess(self, player: str, ip: str | None, now: float) -> None:
        self._count_guess(self._hall_guesses, player, ip, now)

    def _check_guesses(self, own: RateLimit, player: str, ip: str | None, now: float) -> None:
        for limit, who, kind in (
            (own, player, "a player"),
            (self._address_guesses, ip, "an address"),
        ):
            if wait := limit.wait(who, now):
                raise Refused(
                    ErrorCode.TOO_MANY_GUESSES,
                    f"Wrong passwords and room codes are limited to {limit.most} a minute for "
                    f"{kind}. Try again in {math.ceil(wait)} s.",
                )

    def _count_guess(self, own: RateLimit, player: str, ip: str | None, now: float) -> None:
        own.count(player, now)
        if ip:
            self._address_guesses.count(ip, now)
            if self._address_guesses.wait(ip, now):
                log.warning("Too many wrong passwords or room codes from %s", ip)
