"""Dialogue: one character speaks to another, which changes their emotions and relationship.

A line is a reaction to what has just happened, an answer to the last line, or else an opening.
"""

from itertools import permutations
from typing import NamedTuple

from playhall.dice import Stream
from playhall.game import Event
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.cues import expect_reply, next_cue
from playhall.games.multiverse.happenings import adjust, pick_pair, report
from playhall.games.multiverse.model import MEMORY, SUMMARY_LINES, Character, State
from playhall.games.multiverse.relations import Pair, felt, weighted_choice
from playhall.games.multiverse.sentences import FALLBACK, Report, Speech
from playhall.games.multiverse.story import Cue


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
PAIR_WEIGHT = 6
"""An opening for one particular listener is this many times as likely as another."""
RELUCTANCE = 120
"""The weight of refusing a proposal, against the listener's `_inclination` to its tone."""
_SUMMARY_CHARS = 60
"""The number of characters of each line that a summary keeps."""


def speak(state: State, draws: Stream) -> list[Event]:
    events = []
    if cue := next_cue(state):
        line = _answer(state, cue, draws) if cue.topic == "answer" else _react(state, cue, draws)
    elif cue := _choose_opening(state, draws):
        line = _open(state, cue, draws)
    else:
        name, other = pick_pair(state, draws)
        cue, line = (
            Cue(topic="fallback", speaker=name, listener=other),
            FALLBACK.format(other=other),
        )
        events.append(report(state, "retry", Report.FELL_BACK.fill(name=name)))
    expect_reply(state, cue)
    return [*events, _say(state, cue, line)]


def _say(state: State, cue: Cue, line: str) -> Event:
    name, other, tone = cue.speaker, cue.listener, TONES[cue.tone]
    adjust(state.characters[name].emotions, **tone.emotions)
    for side in (felt(state, name, other), felt(state, other, name)):
        adjust(side, **tone.relationship)
    _remember(state.characters[name], Speech.SAID.fill(other=other, line=line))
    _remember(state.characters[other], Speech.HEARD.fill(name=name, line=line))
    state.line = Speech.REPORTED.fill(name=name, other=other, line=line)
    state.messages += 1
    details = {"who": name, "other": other, "tone": cue.tone, "line": line, "topic": cue.topic}
    return report(state, "dialogue", state.line, **details)


def _choose_opening(state: State, draws: Stream) -> Cue | None:
    """Choose a speaker, a listener, an opening and a tone, or return `None` if nothing is new.

    No opening is used again until the living have used all that they can say to each other.
    """
    if not (choices := _new_openings(state)):
        state.story.forget([line for role in roles().values() for line in role.lines])
        if not (choices := _new_openings(state)):
            return None
    name, other = pair = draws.choice(list(choices))
    answers = roles()[name].lines
    weights = {line: PAIR_WEIGHT if len(answers[line]) == 1 else 1 for line in choices[pair]}
    opening = state.story.use(weighted_choice(weights, draws))
    tone = weighted_choice({tone: _inclination(state, name, other, tone) for tone in TONES}, draws)
    return Cue(
        topic="opening", speaker=name, listener=other, about=opening, tone=tone, reply="answer"
    )


def _new_openings(state: State) -> dict[Pair, list[str]]:
    """Return, for each speaker and listener who have any, the openings that would be new."""
    living, choices = state.living(), {}
    unused = {name: state.story.unused(list(roles()[name].lines)) for name in living}
    for name, other in permutations(living, 2):
        answers, memory = roles()[name].lines, "\n".join(state.characters[name].memory)
        possible = (line for line in unused[name] if other in answers[line])
        if lines := [line for line in possible if line.replace("{other}", other) not in memory]:
            choices[name, other] = lines
    return choices


def _inclination(state: State, name: str, other: str, tone: str) -> int:
    """Return the weight of a tone, from the speaker's personality and feeling for the listener."""
    tie = felt(state, name, other)
    feeling = {"ally": tie.trust, "fight": tie.rivalry, "explore": tie.friendship}.get(tone, 50)
    return roles()[name].temperament[tone] * (10 + feeling)


def _open(state: State, cue: Cue, draws: Stream) -> str:
    """Return an opening, with a proposal in the cue's tone and perhaps an aside."""
    role, speaker, story = roles()[cue.speaker], state.characters[cue.speaker], state.story
    tie = felt(state, cue.speaker, cue.listener)
    fallen = [name for name in story.falls if name not in state.living()]
    pressing = {
        "fear": speaker.emotions.fear >= STRONG_FEELING,
        "rivalry": tie.rivalry >= STRONG_FEELING and cue.tone != "ally",
        "trust": tie.trust >= STRONG_FEELING and cue.tone != "fight",
        "unstable": state.stability < LOW_STABILITY and draws.chance(0.25),
        "grief": bool(fallen) and draws.chance(0.15),
    }
    moods = [
        mood
        for mood, strong in pressing.items()
        if strong and not any(_remembers(speaker, aside) for aside in role.asides[mood])
    ]
    parts = [cue.about]
    # A line in the tone `discuss` only invites an answer, which a question does by itself.
    if cue.tone != "discuss" or not (moods or "?" in cue.about):
        parts.append(story.pick(role.tones[cue.tone], draws))
    if moods:
        parts.append(story.pick(role.asides[draws.choice(moods)], draws))
    return " ".join(parts).format(other=cue.listener, about=fallen[-1] if fallen else "")


def _answer(state: State, cue: Cue, draws: Stream) -> str:
    """Return the answer to an opening, and to its proposal. A refusal changes the cue's tone."""
    role = roles()[cue.speaker]
    # The opening is missing if the script has been edited since the world was stored.
    answer = roles()[cue.listener].lines.get(cue.about, {}).get(cue.speaker, FALLBACK)
    if cue.tone in role.agrees:
        inclination = _inclination(state, cue.speaker, cue.listener, cue.tone)
        agrees = draws.below(inclination + RELUCTANCE) < inclination
        answer += " " + state.story.pick((role.agrees if agrees else role.refuses)[cue.tone], draws)
        cue.tone = cue.tone if agrees else "discuss"
    return answer.format(other=cue.listener)


def _react(state: State, cue: Cue, draws: Stream) -> str:
    """Return a line on the cue's topic. One that was written for this pair comes first."""
    role, story = roles()[cue.speaker], state.story
    subject = cue.about if cue.topic == "mourns" else cue.listener
    personal = story.unused(role.pairs.get(subject, {}).get(cue.topic, []))
    line = story.pick(personal or role.reactions[cue.topic], draws)
    return line.format(other=cue.listener, about=cue.about)


def _remembers(character: Character, words: str) -> bool:
    return any(words in said for said in character.memory)


def _remember(character: Character, line: str) -> None:
    character.memory = [*character.memory, line][-MEMORY:]
    if len(character.memory) == MEMORY:
        character.summary = " | ".join(
            said[:_SUMMARY_CHARS] for said in character.memory[-SUMMARY_LINES:]
        )
