"""The words for a match's events, and for a hint."""

from typing import cast as as_type

from playhall.game import Data, Event
from playhall.games.atwar.model import ROUND_LIMIT, AtWarEvent, Ended, Forfeited, Marched, WentOut
from playhall_client.games.atwar.names import NAMES
from playhall_client.games.atwar.run_lines import RunLine
from playhall_client.look import BEGAN, Cast, Line, gettext, joined, ngettext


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
