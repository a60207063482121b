"""Turns clicks on territories and controls into actions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from playhall.errors import Refused
from playhall.game import MAX_ACTIONS_PER_TURN
from playhall.games.atwar.checks import check_source
from playhall.games.atwar.model import (
    MAX_MOVE_ARMIES,
    Attack,
    AtWarAction,
    AtWarEvent,
    EndTurn,
    Move,
    NextPhase,
    Phase,
    Reinforce,
    State,
)
from playhall_client.games.atwar.names import NAMES
from playhall_client.games.atwar.orders import shortcuts
from playhall_client.games.atwar.orders.queue import OrderQueue
from playhall_client.games.atwar.orders.shortcuts import click_phase, spare_armies, targets
from playhall_client.kit import DOUBLE_CLICK_SECONDS, Table
from playhall_client.look import gettext, joined

HANDOVER_SECONDS = 0.5
"""Orders are ignored for this long after a turn of this window's ends, so that in hot-seat play the
second half of a double click does not end the next player's turn too."""
ROLL_PAUSE_SECONDS = 0.4
"""The time to read the first roll of an assault, and to stop it. Later pauses are shorter."""
_PAUSE_DECAY = 0.85

Size = Literal["one", "three", "all"]
"""How much a click does. Outside the move phase, "three" is the same as "one"."""


@dataclass
class Assault:
    """An attack that rolls by itself, until it conquers, reaches the floor or is stopped."""

    roll: Attack
    rolls: int = 1
    waited: float = 0.0


class Orders:
    """The selected territory and the player's settings, and the actions that they lead to."""

    def __init__(self, table: Table, state: State) -> None:
        self.source: str | None = None
        self.size: Size = "one"
        self.amount: int | None = None
        """The troops or armies that the next shortcut takes, or `None` for all of them."""
        self.floor = 1
        """An assault makes no roll that could leave its source with fewer armies than this."""
        self.assault: Assault | None = None
        self.conquest: tuple[str, str] | None = None
        """The source and the target of the conquest that can be followed up now."""
        self.moved = False
        """Whether the player has ordered a move in this turn, other than a follow-up."""
        self._table = table
        self._queue = OrderQueue(table, state)
        self._clicked: str | None = None
        """The source, if the player selected it. Only then does another click deselect it."""
        self._handover_left = self._double_click_left = 0.0

    @property
    def state(self) -> State:
        """The state that the orders given so far lead to, without ending the turn."""
        return self._queue.confirmed if self._ending else self._queue.predicted

    @property
    def can_order(self) -> bool:
        """Whether this window can give orders now."""
        return self._table.my_move and self._handover_left <= 0 and not self._ending

    @property
    def available(self) -> int:
        """The most that `amount` can be now."""
        source = self.conquest[0] if self.conquest else self.source
        return self.state.troops or (spare_armies(self.state, source) if source else 0)

    @property
    def chosen(self) -> int:
        """The troops or armies that the next shortcut takes."""
        return min(self.amount or self.available, self.available)

    @property
    def _ending(self) -> bool:
        return self._queue.predicted.turn != self._queue.confirmed.turn

    def on_state(self, state: State, events: Sequence[AtWarEvent] = ()) -> None:
        """Take the latest state and its step's events, and update the selection to suit them."""
        before = self._queue.confirmed
        self._queue.on_state(state)
        if state.turn != before.turn and before.seat in self._table.mine:
            self._handover_left = HANDOVER_SECONDS
        if state.turn != before.turn or state.over:
            self._reset()
            self.moved = False
        if self.assault and self._queue.empty and not self._may_go_on(self.assault):
            self.assault = None
        for event in events:
            if event["type"] == "conquered" and self._table.my_move:
                self._on_conquest(event["source"], event["target"])
        if self.conquest and (self.state.phase != "attack" or not self.available):
            self.conquest = None
        self._suggest(self.source)

    def advance(self, dt: float, *, dice_shown: bool) -> None:
        """Send what is due. An assault waits until its last roll has been shown."""
        self._handover_left -= dt
        self._double_click_left -= dt
        self._queue.advance(dt)
        if not self.can_order:
            self.assault = None
        if (assault := self.assault) and self._queue.empty and dice_shown:
            assault.waited += dt
            if assault.waited >= ROLL_PAUSE_SECONDS * _PAUSE_DECAY ** (assault.rolls - 1):
                self._roll_again(assault)

    def click(self, code: str | None, *, shift: bool = False) -> None:
        """Handle a click on a territory, or on the empty map if `code` is `None`."""
        if self.assault:
            if self._double_click_left <= 0:
                self.assault = None
        elif code is None:
            self._reset()
        elif code == self.source == self._clicked:
            if self._double_click_left <= 0:
                self._reset()
        elif self.can_order:
            with self._explained():
                self._select_or_act(code, shift)

    def cancel(self) -> bool:
        """Stop the assault, or else clear the selection. Return whether there was either."""
        if self.assault:
            self.assault = None
            return True
        selected = bool(self.source or self.conquest)
        self._reset()
        return selected

    def place(self, code: str, troops: int) -> None:
        with self._explained():
            self._queue.add([Reinforce(territory=code)] * troops)
            self.amount = None
            self._suggest(code)

    def follow_up(self) -> None:
        """March the chosen armies into the territory that was just conquered."""
        if self.conquest:
            (source, target), armies = self.conquest, self.chosen
            with self._explained():
                self._queue.add(shortcuts.follow_up(self.state, source, target, armies))
                self._reset()
                self._suggest(target, source)

    def next_phase(self) -> None:
        self._leave_phase([NextPhase()])

    def go_to(self, phase: Phase) -> None:
        self._leave_phase(shortcuts.change_phase(self.state.phase, phase))

    def end_turn(self) -> None:
        self._leave_phase([EndTurn()])

    def _select_or_act(self, code: str, shift: bool) -> None:
        state, phase = self.state, click_phase(self.state)
        own, whole = state.tiles[code].owner == state.seat, shift or self.size == "all"
        if phase == "reinforce":
            self.place(code, self.chosen if whole else 1)
        elif self.source is None or (phase == "attack" and own):
            check_source(state, code)
            self._reset()
            self.source = self._clicked = code
            self._double_click_left = DOUBLE_CLICK_SECONDS
        elif phase == "attack":
            self._attack(Attack(source=self.source, target=code), assault=whole)
        else:
            source, self.source = self.source, None  # After a refusal, a click picks a new source.
            self._move(source, code, "three" if shift else self.size)

    def _attack(self, roll: Attack, *, assault: bool) -> None:
        state = self.state
        too_risky = not shortcuts.may_roll(state, roll.source, roll.target, self.floor)
        if assault and too_risky and roll.target in targets(state, roll.source):
            reason = gettext("One roll could take {source} below your floor, {floor}.")
            raise Refused("illegal", reason.format(source=NAMES[roll.source], floor=self.floor))
        self._queue.add([*shortcuts.change_phase(state.phase, "attack"), roll])
        self.conquest = self.amount = None
        if assault:
            self.assault, self._double_click_left = Assault(roll), DOUBLE_CLICK_SECONDS

    def _move(self, source: str, target: str, size: Size) -> None:
        state = self.state
        if size == "all":
            if self._queue.awaits_dice:
                raise Refused("illegal", gettext("Wait for the dice before you march."))
            armies = self.amount or spare_armies(state, source)
            self._queue.add(shortcuts.march(state, source, target, armies))
            self._reset()
        else:
            armies = MAX_MOVE_ARMIES if size == "three" else 1
            try:
                self._queue.add([Move(source=source, target=target, armies=armies)])
            except Refused as refusal:
                if target in shortcuts.paths(state, source):
                    advice = gettext("Choose March to go there.")
                    raise Refused("illegal", joined(" ", (refusal.translatable, advice))) from None
                raise
            self._suggest(source)
        self.moved = True

    def _leave_phase(self, actions: Sequence[AtWarAction]) -> None:
        if actions and self.can_order:
            with self._explained():
                self._queue.add(actions)
                self._reset()

    def _may_go_on(self, assault: Assault) -> bool:
        state, roll = self.state, assault.roll
        return (
            state.phase == "attack"
            and state.actions < MAX_ACTIONS_PER_TURN - 1
            and shortcuts.may_roll(state, roll.source, roll.target, self.floor)
        )

    def _roll_again(self, assault: Assault) -> None:
        self.assault = None
        if self._may_go_on(assault):
            with self._explained():
                self._queue.add([assault.roll])
                self.assault = Assault(assault.roll, assault.rolls + 1)

    def _on_conquest(self, source: str, target: str) -> None:
        if self.source == source:
            self.conquest, self.amount, self._clicked = (source, target), None, None
            self._suggest(source, target)

    def _suggest(self, *codes: str | None) -> None:
        """Select the first of these territories from which an order can be given, or none."""
        self.source = next((code for code in codes if code and targets(self.state, code)), None)

    def _reset(self) -> None:
        self.source = self._clicked = self.amount = self.assault = self.conquest = None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Tell the player why an order in this block was refused."""
        try:
            yield
        except Refused as refusal:
            self._table.warn(refusal.translatable)
