"""The guided turn: what a new player should do next, worked out from the board."""

from collections.abc import Mapping

from playhall.games.domination.battle import chance_of_taking
from playhall.games.domination.model import State, square_name
from playhall_client.games.domination.orders import promising_orders
from playhall_client.kit import Instruction, Rect


def instruction_for(state: State, source: int | None, widgets: Mapping[str, Rect]) -> Instruction:
    """Take the selected square, and the rectangles of this frame's controls by name."""

    def at(square: int, text: str) -> Instruction:
        name = square_name(square, state.width)
        return Instruction(text.format(name=name), widgets.get(f"square:{name}"))

    orders = promising_orders(state)
    if not orders:
        return Instruction(
            "No square is easy to take now. Press End Turn, and gain an army for each of yours.",
            widgets.get("end_turn"),
        )
    target = next((target for start, target in orders if start == source), None)
    if source is None or target is None:
        return at(orders[0][0], f"{_reason(state)} Click your square {{name}}.")
    attackers, defender = state.squares[source].armies, state.squares[target]
    if defender.owner is None:
        return at(target, "Click {name}, which is empty. All but one of your armies move there.")
    chance = chance_of_taking(attackers, defender.armies)
    return at(target, f"Click {{name}} to attack it. You have a {chance:.0%} chance of taking it.")


def _reason(state: State) -> str:
    if not state.ends:
        return "Take squares: each one earns you an army a turn."
    if state.actions_left == 1:
        return "This is your last action. New armies arrive where your actions end."
    return "Good. Any square with 2 armies or more can act, even one that just moved."
