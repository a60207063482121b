"""The card at the top of a tournament: your next match, the organiser's buttons, or the podium."""

from collections.abc import Callable
from functools import lru_cache, partial, reduce

from playhall.catalog import games
from playhall.i18n import gettext, ngettext, pgettext
from playhall.remote import Tournament
from playhall.text import fold
from playhall.tournament.model import Pairing
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.screens.notices import Choice, Notice
from playhall_client.screens.tournament.competitors import ADOPT, CompetitorSelect, about
from playhall_client.screens.tournament.labels import entrant_name, round_title, stage_name
from playhall_client.screens.words import countdown, game_title
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE
from playhall_client.ui.widgets.controls import (
    DANGER,
    PLAIN,
    PRIMARY,
    QUIET,
    button,
    button_width,
    caption,
    meter,
)
from playhall_client.ui.widgets.dialog import Dialog

_STEP_HEIGHTS = (66, 48, 34)
_PODIUM = 150
_sort_key = lru_cache(1024)(fold)


class StatusCard:
    def __init__(self, followed: FollowedTournament, show: Callable[[Dialog], None]) -> None:
        self._followed, self._show = followed, show
        self._adoption = CompetitorSelect()
        self._height = 0.0

    def draw(self, ui: Ui, column: Rect) -> None:
        """Draw the card, and cut it off the top of the column."""
        inside = ui.panel(column.cut_top(self._height + 24, theme.MARGIN), 12)
        top = inside.y
        if self._followed.info.phase == "finished":
            self._draw_podium(ui, inside)
        else:
            self._draw_next(ui, inside)
            self._draw_buttons(ui, inside)
            self._draw_adoption(ui, inside)
        ui.restless |= self._height != inside.y - top
        self._height = inside.y - top

    def _draw_next(self, ui: Ui, column: Rect) -> None:
        followed, info = self._followed, self._followed.info
        pairing, playing = followed.next_pairing(), set(followed.mine) & set(info.still_in)
        head = column.copy().cut_top(22)
        if playing:
            label = gettext("Withdraw")
            cell = head.cut_right(max(84, button_width(ui, label, style=theme.SMALL_STRONG) - 16))
            if button(ui, "withdraw", cell, label, finish=QUIET):
                self._confirm_withdrawal()
        if pairing:
            title = gettext("Your next match") if playing else gettext("Your next match to watch")
            headline = reduce(_versus, (entrant_name(info, side) for side in pairing.playing))
        else:
            out = followed.favourites and not set(followed.favourites) & set(info.still_in)
            own = (
                pgettext("tournament", "You are out")
                if followed.mine
                else gettext("Your choice is out")
            )
            when = pgettext("round", "Next") if info.in_break else pgettext("round", "Now")
            title, headline = own if out else when, round_title(info, info.round)
        caption(ui, head, title)
        column.cut_top(22)
        style = (
            theme.HEADING if ui.paint.width(headline, theme.HEADING) <= column.w else theme.STRONG
        )
        ui.paint.paragraph(column, headline, style, gap=4)
        if pairing:
            where = joined(" · ", [stage_name(pairing.stage), game_title(pairing.game)])
            ui.paint.text(column.cut_top(18, 2), where, theme.SMALL, theme.MUTED)
        ui.paint.paragraph(column, self._state(ui, pairing), theme.SMALL, theme.MUTED)
        if not info.in_break:
            current = [each for each in info.pairings if each.round == info.round]
            column.cut_top(theme.GAP)
            meter(ui, column.cut_top(4), sum(bool(each.places) for each in current) / len(current))

    def _state(self, ui: Ui, pairing: Pairing | None) -> str:
        """Return a sentence that says what the player is waiting for."""
        followed, info = self._followed, self._followed.info
        still_in = {*followed.mine} & {*info.still_in}
        through = gettext("You are through.") if still_in and not pairing else ""
        if info.in_break and info.starts_in is not None:
            ui.restless = True
            time = countdown(followed.seconds_left(info.starts_in))
            return joined(" ", [through, gettext("The round begins in {time}.", time=time)])
        if info.in_break:
            if not followed.organising:
                return gettext("The organiser begins the round.")
            if pairing and followed.mine:
                return gettext("Begin the round when you are ready.")
            return (
                gettext("Predict the winners, and pick a match to watch.")
                if info.predictions
                else gettext("Pick a match to watch.")
            )
        live = info.live_match(pairing.number) if pairing else None
        waited_for = [live] if live else info.live
        if waits := [each.forfeit_in for each in waited_for if each.forfeit_in is not None]:
            ui.restless = True
            time = countdown(followed.seconds_left(min(waits)))
            return joined(
                " ", [through, gettext("A player who is away forfeits in {time}.", time=time)]
            )
        if live:
            return (
                gettext("It is being played.") if live.begun else gettext("It is about to start.")
            )
        left = sum(not each.places for each in info.pairings if each.round == info.round)
        if info.plan.best_of > 1:
            rest = ngettext(
                "This round has {count} series to finish.",
                "This round has {count} series to finish.",
                left,
            )
        else:
            rest = ngettext(
                "This round has {count} match to finish.",
                "This round has {count} matches to finish.",
                left,
            )
        return joined(" ", [through, rest])

    def _draw_buttons(self, ui: Ui, column: Rect) -> None:
        followed, info = self._followed, self._followed.info
        people = any(info.entrants[entrant].player for entrant in info.still_in)
        skip = partial(followed.ask, Tournament.skip)
        buttons: list[tuple[str, str, str, Callable[[], None]]] = []
        if (own := info.live_match_of(followed.player)) and own.begun:
            buttons.append(
                ("return", gettext("Return to your match"), "play", partial(followed.enter, own))
            )
        elif followed.organising and info.in_break:
            buttons.append(("play", gettext("Play the round"), "play", skip))
        elif followed.organising and info.featured and info.live and not info.skipping:
            buttons.append(
                ("skip", gettext("Skip this round"), "skip-forward", partial(skip, "round"))
            )
        if followed.organising and info.skipping == "end":
            buttons.append(("slow", gettext("Stop skipping"), "pause", skip))
        elif followed.organising and not people:
            buttons.append(("end", gettext("To the end"), "fast-forward", partial(skip, "end")))
        if buttons:
            column.cut_top(10)
            cells = column.cut_top(theme.CONTROL).columns(len(buttons), theme.GAP)
            for (name, label, icon, act), cell in zip(buttons, cells, strict=True):
                if button(
                    ui, name, cell, label, icon, PRIMARY if name in ("return", "play") else PLAIN
                ):
                    act()

    def _draw_adoption(self, ui: Ui, column: Rect) -> None:
        followed, info = self._followed, self._followed.info
        game = games().get(info.plan.games[0].game)
        may_change = followed.adopted not in info.still_in or (info.in_break and not info.round)
        if game and game.competition and may_change:
            column.cut_top(theme.GAP)
            translate = ui.paint.language.translate
            shown = [(info.entrants[each].name, entrant_name(info, each)) for each in info.still_in]
            names = dict(sorted(shown, key=lambda each: _sort_key(translate(each[1]))))
            now = info.names[followed.adopted] if followed.adopted in info.still_in else ""
            row, prompt = column.cut_top(theme.SMALL_CONTROL), about(game.competition, ADOPT)
            if now:  # The list then shows the choice in place of the prompt.
                label = row.copy().cut_left(row.w / 2)
                row.cut_left(ui.paint.text(label, prompt, theme.SMALL, theme.MUTED), theme.GAP)
            if chosen := self._adoption.draw(ui, "adopt", row, names, prompt, now):
                followed.ask(Tournament.adopt, chosen)

    def _confirm_withdrawal(self) -> None:
        withdraw = Choice(
            gettext("Withdraw"), partial(self._followed.ask, Tournament.withdraw), DANGER
        )
        text = gettext("You forfeit every match that you have left, and can still watch.")
        self._show(Notice(gettext("Withdraw?"), text, [Choice(gettext("Stay")), withdraw]))

    def _draw_podium(self, ui: Ui, column: Rect) -> None:
        followed, info, paint = self._followed, self._followed.info, ui.paint
        placed = [
            [entrant_name(info, each) for each, rank in enumerate(info.ranks) if rank == place]
            for place in (1, 2, 3)
        ]
        won = [info.ranks.index(1)] == followed.mine
        headline = gettext("You win") if won else gettext("{name} wins", name=placed[0][0])
        style = theme.TITLE if paint.width(headline, theme.TITLE) <= column.w else theme.STRONG
        paint.text(column.cut_top(32, 4), headline, style, theme.GOLD, CENTRE)
        second, first, third = column.cut_top(_PODIUM).columns(3, 6)
        for place, cell in enumerate((first, second, third)):
            if not placed[place]:
                continue
            rise = ui.ease(f"podium:{place}", 1, 3 + 2 * place, start=0)
            step = cell.cut_bottom(_STEP_HEIGHTS[place] * rise + 1, 4)
            medal = theme.MEDALS[place]
            paint.gradient(step, medal, medal.mixed(theme.NAVY, 0.45), 6)
            with paint.faded(rise):
                paint.text(step, str(place + 1), theme.TITLE, theme.NIGHT, CENTRE)
            for name in _lines(ui, placed[place], cell.w)[::-1]:
                paint.text(cell.cut_bottom(18), name, theme.SMALL_STRONG, align=CENTRE)
            if not place:
                paint.icon(cell.cut_bottom(38).centre, "trophy", 30, theme.GOLD)
        if info.starts_in is not None:
            ui.restless = True
            time = countdown(followed.seconds_left(info.starts_in))
            text = gettext("The next cup is drawn in {time}.", time=time)
            paint.text(column.cut_top(26).moved(0, 4), text, theme.SMALL, theme.MUTED, CENTRE)


def _versus(first: str, second: str) -> str:
    return gettext("{first} v {second}", first=first, second=second)


def _lines(ui: Ui, names: list[str], width: float) -> list[str]:
    """Return the lines above a step of the podium. One long name is broken at a space."""
    if len(names) == 1 and ui.paint.width(names[0], theme.SMALL_STRONG) > width:
        shown = ui.paint.language.translate(names[0])
        return shown.rsplit(" ", 1) if " " in shown else names
    more = ngettext("{count} more", "{count} more", len(names) - 2)
    return names if len(names) <= 3 else [*names[:2], more]
