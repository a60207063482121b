"""What a click or a key means."""

import pygame

from playhall.errors import Refused
from playhall.games.domination.model import EndTurn, Send, State
from playhall.games.domination.rules import able, check
from playhall_client.games.domination.timing import DominationDirector
from playhall_client.kit import CHOOSE, DOUBLE_CLICK_SECONDS, STEERING, Table, Ui


class Orders:
    def __init__(self, table: Table, director: DominationDirector) -> None:
        self.source: int | None = None
        self.cursor: int | None = None
        """Where the keyboard points, once it has been used."""
        self._table, self._director = table, director
        self.unanswered = False
        self._grip = 0.0
        self._early: tuple[int, int] | None = None
        """The turn and square of a click that came while the last order was still being shown."""

    @property
    def open(self) -> bool:
        """Each order depends on how the last one went, so the next waits until that is shown."""
        return self._table.my_move and self._director.caught_up and not self.unanswered

    def read_keys(self, ui: Ui) -> None:
        state = self._director.shown
        self._grip -= ui.dt
        if self._early and self.open:
            (turn, square), self._early = self._early, None
            if turn == state.turn and square in able(state):
                self.source = square
        for (across, down), keys in STEERING.items():
            if ui.pressed(*keys):
                self.cursor = self._stepped(state, across, down)
        if ui.pressed(*CHOOSE):
            if self.cursor is None:
                self.cursor = self._stepped(state, 0, 0)
            else:
                self.choose(self.cursor)
        if ui.pressed(pygame.KSCAN_E):
            self.end_turn()

    def choose(self, square: int | None) -> None:
        """`None` is a click off the board."""
        state = self._director.shown
        if square is None or square == self.source:
            if square is None or self._grip <= 0:
                self.source = None
        elif not self.open:
            self._early = (state.turn, square)
        else:
            try:
                own = state.squares[square].owner == state.seat
                if self.source is None or (own and square not in state.neighbours(self.source)):
                    check(state, square)
                    self.source, self._grip = square, DOUBLE_CLICK_SECONDS
                else:
                    check(state, self.source, square)
                    self._send(Send(source=self.source, target=square))
            except Refused as refusal:
                self._table.warn(str(refusal))

    def end_turn(self) -> None:
        if self.open:
            self._send(EndTurn())

    def _send(self, action: Send | EndTurn) -> None:
        def answered(refusal: Exception | None) -> None:
            self.unanswered = False
            if refusal:
                self._table.warn(str(refusal))

        self.source, self.unanswered = None, True
        self._table.act(action.model_dump(), answered)

    def _stepped(self, state: State, across: int, down: int) -> int:
        """The first press only shows the cursor, on a square that can act."""
        if self.cursor is None:
            return next(iter(able(state)), 0) if self.source is None else self.source
        square = self.cursor + across + down * state.width
        return square if square in state.neighbours(self.cursor) else self.cursor
