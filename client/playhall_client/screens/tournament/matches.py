"""The list of a round's matches, in which each can be predicted, watched or replayed."""

from functools import partial

from playhall.catalog import games
from playhall.i18n import gettext, ngettext, pgettext
from playhall.protocol.tournaments import TournamentInfo
from playhall.remote import Hall, Tournament
from playhall.tournament.model import THIRD_PLACE, MatchResult, Pairing
from playhall_client.base.colour import WHITE
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.screens.context import AppContext
from playhall_client.screens.tournament.labels import (
    LIVE,
    draw_entrant,
    entrant_name,
    link_entrants,
    round_title,
    scores,
    stage_name,
    went_through,
)
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT
from playhall_client.ui.widgets.controls import PLAIN, PRIMARY, button, focus_ring
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.pager import pager

_LINE, _NOTE = 25, 20


class MatchList:
    def __init__(self, context: AppContext, session: Session, followed: FollowedTournament) -> None:
        self._context, self._session, self._followed = context, session, followed
        self._chosen: tuple[int, int] | None = None
        """The round that the player has turned to, and the round that was being played then."""

    def draw(self, ui: Ui, area: Rect) -> None:
        info = self._followed.info
        last = info.pairings[-1].round
        shown = self._chosen[0] if self._chosen and self._chosen[1] == info.round else info.round
        shown = min(shown, last)
        head = area.cut_top(theme.SMALL_CONTROL, theme.GAP)
        back = ("previous", gettext("Previous round"), shown > 0)
        on = ("next", pgettext("tournament", "Next round"), shown < last)
        if step := pager(ui, head, back, on):
            self._chosen = (shown + step, info.round)
        ui.paint.text(head, round_title(info, shown), theme.SMALL_STRONG, align=CENTRE)
        own = set(self._followed.favourites)
        pairings = [p for p in info.pairings if p.round == shown and len(p.sides) > 1]
        pairings.sort(key=lambda p: p.stage == THIRD_PLACE)
        pairings.sort(key=lambda p: (own.isdisjoint(p.sides), not info.live_match(p.number)))
        with ui.scroll(f"matches:{shown}", area, keys=True) as column:
            for pairing in pairings:
                rect = column.cut_top(_LINE * len(pairing.sides) + _NOTE + 10, 6)
                if ui.visible(rect.inset(0, -rect.h)):
                    self._draw_pairing(ui, rect, pairing)

    def _draw_pairing(self, ui: Ui, rect: Rect, pairing: Pairing) -> None:
        followed, info, paint = self._followed, self._followed.info, ui.paint
        live = info.live_match(pairing.number)
        paint.fill(rect, theme.WASH, theme.RADIUS)
        if live:
            paint.outline(rect, LIVE.faded(0.6), theme.RADIUS)
        inside = rect.inset(6, 5)
        self._draw_button(ui, inside.cut_right(40, 6).centred(h=40), pairing)
        note, open_to_picks = inside.cut_top(_NOTE), self._can_be_predicted(pairing)
        if open_to_picks and not pairing.knockout:
            label = pgettext("result", "Draw")
            cell = note.cut_right(max(72, paint.width(label, theme.TINY) + 32))
            self._draw_pick(ui, cell, pairing, None)
            paint.text(cell, label, theme.TINY, theme.MUTED, RIGHT)
        text = joined(" · ", [stage_name(pairing.stage), self._state(pairing)])
        paint.text(note.inset(4, 0), text, theme.TINY, LIVE if live else theme.FAINT)
        for side, score in zip(pairing.sides, scores(info, pairing), strict=True):
            line, won = inside.cut_top(_LINE), went_through(pairing, side)
            style = theme.SMALL_STRONG if won else theme.SMALL
            if open_to_picks:
                self._draw_pick(ui, line, pairing, side)
            else:
                paint.text(line.cut_right(26, 4), score, style, LIVE if live else theme.INK, RIGHT)
                self._draw_votes(ui, line, pairing, info.entrants[side].name)
            lost = pairing.places and not won and max(pairing.places) > 1
            ink = theme.MUTED if lost else theme.INK
            name = draw_entrant(ui, line.inset(4, 0), followed, side, style, ink)
            if not open_to_picks:
                link_entrants(ui, f"pairing:{pairing.number}", followed, [name])

    def _can_be_predicted(self, pairing: Pairing) -> bool:
        info = self._followed.info
        current = info.in_break and pairing.round == info.round and not pairing.places
        return current and bool(info.predictions) and not self._followed.has_people(pairing)

    def _draw_pick(self, ui: Ui, line: Rect, pairing: Pairing, side: int | None) -> None:
        """Make the line a button that predicts this outcome, and cut its mark off the right."""
        winner, tip = None, gettext("Predict a draw")
        if side is not None:
            info = self._followed.info
            winner = info.entrants[side].name
            tip = gettext("Predict that {name} wins", name=entrant_name(info, side))
        touch = ui.touch(f"predict:{pairing.number}:{winner or ''}", line, tip=tip)
        picked = (pairing.number, winner) in self._followed.own.picks
        if picked or touch.glow:
            ui.paint.fill(
                line, theme.ACCENT.faded(0.16) if picked else WHITE.faded(0.08 * touch.glow), 6
            )
        focus_ring(ui, line, touch, 6)
        mark = line.cut_right(22, 2).centre
        ui.paint.circle(mark, 6, theme.ACCENT if picked else theme.FAINT, 1.3)
        if picked:
            ui.paint.disc(mark, 3.4, theme.ACCENT)
        if touch.clicked:
            self._followed.ask(Tournament.predict, pairing.number, winner)

    def _draw_votes(self, ui: Ui, line: Rect, pairing: Pairing, name: str) -> None:
        table = self._followed.info.predictions
        for votes in table.votes if table else ():
            if votes[:2] == (pairing.number, name):
                text = ngettext("{count} pick", "{count} picks", votes.viewers)
                cell = line.cut_right(ui.paint.width(text, theme.TINY) + 4, 4)
                ui.paint.text(cell, text, theme.TINY, theme.FAINT, RIGHT)

    def _state(self, pairing: Pairing) -> str:
        """Return what there is to say of a pairing after its stage, if anything."""
        info = self._followed.info
        live = info.live_match(pairing.number)
        if live and not live.begun and self._followed.wanted == pairing.number:
            return gettext("You will watch when it starts")
        if live and info.plan.best_of > 1:
            soon = gettext("About to start, match {number}")
            state = gettext("Live, match {number}") if live.begun else soon
            return state.format(number=len(pairing.results) + 1)
        if live:
            return gettext("Live") if live.begun else gettext("About to start")
        if pairing.forfeited:
            return pgettext("result", "Forfeit")
        if pairing.knockout and pairing.places and len(set(scores(info, pairing))) == 1:
            game = games().get(pairing.game) if len(pairing.results) == 1 else None
            own = game and game.competition and game.competition.tie_break
            return gettext(own) if own else gettext("Won on a tie-break")
        return gettext("Will be live") if info.in_break and pairing.number in info.featured else ""

    def _draw_button(self, ui: Ui, rect: Rect, pairing: Pairing) -> None:
        followed, info, number = self._followed, self._followed.info, pairing.number
        live, played = info.live_match(number), [each for each in pairing.results if each.match]
        upcoming = info.in_break and pairing.round == info.round and not pairing.places
        if live or (upcoming and not followed.has_people(pairing)):
            finish = PRIMARY if live or followed.wanted == number else PLAIN
            if button(
                ui, f"watch:{number}", rect, icon="eye", finish=finish, tip=gettext("Watch it live")
            ):
                followed.watch(pairing)
        elif played and button(
            ui, f"replay:{number}", rect, icon="film", tip=gettext("Watch the replay")
        ):
            if len(played) == 1:
                _replay(self._context, self._session, played[0])
            else:
                self._context.show(_Series(self._context, self._session, info, played))


class _Series(Dialog):
    """A dialog that lists the matches of a series, each with its replay."""

    def __init__(
        self,
        context: AppContext,
        session: Session,
        info: TournamentInfo,
        results: list[MatchResult],
    ) -> None:
        super().__init__(gettext("The matches of this series"))
        self._context, self._session, self._info, self._results = context, session, info, results

    def content(self, ui: Ui, column: Rect) -> None:
        for number, result in enumerate(self._results, 1):
            row = column.cut_top(theme.SMALL_CONTROL, 6)
            if button(
                ui, f"replay:{number}", row.cut_right(row.h, 6), icon="film", tip=gettext("Replay")
            ):
                _replay(self._context, self._session, result)
            ui.paint.text(row.cut_left(28), str(number), theme.SMALL, theme.FAINT)
            seats = zip(result.seats, result.score, strict=False)
            sides = (joined(" ", [entrant_name(self._info, e), str(score)]) for e, score in seats)
            ui.paint.text(row, joined(", ", sides), theme.SMALL)


def _replay(context: AppContext, session: Session, result: MatchResult) -> None:
    session.fetch(partial(Hall.replay, match=result.match or ""), context.play_replay)
