"""What the levels of bots are called."""

from playhall.i18n import gettext, pgettext

_LEVELS = {
    "easy": pgettext("level", "Easy"),
    "normal": pgettext("level", "Normal"),
    "hard": pgettext("level", "Hard"),
}


def level_name(level: str) -> str:
    """Return a word such as "Hard". A plug-in's own level is looked up in its catalogue."""
    return _LEVELS.get(level) or pgettext("level", level.title())


def bot_name(level: str) -> str:
    """Return a name such as "Hard bot"."""
    return gettext("{level} bot", level=level_name(level))
