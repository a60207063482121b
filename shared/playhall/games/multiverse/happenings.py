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
    World,
)

COSMIC_EVENTS = (
    "A dimensional crack opens in the sky.",
    "A god-like entity appears nearby.",
    "Reality begins collapsing.",
    "An ancient artifact awakens.",
    "The dead begin returning.",
)
DEFEAT_CHANCE = 0.15
"""The chance that the loser of a battle is defeated, and so no longer alive."""
POWER_SWING = 500
"""In a battle, each fighter's power varies at random by up to this much."""


def report(world: World, kind: Kind, text: str, **details: object) -> Event:
    """Add a line to the world's feed, and return it as an event."""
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
    return report(world, "join", f"{name} steps out of the portal.", who=name)


def battle(world: World, draws: Stream) -> Event:
    """Let two characters fight. The winner gains power, and the world loses stability."""
    names = pick_pair(world, draws)
    first, second = (
        world.characters[name].power + draws.between(-POWER_SWING, POWER_SWING) for name in names
    )
    winner, loser = names if first >= second else names[::-1]
    gain = draws.between(100, 700)
    _add_power(world.characters[winner], gain)
    world.characters[winner].wins += 1
    adjust(world.characters[loser].emotions, anger=6, fear=8)
    adjust_stability(world, -draws.between(4, 10))
    spared = world.mercy and len(world.living()) == 2 and bool(world.absent())
    defeated = draws.chance(DEFEAT_CHANCE) and not spared
    world.characters[loser].alive = not defeated
    text = f"{names[0]} vs {names[1]}: {winner} wins, and gains {gain} power."
    text += f" {loser} is defeated." if defeated else ""
    return report(world, "battle", text, who=winner, other=loser, defeated=defeated)


def transform(world: World, draws: Stream) -> Event:
    name = draws.choice(world.living())
    character, gain = world.characters[name], draws.between(2000, 5000)
    character.form = draws.choice(roles()[name].forms)
    _add_power(character, gain)
    adjust_stability(world, -draws.between(2, 5))
    return report(
        world, "transform", f"{name} transforms: {character.form}, +{gain} power.", who=name
    )


def cosmic_event(world: World, draws: Stream) -> Event:
    world.event = text = draws.choice(COSMIC_EVENTS)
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
