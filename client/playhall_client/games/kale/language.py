"""The game's own language, which its TR / EN switch chooses."""

from playhall.game import Data

LANGUAGES = {"tr": "TR", "en": "EN"}
"""The label of each side of the switch, by the language's code."""


def language_of(remembered: Data) -> str:
    """Return the language in the game's saved settings. Turkish is the default."""
    return "en" if remembered.get("language") == "en" else "tr"
