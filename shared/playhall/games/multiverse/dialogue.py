"""Dialogue: one character speaks to another, which changes their emotions and relationship."""

from typing import NamedTuple

from playhall.dice import Stream
from playhall.game import Event
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.happenings import adjust, pick_pair, report
from playhall.games.multiverse.model import MEMORY, SUMMARY_LINES, Character, Relationship, World


class Tone(NamedTuple):
    """The effects of speaking in one tone."""

    emotions: dict[str, int]
    """The changes to the speaker's emotions."""
    relationship: dict[str, int]
    """The changes to the relationship of each character with the other."""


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
STRONG_FEELING = 70
"""Fear, rivalry or trust at this level or above makes a character add an aside."""
LOW_STABILITY = 35
"""Below this stability, the characters begin to speak about the timeline."""
ATTEMPTS = 6
"""The number of tries at finding an opening line that is not in the speaker's memory."""
FALLBACK = "I need a moment to think, {other}."
_SUMMARY_CHARS = 60
"""The number of characters of each line that a summary keeps."""


def speak(world: World, draws: Stream) -> list[Event]:
    name, other = pick_pair(world, draws)
    speaker, listener = world.characters[name], world.characters[other]
    tone, events = draws.choice(list(TONES)), []
    relationship = speaker.relationships.setdefault(other, Relationship())
    line = _compose(world, name, other, tone, draws)
    if line is None:
        events.append(
            report(
                world, "retry", f"{name} found nothing new to say, and fell back on a stock line."
            )
        )
        line = FALLBACK.format(other=other)
    adjust(speaker.emotions, **TONES[tone].emotions)
    for side in (relationship, listener.relationships.setdefault(name, Relationship())):
        adjust(side, **TONES[tone].relationship)
    _remember(speaker, f"To {other}: {line}")
    _remember(listener, f"{name}: {line}")
    world.line, world.messages = f"{name} to {other}: {line}", world.messages + 1
    return [
        *events,
        report(world, "dialogue", world.line, who=name, other=other, tone=tone, line=line),
    ]


def _compose(world: World, name: str, other: str, tone: str, draws: Stream) -> str | None:
    """Return a line made of an opening, a tone and perhaps an aside, or `None` if none is new."""
    role, speaker = roles()[name], world.characters[name]
    openings = (draws.choice(role.lines).format(other=other) for _ in range(ATTEMPTS))
    opening = next((o for o in openings if not _remembers(speaker, o)), None)
    if opening is None:
        return None
    relationship = speaker.relationships[other]
    pressing = {
        "fear": speaker.emotions.fear >= STRONG_FEELING,
        "rivalry": relationship.rivalry >= STRONG_FEELING,
        "trust": relationship.trust >= STRONG_FEELING,
        "unstable": world.stability < LOW_STABILITY and draws.chance(0.35),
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
        character.summary = " | ".join(
            said[:_SUMMARY_CHARS] for said in character.memory[-SUMMARY_LINES:]
        )
