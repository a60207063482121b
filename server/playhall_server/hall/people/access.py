"""Who is let into the hall: its password and its bans. It also knows who is muted."""

import math
import time
from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_network

from playhall.errors import ErrorCode, Refused, followed_by
from playhall.i18n import gettext
from playhall_server import passwords
from playhall_server.config.settings import Settings
from playhall_server.hall.people.players import Arrival
from playhall_server.hall.rate_limits import RateLimits
from playhall_server.store import Ban

KNOWN_PLAYERS_KEPT = 5000
_WITH_NO_END = {
    "ban": gettext("You are banned from this hall."),
    "newcomers": gettext("This hall takes no new players from your address."),
    "mute": gettext("The host has muted you."),
}
_FOR_SOME_HOURS = {
    "ban": gettext("You are banned from this hall for another {hours} h."),
    "newcomers": gettext("This hall takes no new players from your address for another {hours} h."),
    "mute": gettext("The host has muted you for another {hours} h."),
}


class AccessControl:
    def __init__(self, settings: Settings, limits: RateLimits) -> None:
        self.bans: list[Ban] = []
        self._by_subject: dict[str, list[Ban]] = {}
        self._ranges: list[tuple[IPv4Network | IPv6Network, Ban]] = []
        self._password, self._limits = settings.password, limits
        self._known_players: dict[str, tuple[str, ...]] = {}
        """The players who have been here, oldest first, with the rooms that they were last in.
        Wrong guesses by others at the same address do not keep them out."""

    def admit(self, arrival: Arrival, ip: str | None, password: str | None, now: float) -> None:
        """Raise `Refused` unless this player may come into the hall."""
        player, known = arrival.player, arrival.known
        self.check_bans(player, ip, known.since if known else math.inf)
        if not self._password:
            return
        if not password:
            raise Refused(
                ErrorCode.PASSWORD_NEEDED, gettext("This hall has a password. Ask its host for it.")
            )
        self._limits.check_hall_guesses(
            player, None if known or player in self._known_players else ip, now
        )
        if not passwords.same(password, self._password.get_secret_value()):
            self._limits.count_hall_guess(player, ip, now)
            raise Refused(ErrorCode.WRONG_PASSWORD, gettext("That is not the hall's password."))
        self.remember(player)

    def set_bans(self, bans: Iterable[Ban]) -> None:
        self.bans = list(bans)
        self._by_subject, self._ranges = {}, []
        for ban in self.bans:
            if "/" in ban.subject:
                self._ranges.append((ip_network(ban.subject), ban))
            else:
                self._by_subject.setdefault(ban.subject, []).append(ban)

    def check_bans(self, player: str, ip: str | None, since: float) -> None:
        """Raise `Refused` if a player who first came at this time is kept out."""
        bans = [*self._by_subject.get(player, ()), *self._by_subject.get(ip or "", ())]
        if ip and self._ranges:
            bans += [ban for within, ban in self._ranges if ip_network(ip)[0] in within]
        for ban in (ban for ban in bans if ban.holds(time.time())):
            if ban.kind == "ban":
                raise Refused(ErrorCode.BANNED, _explain(ban))
            if ban.kind == "newcomers" and since >= ban.since:
                raise Refused(ErrorCode.BANNED, _explain(ban))

    def check_mute(self, player: str) -> None:
        for ban in self._by_subject.get(player, ()):
            if ban.kind == "mute" and ban.holds(time.time()):
                raise Refused(ErrorCode.MUTED, _explain(ban))

    def remember(self, player: str, rooms: Iterable[str] = ()) -> None:
        """Record that a player has been here, and which rooms they were in, if any are given."""
        before = self._known_players.pop(player, ())
        self._known_players[player] = tuple(rooms) or before
        if len(self._known_players) > KNOWN_PLAYERS_KEPT:
            del self._known_players[next(iter(self._known_players))]

    def was_in_room(self, player: str, room: str) -> bool:
        """Return whether the player was in this room when their connection ended."""
        return room in self._known_players.get(player, ())


def _explain(ban: Ban) -> str:
    hours = ban.until and math.ceil((ban.until - time.time()) / 3600)
    what = _FOR_SOME_HOURS[ban.kind].format(hours=hours) if hours else _WITH_NO_END[ban.kind]
    return followed_by(what, ban.reason)
