"""The replay screen: the game's own scene, with the review beside it and the controls below."""

from collections.abc import Callable
from typing import NamedTuple

import pygame

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall.positions import why_no_position
from playhall.review import Swing
from playhall.review.model import NOTICEABLE
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.i18n.formats import joined
from playhall_client.look import load_class
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.scenes.base import Props, Scene
from playhall_client.screens.context import AppContext
from playhall_client.screens.match.result_footer import FairnessReport, draw_verdict
from playhall_client.screens.match.top_bar import TopBar
from playhall_client.screens.replay import transport
from playhall_client.screens.replay.forms import PlayOnForm, WatchTogetherForm
from playhall_client.screens.replay.highlights_strip import HighlightsStrip
from playhall_client.screens.replay.review_panel import ReviewPanel
from playhall_client.screens.replay.viewpoint import Viewpoint
from playhall_client.screens.replay.words import Narrator
from playhall_client.screens.screen import LEAST_SCENE, USUAL_SCENE, Screen, draw_top_bar
from playhall_client.session.replay.player import ReplayPlayer, unplayable
from playhall_client.session.replay.review_job import ReviewJob
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.chat import ChatBox
from playhall_client.ui.widgets.controls import PLAIN, QUIET, ButtonStyle, button, button_width

DRAWING_ERRORS = (LookupError, ValueError, TypeError, AttributeError)
"""What a game's code raises on a replay that has been altered."""
_SIDE_WIDTH = 368
_LOWER_SHARE, _LOWER_HEIGHTS = 0.39, (210, 300)
"""The share of a narrow window that the review takes, and the least and the most that it does."""
_SWITCH_HEIGHT = 36
_PANE_SIDES, _PANE_ENDS = 14, 9
_ICON_BUTTON, _VERDICT_WIDTH = 34, 176
_LIT = theme.ACCENT.faded(0.18)
_ON = ButtonStyle(_LIT, _LIT, theme.ACCENT.faded(0.55), theme.ACCENT)


class Tool(NamedTuple):
    """A button of the header. It shows its label if there is room for all of them."""

    name: str
    label: str
    icon: str
    do: Callable[[], None]
    key: str = ""
    """The letter that also presses it."""
    on: bool = False
    enabled: bool = True


class ReplayScreen(Screen):
    def __init__(self, context: AppContext, replay_player: ReplayPlayer) -> None:
        self.replay_player = replay_player
        self.scene: Scene | None = None
        self.review = ReviewJob(replay_player.replay)
        self.highlights = HighlightsStrip(replay_player, self.review, self._narrator)
        self._context = context
        self._words: Narrator | None = None
        self._own_seat = _own_seat(context, replay_player)
        self._panel = ReviewPanel(replay_player, self.review, self._narrator, self._own_seat)
        self._viewpoint = Viewpoint(context, replay_player, self._own_seat)
        self._may_play_on = why_no_position(replay_player.replay) is None

    @property
    def title(self) -> str:
        return joined(" – ", [gettext("Replay"), self.replay_player.game.title, "Playhall"])

    @property
    def game(self) -> str:
        return self.replay_player.game.key

    @property
    def steers(self) -> bool:
        """Whether the viewer controls the replay."""
        return True

    def back(self) -> None:
        if self._panel.enlarged:
            self._panel.enlarged = False
        else:
            self._close()

    def update(self) -> None:
        if self.replay_player.reviewing:
            self.review.start()

    def leave(self) -> None:
        self.review.close()
        self.replay_player.table.follow(None)

    def draw(self, ui: Ui, stage: Stage) -> None:
        player, area = self.replay_player, ui.window
        head, foot = self._cut_header(ui, area), area.cut_bottom(transport.HEIGHT)
        viewpoint = self._viewpoint.cut(ui, area)
        whole, side = area.copy(), self._cut_side(ui, area)
        switch = side if side and side.h == _SWITCH_HEIGHT else None
        self._panel.enlarged &= bool(
            switch or (ui.narrow and player.reviewing and self.review.findings)
        )
        if switch:
            whole, side = area.copy(), None
        try:
            self._advance(ui.dt)
            strip = self.highlights.cut(area)
            if self._panel.enlarged:
                draw_backdrop(ui, stage)
            else:
                self._draw_scene(ui, stage, area)
            if strip and not self._panel.enlarged:
                self.highlights.draw(ui, strip)
            if shown := whole if self._panel.enlarged else side:
                self._draw_side(ui, shown)
        except DRAWING_ERRORS as error:
            self._blame_replay(error)
            return
        if switch:
            self._draw_switch(ui, switch)
        if viewpoint:
            self._viewpoint.draw(ui, viewpoint)
        self._draw_header(ui, head)
        transport.draw_transport(ui, foot, player, steers=self.steers)
        ui.restless = ui.arrows_play = True

    def _advance(self, dt: float) -> None:
        self.replay_player.advance(dt)
        self.highlights.update(steers=True)

    def _blame_replay(self, error: Exception) -> None:
        """Handle one of the `DRAWING_ERRORS`. It is a bug if the replay is known to be sound."""
        if (verdict := self.replay_player.verdict) is None:
            self._fail(unplayable(error))
        elif verdict.sound:
            raise error
        else:
            raise unplayable(error) from error

    def _narrator(self) -> Narrator:
        """Return the same narrator until the seat or one of the game's settings changes."""
        player, words = self.replay_player, self._words
        remembered = self._context.recall(player.game.key)
        if not (words and (words.remembered, words.viewer) == (remembered, player.viewer)):
            self._words = words = Narrator(player, remembered)
        return words

    def _close(self) -> None:
        self._context.replay_player = None

    def _fail(self, error: PlayhallError) -> None:
        self._context.close_replay(self.replay_player, error)

    def _draw_scene(self, ui: Ui, stage: Stage, area: Rect) -> None:
        context, table = self._context, self.replay_player.table
        ahead, table.steered = self._panel.ahead, self.steers
        table.better = ahead.best if ahead and self._shows_better(ahead) else ()
        if table.update and (self.scene is None or table.follower is None):
            props = Props(
                table, ChatBox(None), context.speaker, context, context.show, context.toasts.add
            )
            self.scene = load_class(table.look.scene)(props, table.update)
            table.follow(self.scene)
        if self.scene:
            ui.keep_clear(area)
            self.scene.draw(ui, stage, Rect(area.x, area.y, area.w, max(area.h, LEAST_SCENE)))

    def _shows_better(self, swing: Swing) -> bool:
        return self.replay_player.reviewing and swing.cost >= NOTICEABLE

    def _cut_side(self, ui: Ui, area: Rect) -> Rect | None:
        """Cut the review's place off the scene's area, if the review is shown."""
        if not self.replay_player.reviewing:
            return None
        if self.review.failure:
            return area.cut_bottom(self._height_without_findings(ui, area))
        return cut_side(area)

    def _height_without_findings(self, ui: Ui, rect: Rect) -> float:
        return self._panel.height_without_findings(ui, rect.w - 2 * _PANE_SIDES) + 2 * _PANE_ENDS

    def _draw_side(self, ui: Ui, rect: Rect) -> None:
        self._panel.draw(ui, pane(ui, rect), steers=self.steers)

    @property
    def _unread_label(self) -> str:
        """The count of unread chat lines as a label, or nothing if there are none."""
        return ""

    def _draw_switch(self, ui: Ui, rect: Rect) -> None:
        """Draw the button that swaps the scene and the panel, in a window too small for both."""
        pane(ui, rect)
        label = (
            gettext("Show the review") if self.replay_player.reviewing else gettext("Show the chat")
        )
        label = joined(" · ", [label, self._unread_label])
        label, icon = (
            (gettext("Show the game"), "chevrons-down")
            if self._panel.enlarged
            else (label, "chevrons-up")
        )
        self._panel.enlarged ^= button(
            ui, "switch", rect.inset(6, 3), label, icon, QUIET, eager=True
        )

    def _cut_header(self, ui: Ui, area: Rect) -> Rect:
        return area.cut_top(TopBar.HEIGHT)

    def _draw_header(self, ui: Ui, rect: Rect) -> None:
        draw_top_bar(ui, rect)
        row = rect.copy().cut_top(TopBar.HEIGHT).inset(6)
        self._draw_back(ui, row)
        verdict, tools = self.replay_player.verdict, self._tools()
        widths = [button_width(ui, t.label, t.icon, theme.SMALL_STRONG) - 8 for t in tools]
        spare = row.w - self._title_width(ui) - sum(widths) - 4 * len(tools) - 6
        labelled, brief = (
            spare >= _ICON_BUTTON,
            spare < _VERDICT_WIDTH and (spare >= 0 or ui.narrow),
        )
        cell = row.cut_right(_ICON_BUTTON if brief else _VERDICT_WIDTH, 4)
        widths = widths if labelled else [_ICON_BUTTON] * len(tools)
        cells = row.cut_right(sum(widths) + 4 * (len(tools) - 1), 6).inset(0, 1)
        for tool, width in zip(tools, widths, strict=True):
            _draw_tool(ui, cells.cut_left(width, 4), tool, labelled=labelled)
        if draw_verdict(ui, cell, verdict, brief=brief) and verdict:
            self._context.show(FairnessReport(verdict))
        self._draw_title(ui, row, rect)

    def _draw_back(self, ui: Ui, row: Rect) -> None:
        cell = row.cut_left(_ICON_BUTTON, 6)
        if button(ui, "back", cell, icon="arrow-left", finish=QUIET, tip=gettext("Back (Esc)")):
            self._close()

    def _heading(self) -> str:
        return gettext("Replay: {game}", game=self.replay_player.game.title)

    def _title_width(self, ui: Ui) -> float:
        return ui.paint.width(self._heading(), theme.STRONG)

    def _draw_title(self, ui: Ui, row: Rect, header: Rect) -> None:
        style = theme.STRONG if self._title_width(ui) <= row.w else theme.SMALL_STRONG
        ui.paint.text(row, self._heading(), style)

    def _tools(self) -> list[Tool]:
        player, highlights = self.replay_player, self.highlights
        tools = [
            Tool(
                "review",
                gettext("Review"),
                "chart-line",
                self._toggle_review,
                "R",
                player.reviewing,
            )
        ]
        if highlights.offered:
            on, do = highlights.wanted, highlights.toggle
            tools.append(
                Tool("highlights", gettext("Highlights"), "sparkles", do, "H", on, self.steers)
            )
        if self._may_play_on:
            running = player.step + 1 < len(player.times)
            label = gettext("Play on from here")
            tools.append(Tool("play_on", label, "git-branch", self._play_on, enabled=running))
        return tools + self._sharing_tools()

    def _sharing_tools(self) -> list[Tool]:
        """While there is a session, a replay can only have come from that session's server."""
        context, session, player = self._context, self._context.session, self.replay_player
        if not (session and session.shares_replays and player.replay.result):
            return []

        def share() -> None:
            player.paused = True
            context.show(WatchTogetherForm(context, session, player.replay.header.id, player.step))

        return [Tool("together", gettext("Watch together"), "users", share)]

    def _toggle_review(self) -> None:
        self.replay_player.reviewing ^= True

    def _play_on(self) -> None:
        self.replay_player.paused = True
        self._context.show(PlayOnForm(self._context, self.replay_player, self._own_seat))


def cut_side(area: Rect) -> Rect:
    """Cut a panel off the scene's area: off its right if the window is wide, or else its foot.

    If the scene would be left too little, only the strip for a switch is cut.
    """
    if area.w < _SIDE_WIDTH + USUAL_SCENE:
        height = min(area.h * _LOWER_SHARE, _LOWER_HEIGHTS[1], area.h - USUAL_SCENE)
        return area.cut_bottom(height if height >= _LOWER_HEIGHTS[0] else _SWITCH_HEIGHT)
    return area.cut_right(_SIDE_WIDTH)


def pane(ui: Ui, rect: Rect) -> Rect:
    """Draw the background of a panel beside the scene, and return the area inside it."""
    ui.paint.glass(rect, 0, theme.GLASS._replace(a=0.94))
    ui.block(rect)
    return rect.inset(_PANE_SIDES, _PANE_ENDS)


def _draw_tool(ui: Ui, rect: Rect, tool: Tool, *, labelled: bool) -> None:
    label, finish = tool.label if labelled else "", _ON if tool.on else PLAIN
    tip = joined(" ", [tool.label, f"({tool.key})"]) if tool.key else "" if labelled else tool.label
    pressed = button(ui, tool.name, rect, label, tool.icon, finish, enabled=tool.enabled, tip=tip)
    if pressed or (tool.enabled and tool.key and ui.pressed(getattr(pygame, f"KSCAN_{tool.key}"))):
        tool.do()


def _own_seat(context: AppContext, player: ReplayPlayer) -> int | None:
    """Return the seat in which a person of the viewer's name played, if there is one."""
    session, header = context.session, player.replay.header
    name = session.welcome.name if session and session.welcomed else context.name
    seats = enumerate(zip(header.names, header.levels, strict=False))
    return next((seat for seat, held in seats if held == (name, None)), None)
