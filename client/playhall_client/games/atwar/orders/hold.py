"""Holding a territory down, with the pointer or a key, to place troop after troop."""

from playhall_client.games.atwar.orders.clicks import Orders

DELAY_SECONDS = 0.4
"""A press that is shorter than this is a click."""
FIRST_INTERVAL, LAST_INTERVAL = 0.22, 0.06
"""The seconds between troops. They start slowly, so that a few can be counted out."""
_SPEED_UP = 0.85


class Hold:
    def __init__(self, orders: Orders) -> None:
        self._orders = orders
        self._code: str | None = None
        self._placed = 0
        self._wait = DELAY_SECONDS

    def advance(self, code: str | None, dt: float) -> bool:
        """Place a troop on `code`, the territory that is held down, if one is due.

        Return whether the press has placed troops, so that its release does not count as a click.
        """
        orders, placed_before = self._orders, self._placed > 0
        if code != self._code:
            self._code, self._placed, self._wait = code, 0, DELAY_SECONDS
        elif code and orders.can_order:
            self._wait -= dt
            state = orders.state
            if self._wait <= 0 and state.troops and state.tiles[code].owner == state.seat:
                orders.place(code, 1)
                self._wait = max(FIRST_INTERVAL * _SPEED_UP**self._placed, LAST_INTERVAL)
                self._placed += 1
        return placed_before
