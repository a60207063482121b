"""Who is let into the hall, and how often anyone may guess or speak."""

import logging
import math
import time
from collections.abc import Iterable

from playhall.errors import ErrorCode, Refused
from playhall.protocol.limits import (
    CHAT_SECONDS,
    GUESS_SECONDS,
    GUESSES_PER_ADDRESS,
    GUESSES_PER_PLAYER,
)
from playhall_server import passwords
from playhall_server.config.settings import Settings
from playhall_server.effects.outbox import Client
from playhall_server.hall.rate_limits import RateLimit
from playhall_server.store import Ban

log = logging.getLogger(__name__)

KNOWN_PLAYERS_KEPT = 5000


class AccessControl:
    def __init__(self, settings: Settings) -> None:
        self.bans: dict[str, Ban] = {}
        """By their subject."""
        self._password = settings.password
        self._chat = RateLimit(settings.chat_lines, CHAT_SECONDS)
        self._address_guesses = RateLimit(GUESSES_PER_ADDRESS, GUESS_SECONDS)
        self._room_guesses = RateLimit(GUESSES_PER_PLAYER, GUESS_SECONDS)
        self._hall_guesses = RateLimit(GUESSES_PER_PLAYER, GUESS_SECONDS)
        self._known_players: dict[str, tuple[str, ...]] = {}
        """Who has been in before, the latest last, and in which rooms when they were last seen.
        Others' guesses do not keep them out."""

    def admit(self, player: str, origin: str | None, password: str | None, now: float) -> None:
        """Raise `Refused` unless this player may come into the hall."""
        self.check_bans(player, origin)
        if not self._password:
            return
        if not password:
            raise Refused(
                ErrorCode.PASSWORD_NEEDED, "This hall has a password. Ask its host for it."
            )
        suspect = None if player in self._known_players else origin
        self._check_guesses(self._hall_guesses, player, suspect, now)
        if not passwords.same(password, self._password.get_secret_value()):
            self._count_guess(self._hall_guesses, player, origin, now)
            raise Refused(ErrorCode.WRONG_PASSWORD, "That is not the hall's password.")
        self.recognise(player)

    def dropped_from(self, player: str, room: str) -> bool:
        return room in self._known_players.get(player, ())

    def recognise(self, player: str, rooms: Iterable[str] = ()) -> None:
        before = self._known_players.pop(player, ())
        self._known_players[player] = tuple(rooms) or before
        if len(self._known_players) > KNOWN_PLAYERS_KEPT:
            del self._known_players[next(iter(self._known_players))]

    def check_bans(self, player: str, origin: str | None) -> None:
        for ban in (self.bans.get(player), self.bans.get(origin or "")):
            if ban and ban.holds(time.time()):
                hours = ban.until and math.ceil((ban.until - time.time()) / 3600)
                span = f" for another {hours} h" if hours else ""
                text = f"You are banned from this hall{span}. {ban.reason}"
                raise Refused(ErrorCode.BANNED, text.strip())

    def check_room_guesses(self, client: Client, now: float) -> None:
        self._check_guesses(self._room_guesses, client.player, client.origin, now)

    def count_room_guess(self, client: Client, now: float) -> None:
        self._count_guess(self._room_guesses, client.player, client.origin, now)

    def check_chat(self, client: Client, now: float) -> None:
        if wait := self._chat.wait(client.player, now):
            raise Refused(
                ErrorCode.TOO_MUCH_CHAT,
                f"Chat is limited to {self._chat.most} lines in {CHAT_SECONDS:.0f} s. "
                f"Send that again in {math.ceil(wait)} s.",
            )

    def count_chat(self, client: Client, now: float) -> None:
        self._chat.count(client.player, now)

    def _check_guesses(self, own: RateLimit, player: str, origin: str | None, now: float) -> None:
        for quota, who, kind in (
            (own, player, "a player"),
            (self._address_guesses, origin, "an address"),
        ):
            if wait := quota.wait(who, now):
                raise Refused(
                    ErrorCode.TOO_MANY_GUESSES,
                    f"Wrong passwords and room codes are limited to {quota.most} a minute for "
                    f"{kind}. Try again in {math.ceil(wait)} s.",
                )

    def _count_guess(self, own: RateLimit, player: str, origin: str | None, now: float) -> None:
        own.count(player, now)
        if origin:
            self._address_guesses.count(origin, now)
            if self._address_guesses.wait(origin, now):
                log.warning("Too many wrong passwords or room codes from %s", origin)
