"""Decides who will speak about what has just happened, and to whom."""

from collections.abc import Sequence

from playhall.dice import Stream
from playhall.game import Event
from playhall.games.multiverse.happenings import COSMIC_EVENTS, pick_pair
from playhall.games.multiverse.model import State
from playhall.games.multiverse.relations import felt
from playhall.games.multiverse.story import Cue

URGENCY = (
    "reply", "bond", "transform", "answer", "feud", "event", "battle", "ally", "spare", "hold",
    "join", "finale", "last_words",
)  # fmt: skip
"""What can prompt a line, with the least urgent first."""
TONES = {
    "mourns": "fight", "feud": "fight", "lost": "train", "witnessed": "train",
    "thanks": "ally", "helped": "ally", "spared": "ally", "bond": "ally", "holds": "ally",
    **dict.fromkeys(COSMIC_EVENTS.values(), "explore"),
}  # fmt: skip
"""The tone of a reaction, by its topic. Any other is in the tone `discuss`."""
_MOMENTOUS = URGENCY.index("join")
"""From this urgency, a cue waits longer, and its reply comes before any smaller news."""
REPLY_CHANCE = 0.6
"""The chance that a reaction to an everyday event gets a reply."""


def notice(state: State, events: Sequence[Event], draws: Stream) -> None:
    """Add a cue for each of these events that someone would speak about."""
    cues = state.story.cues
    for event in events:
        if len(state.living()) < 2 or not (cue := _cue_for(state, event, events, draws)):
            continue
        kind = event["type"]
        cue.urgency, cue.tone = URGENCY.index(kind), TONES.get(cue.topic, "discuss")
        cue.wait = 2 if cue.urgency >= _MOMENTOUS else 1
        # Only the latest and most telling thing about a battle is spoken of.
        if kind in ("ally", "spare", "last_words"):
            cues.pop("battle", None)
        cues["battle" if kind in ("ally", "spare") else kind] = cue


def next_cue(state: State) -> Cue | None:
    """Remove and return the most urgent cue whose characters are alive, or in a tie the newest.

    Every other cue has then waited for one more line, and is dropped if that is too long.
    """
    living, story = state.living(), state.story
    cues = {k: c for k, c in story.cues.items() if c.speaker in living and c.listener in living}
    chosen = max(reversed(cues.values()), key=lambda cue: cue.urgency, default=None)
    for cue in cues.values():
        cue.wait -= 1
    story.cues = {kind: cue for kind, cue in cues.items() if cue is not chosen and cue.wait >= 0}
    return chosen


def expect_reply(state: State, cue: Cue) -> None:
    """Give the listener the next word, unless something more urgent happens first."""
    if cue.reply:
        answers = cue.reply == "answer"
        usual = URGENCY.index("answer" if answers else "reply")
        state.story.cues["reply"] = Cue(
            topic=cue.reply,
            speaker=cue.listener,
            listener=cue.speaker,
            about=cue.about,
            tone=cue.tone if answers else TONES.get(cue.reply, "discuss"),
            urgency=cue.urgency if cue.urgency >= _MOMENTOUS else usual,
        )


def _cue_for(state: State, event: Event, step: Sequence[Event], draws: Stream) -> Cue | None:
    def exchange(topic: str, speaker: str, reply: str, listener: str, about: str = "") -> Cue:
        cue = Cue(topic=topic, speaker=speaker, listener=listener, about=about)
        cue.reply = reply if draws.chance(REPLY_CHANCE) else None
        return cue

    def someone_but(name: str) -> str:
        return draws.choice([other for other in state.living() if other != name])

    match event:
        case {"type": "battle", "who": winner, "other": loser, "defeated": False}:
            if draws.chance(0.5):
                return exchange("won", winner, "lost", loser)
            return exchange("lost", loser, "won", winner)
        case {"type": "last_words", "who": fallen}:
            return _mourning(state, fallen, step)
        case {"type": "join", "who": name}:
            return Cue(topic="greets", speaker=someone_but(name), listener=name, reply="arrives")
        case {"type": "transform", "who": name, "form": form, "again": again}:
            topic, witness = "surged" if again else "transformed", someone_but(name)
            if draws.chance(0.5):
                return exchange(topic, name, "witnessed", witness, form)
            return exchange("witnessed", witness, topic, name, form)
        case {"type": "event", "text": text}:
            one, other = pick_pair(state, draws)
            return exchange(COSMIC_EVENTS[text], one, COSMIC_EVENTS[text], other)
        case {"type": "ally", "who": ally, "other": friend, "won": True}:
            return exchange("thanks", friend, "helped", ally)
        case {"type": "spare", "who": winner, "other": loser}:
            return Cue(topic="spared", speaker=loser, listener=winner)
        case {"type": "feud", "who": one, "other": other}:
            return exchange("feud", one, "feud", other)
        case {"type": "bond", "who": one, "other": other}:
            return exchange("bond", one, "bond", other)
        case {"type": "hold" | "finale" as kind}:
            (one, other), topic = pick_pair(state, draws), "holds" if kind == "hold" else "finale"
            return Cue(topic=topic, speaker=one, listener=other, reply=topic)
    return None


def _mourning(state: State, fallen: str, step: Sequence[Event]) -> Cue:
    """Have the fallen's best friend reproach the winner, unless all who are left helped to win."""
    winner = state.story.falls[fallen].winner
    helpers = [event["who"] for event in step if event["type"] == "ally" and event["won"]]
    if mourners := [name for name in state.living() if name != winner and name not in helpers]:
        friend = max(mourners, key=lambda name: felt(state, name, fallen).friendship)
        return Cue(topic="mourns", speaker=friend, listener=winner, about=fallen, reply="felled")
    return Cue(topic="complicit", speaker=helpers[0], listener=winner, about=fallen)
