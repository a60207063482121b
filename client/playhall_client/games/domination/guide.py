"""The guided turn: what a new player should do next, worked out from the board."""

from collections.abc import Mapping

from playhall.games.domination.battle import chance_of_taking
from playhall.games.domination.model import State, square_name
from playhall_client.games.domination.orders import promising_orders
from playhall_client.kit import Instruction, Rect
from playhall_client.look import gettext, joined, percent


def next_instruction(state: State, source: int | None, widgets: Mapping[str, Rect]) -> Instruction:
    """Return what to do next, and what to highlight.

    `source` is the selected square. `widgets` has the rectangles of this frame's controls by name.
    """

    def name(square: int) -> str:
        return square_name(square, state.width)

    def at(square: int, text: str) -> Instruction:
        return Instruction(text, widgets.get(f"square:{name(square)}"))

    orders = promising_orders(state)
    if not orders:
        return Instruction(
            gettext(
                "No square is easy to take now. Press End Turn, and gain an army for each of yours."
            ),
            widgets.get("end_turn"),
        )
    target = next((target for start, target in orders if start == source), None)
    if source is None or target is None:
        click = gettext("Click your square {square}.", square=name(orders[0][0]))
        return at(orders[0][0], joined(" ", (_reason(state), click)))
    attackers, defender = state.squares[source].armies, state.squares[target]
    if defender.owner is None:
        text = gettext("Click {square}, which is empty. All but one of your armies move there.")
        return at(target, text.format(square=name(target)))
    chance = chance_of_taking(attackers, defender.armies)
    text = gettext("Click {square} to attack it. You have a {chance} chance of taking it.")
    return at(target, text.format(square=name(target), chance=percent(chance)))


def _reason(state: State) -> str:
    if not state.ends:
        return gettext("Take squares: each one earns you an army a turn.")
    if state.actions_left == 1:
        return gettext("This is your last action. New armies arrive where your actions end.")
    return gettext("Good. Any square with 2 armies or more can act, even one that just moved.")
