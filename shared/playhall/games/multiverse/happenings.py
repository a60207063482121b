"""Everything that happens in a world except dialogue. Each changes the world and reports it."""

from playhall.dice import Stream
from playhall.game import Event
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.model import (
    FEED_LINES,
    HISTORY_EVENTS,
    MAX_POWER,
    Character,
    Emotions,
    Entry,
    Kind,
    Relationship,
    State,
    World,
)
from playhall.games.multiverse.sentences import Report

COSMIC_EVENTS = {
    "A dimensional crack opens in the sky.": "crack",
    "A god-like entity appears nearby.": "entity",
    "Reality begins collapsing.": "collapse",
    "An ancient artifact awakens.": "artifact",
    "The dead begin returning.": "dead",
}
"""Each cosmic event, and the topic of the characters' reactions to it."""
DEFEAT_CHANCE = 0.15
"""The chance that the loser of a battle is defeated, and so no longer alive."""
POWER_SWING = 500
"""In a battle, each fighter's power varies at random by up to this much."""


def report(world: World, kind: Kind, text: str, **details: object) -> Event:
    """Add a line to the world's feed, and return it as an event.

    The feed has a fixed set of kinds, so `details` may give the event a more exact `type`.
    """
    world.feed = [Entry(type=kind, text=text), *world.feed[: FEED_LINES - 1]]
    return {"type": kind, "text": text, **details}


def adjust(part: Emotions | Relationship, **changes: int) -> None:
    """Add the changes to the named levels, keeping each from 0 to 100."""
    for name, change in changes.items():
        setattr(part, name, _clamp_level(getattr(part, name) + change))


def adjust_stability(world: World, change: int) -> None:
    world.stability = _clamp_level(world.stability + change)


def pick_pair(world: World, draws: Stream) -> tuple[str, str]:
    """Return the names of two different living characters, chosen at random."""
    living = world.living()
    return living.pop(draws.below(len(living))), draws.choice(living)


def join(world: World, name: str, draws: Stream) -> Event:
    role = roles()[name]
    newcomer = Character(goal=role.goal, power=role.power, emotions=Emotions(**role.emotions))
    for other in (other for other in roles() if other in world.characters):
        newcomer.relationships[other] = _first_impression(draws)
        world.characters[other].relationships[name] = _first_impression(draws)
    world.characters[name] = newcomer
    return report(world, "join", Report.JOINED.fill(name=name), who=name)


def battle(state: State, draws: Stream) -> list[Event]:
    """Let two random characters fight. Power decides it, give or take `POWER_SWING`."""
    names = pick_pair(state, draws)
    first, second = (
        state.characters[name].power + draws.between(-POWER_SWING, POWER_SWING) for name in names
    )
    winner = names[0] if first >= second else names[1]
    return settle_battle(state, names, winner, draws.chance(DEFEAT_CHANCE), draws)


def settle_battle(
    state: State, names: tuple[str, str], winner: str, fatal: bool, draws: Stream
) -> list[Event]:
    """Give the winner power and take stability from the world. If `fatal`, the loser falls."""
    loser, gain = names[names[0] == winner], draws.between(100, 700)
    _add_power(state.characters[winner], gain)
    state.characters[winner].wins += 1
    adjust(state.characters[loser].emotions, anger=6, fear=8)
    adjust_stability(state, -draws.between(4, 10))
    protected = state.mercy and len(state.living()) == 2 and bool(state.absent())
    defeated = fatal and not protected
    state.characters[loser].alive = not defeated
    text = Report.FOUGHT.fill(name=names[0], other=names[1], winner=winner, gain=gain)
    text += " " + Report.DEFEATED.fill(name=loser) if defeated else ""
    events = [report(state, "battle", text, who=winner, other=loser, defeated=defeated)]
    if defeated:
        line = draws.choice(roles()[loser].reactions["last_words"])
        text = Report.LAST_WORDS.fill(name=loser, line=line)
        events.append(report(state, "battle", text, type="last_words", who=loser, line=line))
    return events


def transform(world: World, draws: Stream) -> Event:
    name = draws.choice(world.living())
    character, gain = world.characters[name], draws.between(2000, 5000)
    before, form = character.form, draws.choice(roles()[name].forms)
    character.form = form
    _add_power(character, gain)
    adjust_stability(world, -draws.between(2, 5))
    text = Report.TRANSFORMED.fill(name=name, form=form, gain=gain)
    return report(world, "transform", text, who=name, form=form, again=form == before)


def cosmic_event(world: World, draws: Stream) -> Event:
    world.event = text = draws.choice(list(COSMIC_EVENTS))
    world.history = [*world.history, text][-HISTORY_EVENTS:]
    adjust_stability(world, -draws.between(3, 8))
    for name in world.living():
        adjust(world.characters[name].emotions, fear=7)
    return report(world, "event", text)


def _first_impression(draws: Stream) -> Relationship:
    trust, friendship, rivalry = (draws.between(20, 70) for _ in range(3))
    return Relationship(trust=trust, friendship=friendship, rivalry=rivalry)


def _add_power(character: Character, gain: int) -> None:
    character.power = min(character.power + gain, MAX_POWER)


def _clamp_level(value: int) -> int:
    return max(0, min(100, value))
