"""Turns clicks and key presses into actions."""

import pygame

from playhall.errors import PlayhallError, Refused
from playhall.games.domination.battle import chance_of_taking
from playhall.games.domination.model import EndTurn, Send, State
from playhall.games.domination.rules import check, movable_squares
from playhall_client.games.domination.timing import DominationDirector
from playhall_client.kit import CONFIRM_KEYS, DIRECTION_KEYS, DOUBLE_CLICK_SECONDS, Table, Ui


def promising_orders(state: State) -> list[tuple[int, int]]:
    """Return each source and target that would more likely than not gain a square, best first."""

    def chance(order: tuple[int, int]) -> float:
        source, target = (state.squares[square] for square in order)
        if target.owner == state.seat:
            return 0.0
        return 1.0 if target.owner is None else chance_of_taking(source.armies, target.armies)

    orders = [(start, end) for start in movable_squares(state) for end in state.neighbours(start)]
    return sorted((order for order in orders if chance(order) > 0.5), key=chance, reverse=True)


class Orders:
    """The selected square, the keyboard cursor, and the actions that they send."""

    def __init__(self, table: Table, director: DominationDirector) -> None:
        self.source: int | None = None
        self.cursor: int | None = None
        """The square under the keyboard cursor, or `None` while that is hidden."""
        self._table, self._director = table, director
        self.unanswered = False
        self._double_click_left = 0.0
        self._early_click: tuple[int, int] | None = None
        """The turn and square of a click that came before an order could be given."""

    @property
    def can_order(self) -> bool:
        """Whether an order can be given now.

        Each order depends on the outcome of the last, so it waits until that has been shown.
        """
        return self._table.my_move and self._director.caught_up and not self.unanswered

    def read_keys(self, ui: Ui) -> None:
        state = self._director.shown
        self._double_click_left -= ui.dt
        if self._early_click and self.can_order:
            (turn, square), self._early_click = self._early_click, None
            if turn == state.turn and square in movable_squares(state):
                self.source = square
        for (across, down), keys in DIRECTION_KEYS.items():
            if ui.pressed(*keys):
                self.cursor = self._next_cursor(state, across, down)
        if ui.pressed(*CONFIRM_KEYS):
            if self.cursor is None:
                self.cursor = self._next_cursor(state, 0, 0)
            else:
                self.choose(self.cursor)
        if ui.pressed(pygame.KSCAN_E):
            self.end_turn()

    def choose(self, square: int | None) -> None:
        """Handle a click on a square, or off the board if `square` is `None`."""
        state = self._director.shown
        if square is None or square == self.source:
            if square is None or self._double_click_left <= 0:
                self.source = None
        elif not self.can_order:
            self._early_click = (state.turn, square)
        else:
            try:
                own = state.squares[square].owner == state.seat
                if self.source is None or (own and square not in state.neighbours(self.source)):
                    check(state, square)
                    self.source, self._double_click_left = square, DOUBLE_CLICK_SECONDS
                else:
                    check(state, self.source, square)
                    self._send(Send(source=self.source, target=square))
            except Refused as refusal:
                self._table.warn(refusal.translatable)

    def end_turn(self) -> None:
        if self.can_order:
            self._send(EndTurn())

    def _send(self, action: Send | EndTurn) -> None:
        def answered(refusal: PlayhallError | None) -> None:
            self.unanswered = False
            if refusal:
                self._table.warn(refusal.translatable)

        self.source, self.unanswered = None, True
        self._table.act(action.model_dump(), answered)

    def _next_cursor(self, state: State, across: int, down: int) -> int:
        """Return the cursor's next square. The first key press only makes the cursor appear, on the
        selected square or else on one that can act."""
        if self.cursor is None:
            return next(iter(movable_squares(state)), 0) if self.source is None else self.source
        square = self.cursor + across + down * state.width
        return square if square in state.neighbours(self.cursor) else self.cursor
