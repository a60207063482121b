"""The text of the log, the hints, the review and the help panel."""

from collections.abc import Sequence
from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.atwar.checks import PHASE_NAMES
from playhall.games.atwar.model import ROUND_LIMIT, AtWarEvent, Ended, Forfeited, Marched, WentOut
from playhall_client.games.atwar.choices import Choice
from playhall_client.games.atwar.log_lines import RunLine, places
from playhall_client.games.atwar.names import BONUSES, NAMES
from playhall_client.look import BEGAN, Cast, Line, gettext, joined, ngettext

HELP = (
    (
        gettext("The aim"),
        gettext("Own all 17 territories. A turn has three phases, and you can end it in any."),
    ),
    (
        PHASE_NAMES["reinforce"],
        gettext(
            "Click your own territories to place troops: one for every three territories, at least "
            "3, and a bonus for each whole continent ({bonuses}). Troops that you leave unplaced "
            "are lost.",
            bonuses=joined(", ", BONUSES.values()),
        ),
    ),
    (
        PHASE_NAMES["attack"],
        gettext(
            "Click a territory of yours with 2 armies or more, then a neighbouring enemy. Each "
            "click is one roll, of up to three dice against two. Highest meets highest, a tie goes "
            "to the defender, and each loser gives up an army. Point at a target to see the odds."
        ),
    ),
    (
        PHASE_NAMES["move"],
        gettext(
            "Click a territory of yours, then a friendly neighbour, to move one army, or three "
            "with Shift. One always stays behind."
        ),
    ),
    (
        gettext("Shortcuts"),
        gettext(
            "Hold a territory to place troop after troop, and attack straight after the last. With "
            "the switch on All, one click places every troop, rolls until conquest or your floor, "
            "or marches armies along a path of your territories. The number beside it takes fewer. "
            "After a conquest, Follow up brings in the armies that were left behind."
        ),
    ),
    (
        gettext("Controls"),
        gettext(
            "Drag to rotate, and use the wheel to zoom. The arrows or WASD point at a territory, "
            "and Space or Enter clicks it. Q turns the switch, − and + set its number, F follows "
            "up, and Esc stops the dice. 1, 2 and 3 go to a phase; N is Next Phase; E is End Turn."
        ),
    ),
)


def advise(action: Data, view: Data, cast: Cast) -> str:
    match action:
        case {"type": "reinforce", "territory": code}:
            return gettext("Hint: reinforce {territory}.", territory=NAMES[code])
        case {"type": "attack", "source": source, "target": target}:
            text = gettext("Hint: attack {territory} from {source}.")
            return text.format(territory=NAMES[target], source=NAMES[source])
        case {"type": "move", "source": source, "target": target, "armies": count}:
            return ngettext(
                "Hint: move {count} army from {source} to {target}.",
                "Hint: move {count} armies from {source} to {target}.",
                count,
                source=NAMES[source],
                target=NAMES[target],
            )
        case {"type": "next_phase"} if view["phase"] == "move":
            return gettext("Hint: press Next Phase. The phases go round, so you can attack again.")
        case {"type": "next_phase"}:
            return gettext("Hint: press Next Phase.")
    return gettext("Hint: end your turn.")


def describe(actions: Sequence[Data], view: Data, cast: Cast) -> str:
    """Put a placement, a fight, the end of a turn, or a plan of several into a few words.

    A plan is a list of steps, each of which is a whole instruction.
    """
    choice, steps = Choice.of(actions), list[str]()
    if placed := sum(choice.placed.values()):
        where = places(list(choice.placed))
        steps.append(gettext("place {troops} on {places}", troops=placed, places=where))
    if view["troops"] > placed and any(action["type"] != "reinforce" for action in actions):
        lost = view["troops"] - placed
        steps.append(ngettext("forfeit {count} troop", "forfeit {count} troops", lost))
    if choice.attacks:
        steps.append(_describe_attacks(choice))
    elif gains := [code for code, change in choice.moved.items() if change > 0]:
        steps.append(gettext("move armies to {places}", places=places(gains)))
    if choice.ends_turn:
        steps.append(gettext("end the turn"))
    plan, *later = steps or [gettext("go to the next phase")]
    for step in later:
        plan = gettext("{steps}, then {step}", steps=plan, step=step)
    return plan.capitalize()


def _describe_attacks(choice: Choice) -> str:
    (source, target), *later = choice.attacks
    name = NAMES[target]
    if len(later) > 1:
        return gettext("attack {territory}, then {others} more", territory=name, others=len(later))
    if later:
        return gettext("attack {territory}, then {other}", territory=name, other=NAMES[later[0][1]])
    if choice.placed:
        return gettext("attack {territory}", territory=name)
    return gettext("attack {territory} from {source}", territory=name, source=NAMES[source])


def narrate(raw_event: Event, view: Data, cast: Cast) -> Line | None:
    if raw_event is BEGAN:
        return _turn(view["seat"], view["round"], view["troops"], 0, cast)
    event = as_type(AtWarEvent, raw_event)
    if event["type"] == "ended":
        return Line(_ending(event, cast), "highlight", event["winner"])
    seat = event["seat"]
    if event["type"] == "turn":
        return _turn(seat, event["round"], event["troops"], event["bonus"], cast)
    if event["type"] == "reinforced" or event["type"] == "rolled" or event["type"] == "moved":
        return RunLine.of(event, cast)
    if event["type"] == "forfeited":
        return Line(_forfeit(event, cast), "warning", seat)
    if event["type"] == "conquered":
        return Line(_conquest(event, cast), "highlight", seat)
    if event["type"] == "eliminated" or event["type"] == "resigned":
        return Line(_departure(event, cast), "highlight", seat)
    return None


def _turn(seat: int, number: int, income: int, bonus: int, cast: Cast) -> Line:
    if seat == cast.you and bonus:
        text = ngettext(
            "Round {round}. Your turn: {count} troop ({bonus} for continents).",
            "Round {round}. Your turn: {count} troops ({bonus} for continents).",
            income,
            round=number,
            bonus=bonus,
        )
    elif seat == cast.you:
        text = ngettext(
            "Round {round}. Your turn: {count} troop.",
            "Round {round}. Your turn: {count} troops.",
            income,
            round=number,
        )
    elif bonus:
        text = ngettext(
            "Round {round}. {name}’s turn: {count} troop ({bonus} for continents).",
            "Round {round}. {name}’s turn: {count} troops ({bonus} for continents).",
            income,
            round=number,
            name=cast.name(seat),
            bonus=bonus,
        )
    else:
        text = ngettext(
            "Round {round}. {name}’s turn: {count} troop.",
            "Round {round}. {name}’s turn: {count} troops.",
            income,
            round=number,
            name=cast.name(seat),
        )
    return Line(text, "highlight", seat)


def _forfeit(event: Forfeited, cast: Cast) -> str:
    if event["seat"] == cast.you:
        return ngettext(
            "Warning: You forfeit {count} unplaced troop.",
            "Warning: You forfeit {count} unplaced troops.",
            event["troops"],
        )
    return ngettext(
        "Warning: {name} forfeits {count} unplaced troop.",
        "Warning: {name} forfeits {count} unplaced troops.",
        event["troops"],
        name=cast.name(event["seat"]),
    )


def _conquest(event: Marched, cast: Cast) -> str:
    if event["seat"] == cast.you:
        return ngettext(
            "You conquered {territory} with {count} army.",
            "You conquered {territory} with {count} armies.",
            event["armies"],
            territory=NAMES[event["target"]],
        )
    return ngettext(
        "{name} conquered {territory} with {count} army.",
        "{name} conquered {territory} with {count} armies.",
        event["armies"],
        name=cast.name(event["seat"]),
        territory=NAMES[event["target"]],
    )


def _departure(event: WentOut, cast: Cast) -> str:
    yours, name = event["seat"] == cast.you, cast.name(event["seat"])
    if event["type"] == "resigned":
        return gettext("You resigned.") if yours else gettext("{name} resigned.", name=name)
    if yours:
        return gettext("You are out of the game.")
    return gettext("{name} is out of the game.", name=name)


def _ending(event: Ended, cast: Cast) -> str:
    if event["winner"] is None:
        verdict = gettext("It is a draw.")
    elif event["winner"] == cast.you:
        verdict = gettext("You win the world!")
    else:
        verdict = gettext("{name} wins the world!", name=cast.name(event["winner"]))
    limit = ngettext("{count} round is up.", "{count} rounds are up.", ROUND_LIMIT)
    return joined(" ", (limit, verdict)) if event["capped"] else verdict
