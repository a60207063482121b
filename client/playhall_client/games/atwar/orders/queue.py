"""The actions that the player has ordered, and that the server has not yet confirmed."""

import contextlib
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial

from playhall.dice import KEY_BYTES, Dice
from playhall.errors import PlayhallError, Refused
from playhall.game import MAX_ACTIONS_PER_TURN
from playhall.games.atwar import AtWar
from playhall.games.atwar.checks import check
from playhall.games.atwar.model import Attack, AtWarAction, Reinforce, State
from playhall.protocol.limits import MESSAGES_PER_SECOND
from playhall_client.kit import Table
from playhall_client.look import ngettext

ACTIONS_PER_SECOND = 0.6 * MESSAGES_PER_SECOND
"""This leaves room within the server's rate limit for chat and pings. A second's worth of actions
may be sent at once."""

_RULES = AtWar()
_UNUSED_DICE = Dice(bytes(KEY_BYTES))


@dataclass(eq=False)
class _Order:
    action: AtWarAction
    number: int
    """How many of the turn's actions come before it."""
    sent: bool = False


class OrderQueue:
    """Sends actions in order and within the rate limit, and predicts what they will do.

    The next order is checked against the prediction, so the player never waits for a slow link.
    """

    def __init__(self, table: Table, state: State) -> None:
        self.confirmed = state
        self.predicted = state
        """The state after every queued action. An attack is taken to change no armies."""
        self._table = table
        self._orders: list[_Order] = []
        self._allowance = ACTIONS_PER_SECOND

    @property
    def empty(self) -> bool:
        return not self._orders

    @property
    def awaits_dice(self) -> bool:
        return any(isinstance(order.action, Attack) for order in self._orders)

    def add(self, actions: Sequence[AtWarAction]) -> None:
        """Queue all of these actions, or raise `Refused` and queue none."""
        state, orders = deepcopy(self.predicted), []
        left = MAX_ACTIONS_PER_TURN - state.actions
        if len(actions) > 1 and len(actions) >= left:
            reason = ngettext(
                "That takes {count} action, and this turn ends after {left}.",
                "That takes {count} actions, and this turn ends after {left}.",
                len(actions),
                left=left,
            )
            raise Refused("illegal", reason)
        for action in actions:
            orders.append(_Order(action, state.actions))
            _predict(state, action)
        self._orders += orders
        self.predicted = state
        self._send()

    def on_state(self, state: State) -> None:
        """Take the latest state from the server, and drop the orders that it already shows."""
        if state.turn != self.confirmed.turn or state.over:
            self._orders = []
        self.confirmed = state
        self._keep([each for each in self._orders if not each.sent or each.number >= state.actions])

    def advance(self, dt: float) -> None:
        self._allowance = min(self._allowance + ACTIONS_PER_SECOND * dt, ACTIONS_PER_SECOND)
        self._send()

    def _send(self) -> None:
        for position, order in enumerate(self._orders):
            if order.sent:
                continue
            # If a placement were refused, an action that was sent right behind it would lose it.
            risks_troops = self.confirmed.troops and not isinstance(order.action, Reinforce)
            if self._allowance < 1 or not self._table.my_move or (position and risks_troops):
                return
            order.sent = True
            self._allowance -= 1
            self._table.act(order.action.model_dump(), partial(self._answered, order))

    def _answered(self, order: _Order, refusal: PlayhallError | None) -> None:
        """Drop an answered order. A refusal also cancels all those that are not yet sent."""
        if refusal:
            self._table.warn(refusal.translatable)
        if order in self._orders:
            others = [each for each in self._orders if each is not order]
            self._keep([each for each in others if each.sent or not refusal])

    def _keep(self, orders: list[_Order]) -> None:
        self._orders = orders
        self.predicted = deepcopy(self.confirmed) if orders else self.confirmed
        for order in orders:
            with contextlib.suppress(Refused):  # The server will refuse it too, and say why.
                _predict(self.predicted, order.action)


def _predict(state: State, action: AtWarAction) -> None:
    if isinstance(action, Attack):
        check(state, action)
        state.actions += 1
    else:
        _RULES.apply(state, action, _UNUSED_DICE)
