"""The templates of all that the rules write besides the script.

Worlds, events and replays hold only the finished English. The window recognises it by these
templates in order to translate it, so a sentence that is reworded stays English in older worlds.
"""

from collections.abc import Sequence
from enum import Enum

from playhall.i18n import ngettext, pgettext

FIRST_LINE = "The multiverse feels unstable."
FALLBACK = "I need a moment to think, {other}."


class Template(Enum):
    """A text with placeholders. The name of a placeholder says what kind of value it takes."""

    def fill(self, **values: object) -> str:
        return str(self.value).format(**values)


class Speech(Template):
    """A spoken line, as the feed and the two characters' memories have it."""

    REPORTED = "{name} to {other}: {line}"
    SAID = "To {other}: {line}"
    HEARD = "{name}: {line}"


class Report(Template):
    """A sentence of the feed."""

    JOINED = "{name} steps out of the portal."
    FOUGHT = "{name} vs {other}: {winner} wins, and gains {gain} power."
    DEFEATED = "{name} is defeated."
    LAST_WORDS = "{name}’s last words: “{line}”"
    TRANSFORMED = "{name} transforms: {form}, +{gain} power."
    FELL_BACK = "{name} found nothing new to say, and fell back on a stock line."
    ACCEPTED = "{name} takes up {other}’s challenge."
    PICKED_A_FIGHT = "{name} picks a fight with {other} (rivalry {level})."
    ANGRY = "Anger drives {name}: {change} strength."
    AFRAID = "Fear shakes {name}: {change} strength."
    HELPED = "{name} fights beside {other} (trust {level})."
    SPARED = "{name} spares {other} (trust {level})."
    FEUD = "The feud between {name} and {other} wears on the timeline: {change} stability."
    BOND = "The bond between {name} and {other} steadies the timeline: {change} stability."
    FINALE = "The finale begins. They will fight until one is left, or all trust each other."
    HELD = "{names} hold the timeline together: {held} of {rounds}."
    MENDED = "{names} have mended the timeline. The world lives on."
    ALL_SAID = "{messages} have been said. The world rests."
    ONE_LEFT = "{name} is left standing. The world ends."
    NOBODY_LEFT = "Nobody is left standing. The world ends."
    SAVED = "The world is saved, at tick {tick}."
    PATCHED = "The world was patched."
    REBUILT = "The world was rebuilt."
    NOT_LOADED = "Error: the saved world could not be loaded. It is kept aside, and this is new."


class Tale(Template):
    """A sentence of the chronicle."""

    BEGAN = "It began with {names}."
    BEGAN_EMPTY = "It began with nobody."
    BROUGHT = "Then the portal brought {names}."
    EVEN = "{name} and {other} fought {times}, and neither got ahead."
    WON_ALL = "{name} and {other} fought {times}, and {winner} won every time."
    WON_MOST = "{name} and {other} fought {times}, and {winner} won {won} of those battles."
    AIDED = "{name} came to {other}’s aid {times}."
    CLOSEST = "No two trusted each other more than {name} and {other}."
    FELL = "{name} fell to {winner} at tick {tick}."
    FELL_TO_FRIEND = "{name} fell to a friend, {winner}, at tick {tick}."
    FELL_IN_TURN = "{name}, who had ended {names}, fell in turn to {winner} at tick {tick}."
    FELL_SECOND = "{winner} went on to end {name} at tick {tick}."
    FELL_THIRD = "{name} became the third to fall to {winner} at tick {tick}."
    FELL_FOURTH = "{name} became the fourth to fall to {winner} at tick {tick}."
    FELL_UNRECORDED = "{names} fell along the way."
    LAST_WORDS = "{name}’s last words were: “{line}”"
    MENDED = "In the end {names} chose trust, and mended the timeline."
    STILL_THERE = "{names} were still there when all had been said."
    NOBODY_LEFT = "Nobody was left."
    ALONE = "{name} stood alone, with {battles} won."
    ALONE_IN_FORM = "{name} stood alone, in the form {own_form}, with {battles} won."
    """A patch may have given the character any form, whereas `{form}` is one of the cast's."""


class Broke(Template):
    """The chronicle's sentence on the timeline's breaking. It is translated with its `Cause`."""

    PLAIN = "The timeline broke at tick {tick}, when {cause}."
    WITH_FINALE = "The timeline broke at tick {tick}, when {cause}, and the finale began."


class Cause(Template):
    """What broke the timeline. That of a cosmic event is named after the event's topic."""

    BATTLE = "{winner} beat {other}"
    FORM = "{name} called on {form}"
    FEUD = "the feud of {name} and {other} grew too heavy"
    CRACK = "the sky cracked open"
    ENTITY = "a god-like entity appeared"
    COLLAPSE = "reality began to collapse"
    ARTIFACT = "an ancient artifact awoke"
    DEAD = "the dead began to return"


def whole_sentences() -> list[str]:
    """Return the template of every sentence of the feed and the chronicle."""
    breaks = [broke.fill(tick="{tick}", cause=cause.value) for broke in Broke for cause in Cause]
    return [*(template.value for template in (*Report, *Tale)), *breaks]


def listed(names: Sequence[str]) -> str:
    """Return names as in "Goku, Vegeta and Naruto"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def times(count: int) -> str:
    words = {1: pgettext("how often", "once"), 2: pgettext("how often", "twice")}
    return words.get(count) or ngettext("{count} time", "{count} times", count)


def battles(count: int) -> str:
    return ngettext("{count} battle", "{count} battles", count)


def messages(count: int) -> str:
    return ngettext("{count} message", "{count} messages", count)
