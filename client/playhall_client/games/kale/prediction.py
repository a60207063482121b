"""Client-side prediction of this window's own moves. The server still decides each one."""

from collections import deque
from dataclasses import replace

from playhall.errors import PlayhallError
from playhall.games.kale.model import Move, Pass, Shoot, State
from playhall.games.kale.pitch import Point, position_after_move, unit
from playhall_client.kit import Table


class MovePredictor:
    """Sends moves, and predicts the state until the server has answered them."""

    def __init__(self, table: Table, state: State) -> None:
        self._table = table
        self._latest = state
        self._unanswered: deque[Move] = deque()
        self.finished = False
        """Whether the shot or pass that ends the turn has been sent."""

    @property
    def expected(self) -> State:
        """The server's latest state, with the unanswered moves applied to it."""
        state = self._latest
        players = list(state.players)
        for move in self._unanswered:
            players[state.seat] = position_after_move(players[state.seat], move.dx, move.dy)
        return replace(state, players=players, moves=state.moves + len(self._unanswered))

    def on_state(self, state: State) -> None:
        """Take the server's latest state, and drop the predicted moves that it includes."""
        if state.turn != self._latest.turn:
            self._unanswered, self.finished = deque(), False
        for _ in range(min(state.moves - self._latest.moves, len(self._unanswered))):
            self._unanswered.popleft()
        self._latest = state

    def move(self, direction: Point) -> None:
        ux, uy = unit(*direction)
        move = Move(dx=ux * self._latest.step, dy=uy * self._latest.step)
        turn_moves = self._unanswered

        def answered(refusal: PlayhallError | None) -> None:
            if refusal and move in turn_moves:
                turn_moves.remove(move)
                self._table.warn(str(refusal))

        turn_moves.append(move)
        self._table.act(move.model_dump(), answered)

    def finish(self, action: Shoot | Pass) -> None:
        def answered(refusal: PlayhallError | None) -> None:
            if refusal:
                self.finished = False
                self._table.warn(str(refusal))

        self.finished = True
        self._table.act(action.model_dump(), answered)
