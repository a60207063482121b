"""The outcomes of a battle, and the chance of each."""

from typing import Literal, NamedTuple

__all__ = ["chance_of_taking", "chances"]

Outcome = Literal["total_win", "partial_win", "draw", "partial_loss", "total_loss"]

DRAW_CHANCE = 0.1
"""The chance of a draw, against two or more defenders."""
STEAL_CHANCE = 0.5
"""The share of total wins that also take a second square."""


class After(NamedTuple):
    """The armies on the two squares after an action, and whether the target was taken."""

    source: int
    target: int
    taken: bool


def chances(attackers: int, defenders: int) -> dict[Outcome, float]:
    """Return the chance of each possible outcome, with the attacker's best first.

    `attackers` and `defenders` are all the armies on the two squares.
    """
    if defenders == 1:
        return (
            {"total_win": 1.0}
            if attackers > 2
            else {"total_win": 0.6, "draw": 0.2, "total_loss": 0.2}
        )
    odds = (attackers - 1) / (attackers - 1 + defenders)
    win, loss = (1 - DRAW_CHANCE) * odds, (1 - DRAW_CHANCE) * (1 - odds)
    if attackers == 2:  # A single attacking army cannot be halved, so nothing is partial.
        return {"total_win": win, "draw": DRAW_CHANCE, "total_loss": loss}
    return {
        "total_win": win / 2,
        "partial_win": win / 2,
        "draw": DRAW_CHANCE,
        "partial_loss": loss / 2,
        "total_loss": loss / 2,
    }


def chance_of_taking(attackers: int, defenders: int) -> float:
    odds = chances(attackers, defenders)
    return odds["total_win"] + odds.get("partial_win", 0.0)


def after(outcome: Outcome, attackers: int, defenders: int) -> After:
    """Return what an outcome leaves on the two squares."""
    match outcome:
        case "total_win":
            return After(1, attackers - 1, taken=True)
        case "partial_win":
            return After(1, _half(attackers) - 1, taken=True)
        case "draw":
            return After(attackers, defenders, taken=False)
        case "partial_loss":
            return After(_half(attackers), _half(defenders), taken=False)
        case "total_loss":
            return After(1, defenders, taken=False)


def decide(attackers: int, defenders: int, roll: float) -> Outcome:
    """Return the outcome for a roll from 0 up to 1. A lower roll is better for the attacker."""
    *others, (last, _) = chances(attackers, defenders).items()
    for outcome, chance in others:
        if (roll := roll - chance) < 0:
            return outcome
    return last


def _half(armies: int) -> int:
    return (armies + 1) // 2
