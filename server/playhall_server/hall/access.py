"""Who is let into the hall: its password and its bans."""

import math
import time
from collections.abc import Iterable

from playhall.errors import ErrorCode, Refused
from playhall_server import passwords
from playhall_server.config.settings import Settings
from playhall_server.hall.rate_limits import RateLimits
from playhall_server.store import Ban

KNOWN_PLAYERS_KEPT = 5000


class AccessControl:
    def __init__(self, settings: Settings, limits: RateLimits) -> None:
        self.bans: dict[str, Ban] = {}
        """The bans, by the player's id or the address that each one names."""
        self._password, self._limits = settings.password, limits
        self._known_players: dict[str, tuple[str, ...]] = {}
        """The players who have been here, oldest first, with the rooms that they were last in.
        Wrong guesses by others at the same address do not keep them out."""

    def admit(self, player: str, ip: str | None, password: str | None, now: float) -> None:
        """Raise `Refused` unless this player may come into the hall."""
        self.check_bans(player, ip)
        if not self._password:
            return
        if not password:
            raise Refused(
                ErrorCode.PASSWORD_NEEDED, "This hall has a password. Ask its host for it."
            )
        self._limits.check_hall_guesses(player, None if player in self._known_players else ip, now)
        if not passwords.same(password, self._password.get_secret_value()):
            self._limits.count_hall_guess(player, ip, now)
            raise Refused(ErrorCode.WRONG_PASSWORD, "That is not the hall's password.")
        self.remember(player)

    def set_bans(self, bans: Iterable[Ban]) -> None:
        self.bans = {ban.subject: ban for ban in bans}

    def check_bans(self, player: str, ip: str | None) -> None:
        for ban in (self.bans.get(player), self.bans.get(ip or "")):
            if ban and ban.holds(time.time()):
                hours = ban.until and math.ceil((ban.until - time.time()) / 3600)
                span = f" for another {hours} h" if hours else ""
                text = f"You are banned from this hall{span}. {ban.reason}"
                raise Refused(ErrorCode.BANNED, text.strip())

    def remember(self, player: str, rooms: Iterable[str] = ()) -> None:
        """Record that a player has been here, and which rooms they were in, if any are given."""
        before = self._known_players.pop(player, ())
        self._known_players[player] = tuple(rooms) or before
        if len(self._known_players) > KNOWN_PLAYERS_KEPT:
            del self._known_players[next(iter(self._known_players))]

    def was_in_room(self, player: str, room: str) -> bool:
        """Return whether the player was in this room when their connection ended."""
        return room in self._known_players.get(player, ())
