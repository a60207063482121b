"""What a click on a territory means."""

from playhall.errors import Refused
from playhall.games.atwar.checks import check, check_source
from playhall.games.atwar.model import (
    BIG_MOVE,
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
"""In hot-seat, the second half of a double click must not end the next player's turn too."""


class Orders:
    def __init__(self, table: Table, state: State) -> None:
        self.source: str | None = None
        self.big_moves = False
        """Stands in for Shift, where there is no keyboard."""
        self._table = table
        self._state = state
        self._handover = self._grip = 0.0

    @property
    def open(self) -> bool:
        """Whether this window can give orders now."""
        return self._table.my_move and self._handover <= 0

    def hear(self, state: State) -> None:
        before, self._state = self._state, state
        if state.turn != before.turn and before.seat in self._table.mine:
            self._handover = HANDOVER_SECONDS
        if (state.turn, state.phase) != (before.turn, before.phase) or state.over:
            self.source = None
        elif self.source and not targets(state, self.source):
            # After a conquest, the armies that moved in are the likeliest to go on.
            taken = state.fights[-1][1] if state.phase == "attack" and state.fights else None
            self.source = taken if taken and targets(state, taken) else None

    def advance(self, dt: float) -> None:
        self._handover -= dt
        self._grip -= dt

    def click(self, code: str | None, *, shift: bool = False) -> None:
        """`None` is a click on the open map."""
        if code is None or code == self.source:
            if code is None or self._grip <= 0:
                self.source = None
        elif self.open:
            try:
                self._obey(code, BIG_MOVE if shift or self.big_moves else 1)
            except Refused as refusal:
                self._table.warn(str(refusal))
                if self._state.phase == "move":  # So that the next click can pick another source.
                    self.source = None

    def next_phase(self) -> None:
        self._send(NextPhase())

    def end_turn(self) -> None:
        self._send(EndTurn())

    def _obey(self, code: str, armies: int) -> None:
        state = self._state
        own = state.tiles[code].owner == state.seat
        if state.phase == "reinforce":
            self._send(Reinforce(territory=code))
        elif self.source is None or (state.phase == "attack" and own):
            check_source(state, code)
            self.source, self._grip = code, DOUBLE_CLICK_SECONDS
        elif state.phase == "attack":
            self._send(Attack(source=self.source, target=code))
        else:
            self._send(Move(source=self.source, target=code, armies=armies))

    def _send(self, action: AtWarAction) -> None:
        check(self._state, action)
        self._table.act(action.model_dump())


def targets(state: State, source: str) -> list[str]:
    """Where the mover's armies on this territory can go in this phase."""
    tile = state.tiles[source]
    if state.phase == "reinforce" or tile.owner != state.seat or tile.armies < 2:
        return []
    friendly = state.phase == "move"
    return [
        code for code in NEIGHBOURS[source] if (state.tiles[code].owner == state.seat) == friendly
    ]


def choices(state: State) -> list[str]:
    """The territories that a first click can do something with."""
    owned = state.owned(state.seat)
    if state.phase == "reinforce":
        return owned if state.troops else []
    return [code for code in owned if targets(state, code)]
