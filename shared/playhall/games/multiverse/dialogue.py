"""One character speaks to another, and both are changed by it."""

from typing import NamedTuple

from playhall.dice import Stream
from playhall.game import Event
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.happenings import pair, report, shift
from playhall.games.multiverse.model import MEMORY, SUMMARISED, Character, Relationship, World


class Tone(NamedTuple):
    emotions: dict[str, int]
    """The speaker's."""
    relationship: dict[str, int]
    """Of each to the other."""


TONES = {
    "ally": Tone({"joy": 4, "anger": -3, "fear": -3}, {"trust": 5, "friendship": 4, "rivalry": -2}),
    "fight": Tone(
        {"anger": 6, "pride": 2, "joy": -2}, {"trust": -4, "friendship": -3, "rivalry": 6}
    ),
    "discuss": Tone(
        {"anger": -2, "fear": -1, "pride": -2}, {"trust": 2, "friendship": 1, "rivalry": -1}
    ),
    "explore": Tone(
        {"joy": 2, "fear": 4, "pride": -1}, {"trust": 1, "friendship": 2, "rivalry": -1}
    ),
    "train": Tone({"pride": 3, "joy": -1, "fear": -2}, {"trust": 1, "friendship": 1, "rivalry": 3}),
}
HIGH = 70
FAILING = 35
"""Below this much stability, the characters begin to speak of it."""
ATTEMPTS = 6
"""At finding a line that the speaker does not remember having just said."""
FALLBACK = "I need a moment to think, {other}."
_GIST = 60


def speak(world: World, draws: Stream) -> list[Event]:
    name, other = pair(world, draws)
    speaker, listener = world.characters[name], world.characters[other]
    tone, events = draws.choice(list(TONES)), []
    bond = speaker.relationships.setdefault(other, Relationship())
    line = _compose(world, name, other, tone, draws)
    if line is None:
        events.append(
            report(
                world, "retry", f"{name} found nothing new to say, and fell back on a stock line."
            )
        )
        line = FALLBACK.format(other=other)
    shift(speaker.emotions, **TONES[tone].emotions)
    for side in (bond, listener.relationships.setdefault(name, Relationship())):
        shift(side, **TONES[tone].relationship)
    _remember(speaker, f"To {other}: {line}")
    _remember(listener, f"{name}: {line}")
    world.line, world.messages = f"{name} to {other}: {line}", world.messages + 1
    return [
        *events,
        report(world, "dialogue", world.line, who=name, other=other, tone=tone, line=line),
    ]


def _compose(world: World, name: str, other: str, tone: str, draws: Stream) -> str | None:
    role, speaker = roles()[name], world.characters[name]
    openings = (draws.choice(role.lines).format(other=other) for _ in range(ATTEMPTS))
    opening = next((o for o in openings if not _remembers(speaker, o)), None)
    if opening is None:
        return None
    bond = speaker.relationships[other]
    pressing = {
        "fear": speaker.emotions.fear >= HIGH,
        "rivalry": bond.rivalry >= HIGH,
        "trust": bond.trust >= HIGH,
        "unstable": world.stability < FAILING and draws.chance(0.35),
    }
    parts = [opening, draws.choice(role.tones[tone])]
    if moods := [mood for mood, felt in pressing.items() if felt]:
        parts.append(draws.choice(role.asides[draws.choice(moods)]))
    return " ".join(part for part in parts if not _remembers(speaker, part))


def _remembers(character: Character, words: str) -> bool:
    return any(words in said for said in character.memory)


def _remember(character: Character, line: str) -> None:
    character.memory = [*character.memory, line][-MEMORY:]
    if len(character.memory) == MEMORY:
        character.summary = " | ".join(said[:_GIST] for said in character.memory[-SUMMARISED:])
