"""Client-side prediction of this window's own moves. The server still decides each one."""

from collections import deque
from contextlib import suppress
from copy import deepcopy

from playhall.errors import PlayhallError, Refused
from playhall.games.kale.model import Kick, Move, MoveKeeper, Pass, Shoot, State
from playhall.games.kale.moves import make_move, turn_is_spent
from playhall_client.kit import Table


class MovePredictor:
    """Sends moves, and predicts the state until the server has answered them."""

    def __init__(self, table: Table, state: State) -> None:
        self._table = table
        self._latest = state
        self._unanswered: deque[Move | MoveKeeper] = deque()
        self._last_action_sent = False

    @property
    def finished(self) -> bool:
        """Whether the shot, pass or move that ends the turn has been sent."""
        return self._last_action_sent or turn_is_spent(self.expected)

    @property
    def expected(self) -> State:
        """The server's latest state, with the unanswered moves applied to it."""
        state = deepcopy(self._latest) if self._unanswered else self._latest
        for move in self._unanswered:
            with suppress(Refused):  # The server will refuse it too, and say why.
                make_move(state, move)
        return state

    def on_state(self, state: State) -> None:
        """Take the server's latest state, and drop the predicted moves that it includes."""
        if state.turn != self._latest.turn:
            self._unanswered, self._last_action_sent = deque(), False
        for _ in range(min(state.moves - self._latest.moves, len(self._unanswered))):
            self._unanswered.popleft()
        self._latest = state

    def move(self, move: Move | MoveKeeper) -> None:
        turn_moves = self._unanswered

        def answered(refusal: PlayhallError | None) -> None:
            if refusal and move in turn_moves:
                turn_moves.remove(move)
                self._table.warn(refusal.translatable)

        turn_moves.append(move)
        self._table.act(move.model_dump(), answered)

    def finish(self, action: Shoot | Kick | Pass) -> None:
        def answered(refusal: PlayhallError | None) -> None:
            if refusal:
                self._last_action_sent = False
                self._table.warn(refusal.translatable)

        self._last_action_sent = True
        self._table.act(action.model_dump(), answered)
