"""How much one address may make the server store, and compute in the background."""

import math

from playhall.errors import ErrorCode, Refused, followed_by
from playhall.i18n import gettext

DAY_SECONDS = 86400.0
ROW_BYTES = 40
"""What a database needs for a row, besides the row's data."""
FINISHED_MATCH_BYTES = 12 * ROW_BYTES
"""What a finished match needs for its rows in the indexes and the smaller tables."""
_FEW_ADDRESSES = 1000


class DailyBudget:
    """An amount that each address may use at once, and that comes back evenly over a day.

    An address of `None` is this process itself, which has no limit.
    """

    def __init__(self, amount: float, rule: str) -> None:
        self.rule, self._seconds_per_unit = rule, DAY_SECONDS / amount
        self._whole_at: dict[str | None, float] = {}
        """When each address will have its whole budget again."""
        self._tidy_at = _FEW_ADDRESSES

    def spend(self, ip: str | None, amount: float, now: float) -> None:
        if ip is None:
            return
        whole_at = self._whole_at
        whole_at[ip] = max(whole_at.get(ip, now), now) + amount * self._seconds_per_unit
        if len(whole_at) > self._tidy_at:
            self._whole_at = {each: at for each, at in whole_at.items() if at > now}
            self._tidy_at = 2 * len(self._whole_at) + _FEW_ADDRESSES

    def wait(self, ip: str | None, now: float) -> float:
        """Return the seconds until the address may use more, or 0."""
        return max(self._whole_at.get(ip, now) - now - DAY_SECONDS, 0.0)

    def require(self, ip: str | None, now: float) -> None:
        """Raise `Refused` if the address has used up its budget."""
        if wait := self.wait(ip, now):
            again = gettext("Try again in {seconds} s.", seconds=math.ceil(wait))
            raise Refused(ErrorCode.OVER_BUDGET, followed_by(self.rule, again))


def storage_budget(megabytes: float) -> DailyBudget:
    """Return a budget that is spent in bytes."""
    rule = gettext(
        "Play from one address may store {megabytes} MB a day on this server.",
        megabytes=f"{megabytes:g}",
    )
    return DailyBudget(megabytes * 1e6, rule)


def cpu_budget(seconds: float) -> DailyBudget:
    rule = gettext(
        "Tournaments from one address may use {seconds} s of CPU a day on this server.",
        seconds=f"{seconds:g}",
    )
    return DailyBudget(seconds, rule)
