"""Turns clicks on territories into actions."""

from playhall.errors import Refused
from playhall.games.atwar.checks import check, check_source
from playhall.games.atwar.model import (
    MAX_MOVE_ARMIES,
    Attack,
    AtWarAction,
    EndTurn,
    Move,
    NextPhase,
    Reinforce,
    State,
)
from playhall.games.atwar.world import NEIGHBOURS
from playhall_client.kit import DOUBLE_CLICK_SECONDS, Table

HANDOVER_SECONDS = 0.5
"""Orders are ignored for this long after a turn of this window's ends, so that in hot-seat play the
second half of a double click does not end the next player's turn too."""


class Orders:
    """The selected territory, and the actions that clicks send from it."""

    def __init__(self, table: Table, state: State) -> None:
        self.source: str | None = None
        self.big_moves = False
        """Whether moves act as if Shift were held, for devices with no keyboard."""
        self._table = table
        self._state = state
        self._handover_left = self._double_click_left = 0.0

    @property
    def can_order(self) -> bool:
        """Whether this window can give orders now."""
        return self._table.my_move and self._handover_left <= 0

    def on_state(self, state: State) -> None:
        """Take the latest state, and update the selection to suit it."""
        before, self._state = self._state, state
        if state.turn != before.turn and before.seat in self._table.mine:
            self._handover_left = HANDOVER_SECONDS
        if (state.turn, state.phase) != (before.turn, before.phase) or state.over:
            self.source = None
        elif self.source and not targets(state, self.source):
            # After a conquest, select the new territory: the next attack is likeliest from there.
            taken = state.fights[-1][1] if state.phase == "attack" and state.fights else None
            self.source = taken if taken and targets(state, taken) else None

    def advance(self, dt: float) -> None:
        self._handover_left -= dt
        self._double_click_left -= dt

    def click(self, code: str | None, *, shift: bool = False) -> None:
        """Handle a click on a territory, or on the empty map if `code` is `None`."""
        if code is None or code == self.source:
            if code is None or self._double_click_left <= 0:
                self.source = None
        elif self.can_order:
            try:
                self._select_or_act(code, MAX_MOVE_ARMIES if shift or self.big_moves else 1)
            except Refused as refusal:
                self._table.warn(str(refusal))
                if self._state.phase == "move":  # The next click can then pick another source.
                    self.source = None

    def next_phase(self) -> None:
        self._send(NextPhase())

    def end_turn(self) -> None:
        self._send(EndTurn())

    def _select_or_act(self, code: str, armies: int) -> None:
        state = self._state
        own = state.tiles[code].owner == state.seat
        if state.phase == "reinforce":
            self._send(Reinforce(territory=code))
        elif self.source is None or (state.phase == "attack" and own):
            check_source(state, code)
            self.source, self._double_click_left = code, DOUBLE_CLICK_SECONDS
        elif state.phase == "attack":
            self._send(Attack(source=self.source, target=code))
        else:
            self._send(Move(source=self.source, target=code, armies=armies))

    def _send(self, action: AtWarAction) -> None:
        check(self._state, action)
        self._table.act(action.model_dump())


def targets(state: State, source: str) -> list[str]:
    """Return the territories that the mover can attack or move to from `source` in this phase."""
    tile = state.tiles[source]
    if state.phase == "reinforce" or tile.owner != state.seat or tile.armies < 2:
        return []
    friendly = state.phase == "move"
    return [
        code for code in NEIGHBOURS[source] if (state.tiles[code].owner == state.seat) == friendly
    ]


def choices(state: State) -> list[str]:
    """Return the territories that can be clicked while none is selected."""
    owned = state.owned(state.seat)
    if state.phase == "reinforce":
        return owned if state.troops else []
    return [code for code in owned if targets(state, code)]
