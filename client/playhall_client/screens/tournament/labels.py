"""The words and the small marks that every view of a tournament uses."""

from collections.abc import Iterable
from functools import lru_cache

from playhall.catalog import games
from playhall.i18n import gettext, pgettext
from playhall.protocol.tournaments import TournamentInfo
from playhall.tournament import summary
from playhall.tournament.model import FINAL, THIRD_PLACE, Format, Pairing
from playhall_client.base.colour import WHITE, Colour
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import bot_name
from playhall_client.i18n.formats import joined
from playhall_client.look import looks
from playhall_client.screens.words import game_title, side_name
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.name_link import name_link

FORMATS: dict[Format, str] = {
    "knockout": gettext("Knockout"),
    "league": gettext("League"),
    "groups": gettext("Groups"),
}
GAME_NIGHT = gettext("Game night")
LIVE = theme.GOLD
_CACHE_SIZE = 1024

DrawnName = tuple[int, Rect]
"""An entrant's number, and where their name was drawn."""

_STAGES = {
    FINAL: pgettext("stage", "Final"),
    THIRD_PLACE: gettext("Third place"),
    "semi-final": gettext("Semi-final"),
    "quarter-final": gettext("Quarter-final"),
    "groups": gettext("Groups"),
}
_NUMBERED_STAGES = {
    "round": pgettext("tournament", "Round {number}"),
    "round of": gettext("Round of {number}"),
    "group": gettext("Group {number}"),
}
_TITLES_BY_KIND = {
    "knockout": gettext("{game} knockout"),
    "league": gettext("{game} league"),
    "cup": gettext("{game} cup"),
}


def stage_name(stage: str) -> str:
    """Return the name of a stage that travels as data, such as "semi-final" or "group 3"."""
    kind, _, number = stage.rpartition(" ")
    if kind in _NUMBERED_STAGES and number.isdecimal():
        return _NUMBERED_STAGES[kind].format(number=number)
    return _STAGES.get(stage) or stage.capitalize()


def tournament_title(title: str) -> str:
    """Return a title that a server made in English, marked. Any other is returned as it is."""
    if title == GAME_NIGHT:
        return GAME_NIGHT
    name, _, kind = title.rpartition(" ")
    for game in games().values():
        if game.competition and title in game.competition.presets.values():
            return gettext(title)
        if name == game.title and kind in _TITLES_BY_KIND:
            return _TITLES_BY_KIND[kind].format(game=name)
    return title


def round_title(info: TournamentInfo, number: int) -> str:
    last = [pairing for pairing in info.pairings if pairing.round == number][-1]
    if last.knockout:
        return stage_name(last.stage)
    if info.plan.format == "groups":
        return gettext("Groups, round {number}", number=number + 1)
    if len(info.plan.games) > 1:
        return gettext("Round {number}: {game}", number=number + 1, game=game_title(last.game))
    total = info.pairings[-1].round + 1
    return pgettext("tournament", "Round {number} of {total}", number=number + 1, total=total)


def entrant_name(info: TournamentInfo, number: int) -> str:
    """Return an entrant's name as it is shown. A person's name is never translated."""
    entrant = info.entrants[number]
    if entrant.player:
        return entrant.name
    if entrant.level:
        return _bot_entrant_name(entrant.name, entrant.level)
    return side_name(info.plan.games[0].game, entrant.name)


@lru_cache(_CACHE_SIZE)
def _bot_entrant_name(name: str, level: str) -> str:
    """Mark the names that a server gives its bots, such as "Hard bot" and "Hard bot 2"."""
    usual, (stem, _, count) = bot_name(level), name.rpartition(" ")
    if stem == usual and count.isdecimal():
        return joined(" ", [usual, count])
    return usual if name == usual else name


def scores(info: TournamentInfo, pairing: Pairing) -> list[str]:
    """Return each side's score as it is shown: the live one, the final one, or wins in a series."""
    live = info.live_match(pairing.number)
    if live and live.score and not pairing.results:
        by_entrant = dict(zip(live.seats, live.score, strict=False))
        return [str(by_entrant.get(side, "–")) for side in pairing.sides]
    if not pairing.results:
        return [""] * len(pairing.sides)
    return list(map(str, summary.score_of(pairing)))


def went_through(pairing: Pairing, side: int) -> bool:
    """Return whether a side has won a decided pairing, or goes on from it."""
    drawn = not pairing.places or max(pairing.places) == 1 < len(pairing.sides)
    final = pairing.stage == "final"
    return not drawn and pairing.place_of(side) <= (1 if final else pairing.advancing or 1)


def draw_entrant(
    ui: Ui,
    row: Rect,
    followed: FollowedTournament,
    number: int,
    style: theme.Style = theme.SMALL,
    colour: Colour = theme.INK,
) -> DrawnName:
    """Draw an entrant's badge and name. The player's own has the accent colour."""
    info = followed.info
    entrant, look = info.entrants[number], looks().get(info.plan.games[0].game)
    centre = row.cut_left(style.size, 6).centre
    if entrant.player or entrant.level:
        ui.paint.icon(centre, "user" if entrant.player else "bot", style.size - 2, theme.FAINT)
    elif look:
        outer, inner = look.badge(entrant.name)
        ui.paint.disc(centre, 0.42 * style.size, WHITE.faded(0.45))
        ui.paint.disc(centre, 0.42 * style.size - 0.9, outer)
        ui.paint.disc(centre, 0.15 * style.size, inner)
    ink = theme.ACCENT if number in followed.favourites else colour
    width = ui.paint.text(row, entrant_name(info, number), style, ink)
    return number, row.cut_left(width).centred(h=style.size + 2)


def link_entrants(
    ui: Ui, where: str, followed: FollowedTournament, names: Iterable[DrawnName]
) -> None:
    """Make the names of people and bots open their profiles.

    This is apart from `draw_entrant`, because a cached drawing can hold no widget.
    """
    for place, (number, rect) in enumerate(names):
        entrant = followed.info.entrants[number]
        if player := entrant.player or entrant.level:
            name_link(ui, f"{where}:{place}:{entrant.name}", rect, Mention(player, entrant.name))
