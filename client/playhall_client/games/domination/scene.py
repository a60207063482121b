"""Puts the board, its numbers and the panels together."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from playhall.games.domination import Domination
from playhall.games.domination.battle import chance_of_taking
from playhall.games.domination.model import DominationEvent, square_name
from playhall.games.domination.rules import able
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.domination.board import CORNERS, HOSTILE, MIDDLE, Board, Highlights
from playhall_client.games.domination.hud import Hud
from playhall_client.games.domination.orders import Orders
from playhall_client.games.domination.timing import DominationDirector, stages, suspense
from playhall_client.kit import (
    BLACK,
    CENTRE,
    WHITE,
    Lens,
    MapScene,
    Orbit,
    Point,
    Props,
    Rect,
    Stage,
    Ui,
    clamp,
    draw_floating_text,
    night_air,
    theme,
)

_RULES = Domination()
_ROOM_FOR_BOTH = 26
"""A shallower square than this shows its armies or its name."""


class DominationScene(MapScene):
    director: DominationDirector
    orders: Orders

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._heard = state = _RULES.load(update.view)
        self.director = DominationDirector(state, suspense)
        self.orders = Orders(self.table, self.director)
        self._board = Board(self.table.colour, state)
        self._hud = Hud(props, self.orders, self.director)
        self._mouse: Point | None = None

    def hear(self, update: Update) -> None:
        before, self._heard = self._heard, _RULES.load(update.view)
        self.orders.source = None
        if isinstance(update, Snapshot):
            self.director.jump(self._heard)
            return
        events = cast(Sequence[DominationEvent], update.events)
        for event, state in zip(events, stages(before, events, self._heard), strict=True):
            self.director.add([event], state, update.step)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        director, table = self.director, self.table
        director.advance(ui.dt, hurry=max(table.info.speed, director.behind - 2))
        ui.arrows_play = ui.live
        self.orders.read_keys(ui)
        focus, advice = self._hud.draw(ui, area)
        # From higher up, a tall window has room for deeper squares.
        camera = Orbit(target=MIDDLE, fov=22, pitch=72 if focus.w < 1.4 * focus.h else 52)
        lens = camera.lens(CORNERS, focus, ui.window)
        lit = self._point(ui, area, lens)
        stage.draw(lens, night_air(lens.reach), self._board.build(director, lit, ui.time, ui.dt))
        self._numbers(ui, lens)
        self._chances(ui, lens, lit)
        self._tallies(ui, lens)
        self._hud.advise(ui, advice, lit)
        state = director.shown
        if self.orders.open and self.orders.source is None and not state.ends:
            self.announce_turn(ui, (focus.centre[0], focus.y + 32), state.turn, state.seat)

    def _point(self, ui: Ui, area: Rect, lens: Lens) -> Highlights:
        orders, state, pointer = self.orders, self.director.shown, ui.surface(area)
        under = lens.pick(pointer.at, self._board.boxes()) if pointer.at else None
        if pointer.at and pointer.at != self._mouse:  # Whichever was used last does the pointing.
            orders.cursor, self._mouse = None, pointer.at
        if pointer.clicked:
            orders.choose(under)
        pointed = under if orders.cursor is None else orders.cursor
        if (hint := self.table.hint) and "source" in hint and orders.source == hint["source"]:
            return Highlights(pointed, orders.source, [hint["target"]])
        if orders.source is not None:
            return Highlights(pointed, orders.source, state.neighbours(orders.source))
        return Highlights(pointed, None, able(state) if orders.open else ())

    def _numbers(self, ui: Ui, lens: Lens) -> None:
        state = self.director.shown
        for number, square in enumerate(state.squares):
            name = square_name(number, state.width)
            shows = (self._board.at(number), lens.matrix, ui.paint.window, square, name)
            draw = partial(self._number, ui, lens, number, name)
            ui.touch(f"square:{name}", ui.paint.keep(("square", number), shows, draw), solid=False)

    def _number(self, ui: Ui, lens: Lens, number: int, name: str) -> Rect:
        """Returns the middle of the square."""
        paint, board, square = ui.paint, self._board, self.director.shown.squares[number]
        (left, top), (right, bottom) = (lens.project(board.at(number, n, n)) for n in (0.05, 0.95))
        depth = bottom - top
        if depth > _ROOM_FOR_BOTH or square.owner is None:
            head = Rect(left + 4, top + 2, 30, 14)
            paint.text(head, name, theme.Style(12, "SemiBold"), WHITE.faded(0.7))
        if square.owner is not None:
            style = theme.Style(2 * round(clamp(depth * 0.4, min(20, 0.8 * depth), 44) / 2), "Bold")
            text = str(square.armies)
            plate = Rect.around(
                lens.project(board.at(number, 0.75, 0.55)),
                max(paint.width(text, style) + 10, style.size),
                style.size,
            )
            paint.fill(plate, BLACK.faded(0.6), style.size / 3)
            paint.text(plate, text, style, align=CENTRE)
            if paint.marks:
                corner, radius = plate.at(0.95, 0), style.size / 12 + 1.5
                paint.disc(corner, radius + 3.5, theme.NIGHT)
                paint.mark(corner, radius, self.table.colour(square.owner), square.owner)
        return Rect.around(lens.project(board.at(number)), abs(right - left) / 2, depth / 2)

    def _chances(self, ui: Ui, lens: Lens, lit: Highlights) -> None:
        """On each enemy within reach, since a finger cannot hover for the full odds."""
        state = self.director.shown
        for target in lit.choices if lit.source is not None else ():
            if lit.source is not None and state.squares[target].owner == 1 - state.seat:
                chance = chance_of_taking(
                    state.squares[lit.source].armies, state.squares[target].armies
                )
                tag = Rect.around(lens.project(self._board.at(target, 0.5, 0.9)), 60, 17)
                ui.paint.fill(tag, HOSTILE.lighter(0.15), 8)
                ui.paint.text(
                    tag, f"{chance:.0%} win", theme.Style(12, "Bold"), theme.NIGHT, CENTRE
                )

    def _tallies(self, ui: Ui, lens: Lens) -> None:
        for moment in self.director.moments:
            event, notes = moment.event, {}
            if event["type"] == "recruited":
                notes = {c["square"]: (f"+{c['gained']}", WHITE) for c in event["changes"]}
            elif event["type"] == "stole":
                notes = {event["target"]: ("Stolen!", theme.GOLD)}
            elif event["type"] == "battle":
                lost = (
                    c
                    for c in event["changes"]
                    if c["gained"] < 0 and event["outcome"].endswith("loss")
                )
                notes = {c["square"]: (f"−{-c['gained']}", HOSTILE.lighter(0.15)) for c in lost}
            for square, (text, colour) in notes.items():
                draw_floating_text(
                    ui, lens.project(self._board.at(square, 0.75, 0.2)), text, colour, moment.age
                )
