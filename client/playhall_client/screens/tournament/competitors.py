"""The words and the drop-down list for a game's own competitors, such as nations."""

from collections.abc import Mapping

from playhall.competition import Competition
from playhall.i18n import gettext
from playhall.text import fold
from playhall_client.base.rect import Rect
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.fields import Select

ADD, ADOPT, PICKED = "Add a {noun}", "Adopt a {noun}", "{Noun}s that you pick"
"""The sentences about a competition. Each is looked up whole, with its noun filled in."""
BUILT_IN_TEXTS = (
    gettext("Add a nation"),
    gettext("Adopt a nation"),
    gettext("Nations that you pick"),
    gettext("Won on penalties"),
    gettext("World cup"),
    gettext("World cup 2026"),
    gettext("World cup 2022"),
    gettext("European cup"),
    gettext("South American cup"),
    gettext("African cup"),
    gettext("Asian cup"),
    gettext("North American cup"),
    gettext("Oceanian cup"),
)
"""This puts the built-in games' sentences and presets in the catalogue. A plug-in has its own."""


def about(competition: Competition, sentence: str) -> str:
    """Return `ADD`, `ADOPT` or `PICKED` for a competition, marked for translation."""
    english = sentence.format(noun=competition.noun, Noun=competition.noun.title())
    return gettext(english)


class CompetitorSelect:
    """A drop-down list that shows a prompt while nothing is chosen.

    A competitor is found by its name in the window's language, and by its English one.
    """

    def __init__(self) -> None:
        self._select = Select(self._search)
        self._names: Mapping[str, str] = {}

    def draw(
        self, ui: Ui, name: str, rect: Rect, names: Mapping[str, str], prompt: str, chosen: str = ""
    ) -> str | None:
        """Return the competitor that has just been picked, if it is not the `chosen` one."""
        self._names = names
        picked = self._select.draw(ui, name, rect, names, chosen)
        if not chosen:
            row = rect.inset(12, 0)
            row.cut_right(18)
            ui.paint.text(row, prompt, theme.BODY if rect.h >= theme.CONTROL else theme.SMALL)
        return None if picked == chosen else picked

    def _search(self, query: str) -> list[str]:
        wanted = fold(query)
        return [name for name in self._names if wanted in fold(name)]
