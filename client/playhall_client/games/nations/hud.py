"""The panels over the match: the scoreboard, the feed, and the banners for a goal or a pause."""

from collections.abc import Sequence
from functools import partial

from playhall.game import Event
from playhall_client.games.nations import cards, commentary, panel_texts
from playhall_client.games.nations.camera import beside_panel
from playhall_client.games.nations.colours import Kit
from playhall_client.games.nations.control_panel import ControlPanel
from playhall_client.games.nations.delayed_view import DelayedView
from playhall_client.games.nations.team_labels import NOTE_MARGIN, nameplate, swatch, text_colour_on
from playhall_client.kit import (
    CENTRE,
    WHITE,
    Painter,
    Point,
    Rect,
    Table,
    Ui,
    controls,
    ease_out,
    ease_up_down,
    fade_in_out,
    theme,
)
from playhall_client.look import gettext, joined, pgettext

GOAL_SECONDS = 2.0

_SCOREBOARD = (540, 76)
_CONTROLS_WIDTH = 224
_FEED_WIDTH = 400
_FEED_LINE = 19
_FEED_FRAME = 42
_BANNER_HEIGHT = 76
_NOTICE_ROOM = 44
"""The height below the line-up card that the notice of a pause needs."""
_STACKED_PANEL = 162
"""The height of the control panel in the stacked layout, with the gaps around it."""
_NET_BELOW_CONTROLS = 640
"""The least height of a wide scene in which the right net is lower than the control panel."""
_SCORE_WIDTH = 104
_STATES = {
    "over": pgettext("scoreboard", "FULL TIME"),
    "paused": pgettext("scoreboard", "PAUSED"),
    "shootout": pgettext("scoreboard", "PENALTIES"),
    "replay": pgettext("scoreboard", "REPLAY"),
    "live": pgettext("scoreboard", "LIVE"),
}
_GOAL = pgettext("scoreboard", "GOAL!")


class Hud:
    def __init__(
        self,
        table: Table,
        delayed: DelayedView,
        kits: Sequence[Kit],
        panel: ControlPanel,
    ) -> None:
        self._table, self._delayed, self._kits = table, delayed, kits
        self._panel = panel

    def focus(self, area: Rect, window: Rect) -> Rect:
        """Return the part of `area` in which the camera frames the pitch."""
        if not _stacked(area):
            focus = area.copy()
            # The camera then stands still, so the right net must be below or beside the controls.
            if beside_panel(area, window):
                focus.cut_top(_SCOREBOARD[1] + theme.MARGIN)
                focus.cut_right(_CONTROLS_WIDTH * (area.h < _NET_BELOW_CONTROLS))
            return focus
        top, foot = _SCOREBOARD[1], _STACKED_PANEL + _FEED_FRAME + _FEED_LINE * _stacked_lines(area)
        return Rect(area.x, area.y + top, area.w, area.h - top - foot)

    def draw(self, ui: Ui, area: Rect) -> None:
        banner, width = self.focus(area, ui.window).at(0.5, 0.8), area.w - 2 * theme.GAP
        feed, floor = None, area.bottom
        if _stacked(area):
            lines, area = _stacked_lines(area), area.inset(theme.GAP)
            board = area.cut_top(_SCOREBOARD[1]).centred(_SCOREBOARD[0])
            self._panel.draw_horizontal(ui, area)
            self._draw_feed(ui, area, lines)
            floor = area.bottom - _NOTICE_ROOM
        else:
            area = area.inset(theme.MARGIN)
            head, clear = area.copy().cut_top(_SCOREBOARD[1]), _CONTROLS_WIDTH + theme.MARGIN
            if head.w < _SCOREBOARD[0] + 2 * clear:
                head.cut_right(clear)
            board = head.centred(_SCOREBOARD[0])
            width = board.w
            self._panel.draw_vertical(ui, area.cut_right(_CONTROLS_WIDTH))
            column = area.cut_left(_FEED_WIDTH)
            feed = column.copy().cut_bottom(_FEED_FRAME + 6 * _FEED_LINE)
            self._draw_feed(ui, column, lines=6)
        self._draw_scoreboard(ui, board)
        below = self._draw_lineup(ui, board, width, floor) + 26
        if self._delayed.view.get("penalties"):
            cards.draw_shootout(ui, (board.centre[0], below), self._delayed.view)
            below += 40
        self._draw_notice(ui, (board.centre[0], below), width)
        self._draw_goal_banner(ui, banner, feed)

    def _draw_lineup(self, ui: Ui, board: Rect, width: float, floor: float) -> float:
        """Draw the card below the scoreboard until the first kick-off, and return its bottom.

        It is left out if it would reach below `floor`, and so cover the feed or the controls.
        """
        view = self._delayed.view
        due = "style" in view["teams"][0] and not view["clock"] and view["phase"] != "play"
        w, h = cards.LINEUP_SIZE
        rect = Rect.around((board.centre[0], board.bottom + theme.GAP + h / 2), min(w, width), h)
        if (shown := ui.ease("lineup", due, 9)) < 0.01 or rect.bottom > floor:
            return board.bottom
        with ui.paint.faded(shown):
            cards.draw_lineup(ui, rect, view, self._kits)
        return rect.bottom

    def _draw_scoreboard(self, ui: Ui, rect: Rect) -> None:
        paint, delayed = ui.paint, self._delayed
        view, row = delayed.view, ui.panel(rect, 10).inset(0 if ui.narrow else 8, 0)
        middle = row.centred(_SCORE_WIDTH)
        paint.keep("nameplates", (row, view), partial(self._draw_nameplates, ui, row))
        timer = commentary.clock(delayed.picture.clock if delayed.picture else view["clock"])
        timer = "00:00" if view["phase"] == "over" else timer
        inputs = (middle, view["score"], ease_up_down(delayed.since_goal / 0.6), timer, self._state)
        paint.keep("score", inputs, partial(_draw_score, paint, *inputs))

    def _draw_nameplates(self, ui: Ui, row: Rect) -> None:
        view = self._delayed.view
        for side, cell in enumerate(row.columns(2, _SCORE_WIDTH)):
            note = panel_texts.rating(view["teams"][side]["rating"])
            if view["phase"] == "play" and (stance := view.get("stances", (0, 0))[side]):
                note = joined(" · ", ["" if ui.narrow else note, panel_texts.STANCES[stance]])
            nameplate(ui, cell, self._kits[side], side, commentary.team_name(view, side), note)

    @property
    def _state(self) -> str:
        """The key of the label beside the clock."""
        if (phase := self._delayed.view["phase"]) == "over":
            return "over"
        if self._table.info.paused:
            return "paused"
        if phase == "shootout":
            return "shootout"
        return "replay" if self._table.replaying else "live"

    def _draw_notice(self, ui: Ui, centre: Point, widest: float) -> None:
        """Say what a paused or finished match is waiting for, or that a goal is shown again."""
        table, over = self._table, self._delayed.view["phase"] == "over"
        if not table.replaying and (over or table.info.paused):
            text = panel_texts.waiting(over=over, owner=table.paces, repeat=table.info.repeat)
            if over and table.info.fixture and not table.info.repeat:
                text = gettext("Full time.")
            icon = "flag" if over else "pause"
        elif self._delayed.replayed:
            text, icon = gettext("Goal replay"), "film"
        else:
            return
        rect = Rect.around(centre, min(ui.paint.width(text, theme.SMALL_STRONG) + 54, widest), 34)
        ui.paint.glass(rect, 17, theme.NAVY.mixed(theme.GOLD, 0.12).faded(0.9))
        row = rect.inset(14, 0)
        ui.paint.icon(row.cut_left(16, theme.GAP).centre, icon, 15, theme.GOLD)
        ui.paint.text(row, text, theme.SMALL_STRONG)

    def _draw_feed(self, ui: Ui, column: Rect, lines: int) -> None:
        paint, view = ui.paint, self._delayed.view
        entries = commentary.feed(view)[:lines]
        inside = ui.panel(
            column.cut_bottom(_FEED_FRAME + _FEED_LINE * max(len(entries), 1)), 10
        ).inset(4, 0)
        if entries:
            name = "feed:{clock}:{type}:{player}".format_map(entries[0])
            newest = Rect(inside.x, inside.bottom - _FEED_LINE * len(entries), inside.w, _FEED_LINE)
            paint.fill(newest.inset(-6, 0), WHITE.faded(0.2 * ui.ease(name, 0, 1.6, start=1)), 6)
        paint.keep("feed", (inside, view), partial(self._draw_entries, ui, inside.copy(), entries))

    def _draw_entries(self, ui: Ui, inside: Rect, entries: Sequence[Event]) -> None:
        paint, view = ui.paint, self._delayed.view
        controls.caption(ui, inside, gettext("Match feed"))
        if not entries:
            paint.text(inside, gettext("The teams are out."), theme.SMALL, theme.FAINT)
        # Choose between a nation's name and its code once, so that all the lines agree.
        room = inside.w - 54 - paint.width(commentary.LONGEST_WITHOUT_TEAM, theme.SMALL)
        named = [paint.width(commentary.team_name(view, n), theme.SMALL) <= room for n in (0, 1)]
        for entry in entries:
            row, big = inside.cut_top(_FEED_LINE), entry["type"] in ("goal", "full_time")
            paint.text(
                row.cut_left(34, 6), commentary.clock(entry["clock"]), theme.TINY, theme.MUTED
            )
            dot = row.cut_left(8, 6).centre
            if entry["type"] != "full_time":
                swatch(ui, dot, self._kits[entry["side"]], entry["side"], 4)
            style, ink = (theme.SMALL_STRONG, theme.INK) if big else (theme.SMALL, theme.MUTED)
            full = all(named) if entry["type"] == "full_time" else named[entry["side"]]
            text = commentary.describe(entry, view, "name" if full else "code") or ""
            if paint.width(text, style) > row.w:
                text = commentary.describe(entry, view, "code") or ""
            paint.text(row, text, style, ink)

    def _draw_goal_banner(self, ui: Ui, centre: Point, feed: Rect | None) -> None:
        """Draw the banner around `centre`, or above the `feed` if it would cover that."""
        paint, goal, age = ui.paint, self._delayed.goal, self._delayed.since_goal
        if not goal or age >= GOAL_SECONDS or self._delayed.replayed:
            return
        side, scorer = goal["side"], panel_texts.scorer(goal)
        name = commentary.team_name(self._delayed.view, side)
        needed = max(paint.width(name, theme.HEADING), paint.width(scorer, theme.SMALL), 170)
        width = min(needed + 230, ui.window.w - 24)
        rect = Rect.around(centre, width, _BANNER_HEIGHT)
        if feed and rect.x < feed.right:
            rect = rect.moved(0, feed.y - 10 - rect.bottom)
        rect = rect.moved(0, 24 * (1 - ease_out(age / 0.4)))
        shirt = self._kits[side].shirt
        with paint.faded(fade_in_out(age, GOAL_SECONDS)):
            paint.glass(rect, tint=theme.NAVY.faded(0.88))
            row = rect.inset(6)
            plate = row.cut_left(140 if ui.narrow else 164, 14)
            paint.gradient(plate, shirt.lighter(0.12), shirt.darker(0.14), 11)
            paint.text(
                plate,
                _GOAL,
                theme.Style(40 if ui.narrow else 48, "Bold"),
                text_colour_on(self._kits[side]),
                CENTRE,
            )
            lines = row.centred(h=44)
            fits = paint.width(name, theme.HEADING) <= lines.w
            paint.text(lines.cut_top(24), name, theme.HEADING if fits else theme.SMALL_STRONG)
            paint.text(lines, scorer, theme.SMALL, theme.MUTED)


def _stacked_lines(area: Rect) -> int:
    return 6 if area.h > 690 else 2


def _stacked(area: Rect) -> bool:
    return area.w < max(area.h, 700)


def _draw_score(
    paint: Painter, rect: Rect, score: Sequence[int], pop: float, timer: str, state: str
) -> None:
    """Draw the score, which `pop` lights up after a goal, over the clock and its label."""
    rect, ink = rect.copy(), WHITE.mixed(theme.ACCENT, pop)
    paint.text(rect.cut_top(38), "{} - {}".format(*score), theme.Style(38, "Bold"), ink, CENTRE)
    width = 48 + paint.width(_STATES[state], theme.CAPTION)
    line = Rect.around(rect.centre, min(width, _SCORE_WIDTH + 2 * NOTE_MARGIN), rect.h)
    paint.digits(line.cut_left(42, 6).centre, timer, theme.SMALL_STRONG)
    paint.text(line, _STATES[state], theme.CAPTION, theme.ACCENT if state == "live" else theme.GOLD)
