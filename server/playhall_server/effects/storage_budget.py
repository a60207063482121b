"""How much one address may make the server store."""

import math

from playhall.errors import ErrorCode, Refused

DAY_SECONDS = 86400.0
ROW_BYTES = 40
"""What a database needs for a row, besides the row's data."""
_FEW_ADDRESSES = 1000


class StorageBudget:
    """Each address may store so many megabytes at once, and gets as much back over each day.

    An address of `None` is this process itself, which has no limit.
    """

    def __init__(self, megabytes: float) -> None:
        self._megabytes, self._seconds_per_byte = megabytes, DAY_SECONDS / (megabytes * 1e6)
        self._whole_at: dict[str | None, float] = {}
        """When each address will have its whole budget again."""
        self._tidy_at = _FEW_ADDRESSES

    def spend(self, ip: str | None, size: int, now: float) -> None:
        if ip is None:
            return
        whole_at = self._whole_at
        whole_at[ip] = max(whole_at.get(ip, now), now) + size * self._seconds_per_byte
        if len(whole_at) > self._tidy_at:
            self._whole_at = {each: at for each, at in whole_at.items() if at > now}
            self._tidy_at = 2 * len(self._whole_at) + _FEW_ADDRESSES

    def wait(self, ip: str | None, now: float) -> float:
        """Return the seconds until the address may store more, or 0."""
        return max(self._whole_at.get(ip, now) - now - DAY_SECONDS, 0.0)

    def require(self, ip: str | None, now: float) -> None:
        """Raise `Refused` if the address has used up its budget."""
        if wait := self.wait(ip, now):
            raise Refused(ErrorCode.OVER_BUDGET, f"{self.rule} Try again in {math.ceil(wait)} s.")

    @property
    def rule(self) -> str:
        return f"Play from one address may store {self._megabytes:g} MB a day on this server."
