"""The words that a game keeps as data: its units, and its options' titles and labels."""

from playhall.i18n import Translatable, gettext, ngettext


def looked_up(text: str) -> str:
    """Return a game's text so that it is translated if a catalogue has it."""
    return text if isinstance(text, Translatable) else gettext(text)


def match_length(count: int, unit: str, *, capped: bool) -> str:
    """Return a phrase such as "After 23 turns", given a game's `length_unit`."""
    match unit, capped:
        case "turns", False:
            return ngettext("After {count} turn", "After {count} turns", count)
        case "turns", True:
            return ngettext("At the limit of {count} turn", "At the limit of {count} turns", count)
        case "rounds", False:
            return ngettext("After {count} round", "After {count} rounds", count)
        case "rounds", True:
            return ngettext(
                "At the limit of {count} round", "At the limit of {count} rounds", count
            )
        case "ticks", False:
            return ngettext("After {count} tick", "After {count} ticks", count)
        case "ticks", True:
            return ngettext("At the limit of {count} tick", "At the limit of {count} ticks", count)
    unit = looked_up(unit.removesuffix("s") if count == 1 else unit)
    if capped:
        return gettext("At the limit of {count} {unit}", count=count, unit=unit)
    return gettext("After {count} {unit}", count=count, unit=unit)
