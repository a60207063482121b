"""The panels around the pitch: the score, the turn, the status, the die and the tip."""

import pygame

from playhall.games.kale.model import State, TacticalState
from playhall.games.kale.pitch import WINNING_GOALS
from playhall_client.games.kale.colours import GLASS, GOLD, KITS
from playhall_client.games.kale.input.controls import Buttons
from playhall_client.games.kale.input.touch_pad import draw_pad, draw_tactics_row
from playhall_client.games.kale.language import LANGUAGES, language_of
from playhall_client.games.kale.layout import Layout
from playhall_client.games.kale.narration import FULL_TIME, GOAL
from playhall_client.games.kale.tips import PAUSED, Tip, next_tip
from playhall_client.kit import (
    CENTRE,
    LEFT,
    RIGHT,
    WHITE,
    Point,
    Props,
    Rect,
    Ui,
    controls,
    draw_die,
    ease_out,
    ease_up_down,
    seat_link,
    theme,
)
from playhall_client.look import gettext, joined, pgettext

ROLL_SECONDS = 0.4
_SHORTEST_NAME = "WWW…"
"""The room that a name needs when it has been shortened as far as it can be."""


def language_switch(ui: Ui, rect: Rect, props: Props) -> None:
    now = language_of(props.memory.recall("kale"))
    chosen = controls.segments(ui, "language", rect, LANGUAGES, now)
    if ui.pressed(pygame.KSCAN_L):
        chosen = next(language for language in LANGUAGES if language != now)
    if chosen != now:
        props.memory.memorise("kale", language=chosen)


def club_dot(ui: Ui, centre: Point, club: str, seat: int, radius: float = 10) -> None:
    ui.paint.mark(centre, radius, KITS[club].trim.lighter(0.15), seat)
    ui.paint.mark(centre, radius * 0.74, KITS[club].shirt, seat)


class Hud:
    def __init__(self, props: Props) -> None:
        self._props, self._table = props, props.table
        self._turn, self._rolled_for = 0, 0.0

    def draw(
        self, ui: Ui, layout: Layout, state: State, showing: str | None, power: int | None
    ) -> Buttons:
        """Draw the panels, and return the input from the on-screen buttons.

        `showing` is the type of the event that is being animated, if there is one. `power` is that
        of this window's shot, or `None` if this window may not play now.
        """
        self._rolled_for = self._rolled_for + ui.dt if state.turn == self._turn else 0.0
        self._turn = state.turn
        self._draw_score(ui, layout.score, state)
        if not state.over:
            self._draw_turn(ui, layout.turn, state)
        self._draw_status(ui, layout.status, state, showing)
        language_switch(ui, layout.language, self._props)
        self._draw_die(ui, layout.die, state)
        self._draw_tip(ui, layout.tip, next_tip(self._table, state, showing))
        if not layout.pad:
            return Buttons()
        buttons = draw_pad(ui, layout.pad, enabled=power is not None)
        if (row := layout.pad.tactics) and isinstance(state, TacticalState):
            buttons.keeper, buttons.power = draw_tactics_row(ui, row, state, power)
        return buttons

    def _draw_score(self, ui: Ui, rect: Rect, state: State) -> None:
        row = ui.panel(rect, 0, GLASS).inset(14, 0)
        middle = row.centred(104)
        ui.paint.text(middle, "{} — {}".format(*state.score), theme.Style(32, "Bold"), align=CENTRE)
        room = (row.w - middle.w) / 2 - 26
        fits = all(ui.paint.width(club, theme.HEADING) <= room for club in state.clubs)
        style = theme.HEADING if fits else theme.SMALL_STRONG
        for seat, cell in enumerate((row.cut_left((row.w - middle.w) / 2, middle.w), row)):
            club = state.clubs[seat]
            club_dot(ui, (cell.cut_right if seat else cell.cut_left)(20, 6).centre, club, seat)
            lines, side = cell.centred(h=32), LEFT if seat else RIGHT
            name = lines.cut_top(22, 2)
            width = ui.paint.text(name, club, style, align=side)
            seat_link(ui, self._table, seat, (name.cut_left if seat else name.cut_right)(width))
            for goal in range(WINNING_GOALS):
                x, y = lines.inset(4, 0).at(side, 0.5)
                ink = GOLD if goal < state.score[seat] else WHITE.faded(0.2)
                ui.paint.disc((x + 10 * (goal if seat else -goal), y), 3, ink)

    def _draw_turn(self, ui: Ui, rect: Rect, state: State) -> None:
        club = state.clubs[state.seat]
        text = gettext(
            "{club}’s turn · Die: {die} · Move {step}px · Shot {power}px",
            club=club,
            die=state.die,
            step=state.step,
            power=state.power,
        )
        pill = rect.centred(ui.paint.width(text, theme.SMALL_STRONG) + 30)
        ui.panel(pill, 0, GLASS.mixed(KITS[club].shirt, 0.2))
        ui.paint.text(pill.inset(6, 0), text, theme.SMALL_STRONG, align=CENTRE)

    def _draw_status(self, ui: Ui, room: Rect, state: State, showing: str | None) -> None:
        text: str
        if showing:
            text = gettext("The ball is moving") if showing == "shot" else GOAL
        elif state.over or self._table.info.paused:
            text = FULL_TIME if state.over else PAUSED
        else:
            text = self._whose_move(ui, state, room.w - 50)
        pill = room.copy().cut_left(min(ui.paint.width(text, theme.SMALL_STRONG) + 48, room.w))
        row = ui.panel(pill, 0, GLASS).inset(12, 0)
        dot = row.cut_left(14, 8).centre
        if showing or state.over:
            ui.paint.disc(dot, 5, WHITE)
        else:
            club_dot(ui, dot, state.clubs[state.seat], state.seat, 7)
        width = ui.paint.text(row, text, theme.SMALL_STRONG)
        if not (showing or state.over or self._table.info.paused or state.seat in self._table.mine):
            seat_link(ui, self._table, state.seat, row.cut_left(width).centred(h=18), "mover")

    def _whose_move(self, ui: Ui, state: State, width: float) -> str:
        """Say who is to move, and how many moves they have left if there is room for that."""
        cast = self._table.cast
        mover = (
            gettext("Your turn")
            if state.seat == cast.you
            else pgettext("kale", "{name} is playing")
        )
        text = mover.format(name=cast.names[state.seat])
        if state.most_moves is None:
            return text
        moves = pgettext("kale", "Moves left: {count}", count=state.most_moves - state.moves)
        shortest = joined(" · ", [mover.format(name=_SHORTEST_NAME), moves])
        fits = ui.paint.width(shortest, theme.SMALL_STRONG) <= width
        return joined(" · ", [text, moves]) if fits else moves

    def _draw_die(self, ui: Ui, rect: Rect, state: State) -> None:
        progress = self._rolled_for / ROLL_SECONDS
        face = state.die if progress >= 1 else 1 + (state.die + 5 * int(8 * ease_out(progress))) % 6
        draw_die(ui.paint, rect.inset(3).moved(0, -2 - 12 * ease_up_down(progress)), face)

    def _draw_tip(self, ui: Ui, rect: Rect, tip: Tip) -> None:
        paint, inside = ui.paint, ui.panel(rect, 4, GLASS).inset(10, 0)
        head, style = (
            (theme.STRONG, theme.SMALL)
            if inside.w > 480 or inside.h > 80
            else (theme.SMALL_STRONG, theme.TINY)
        )
        column = inside.centred(h=head.size + 4 + paint.height(tip.how, inside.w, style))
        ink = GOLD if tip.yours else theme.INK
        paint.text(column.cut_top(head.size, 4), tip.what, head, ink)
        paint.paragraph(column, tip.how, style, theme.MUTED)
