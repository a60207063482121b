"""The World DOM-ination scene, which combines the board, its labels and the panels."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from playhall.games.domination import Domination
from playhall.games.domination.battle import chance_of_taking
from playhall.games.domination.model import DominationEvent, square_name
from playhall.games.domination.rules import movable_squares
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.domination.better_move import draw_better_move
from playhall_client.games.domination.board import CORNERS, HOSTILE, MIDDLE, Board, Highlights
from playhall_client.games.domination.guide import next_instruction
from playhall_client.games.domination.hud import Hud
from playhall_client.games.domination.orders import Orders
from playhall_client.games.domination.timing import (
    DominationDirector,
    build_up_seconds,
    states_after_events,
)
from playhall_client.kit import (
    BLACK,
    CENTRE,
    WHITE,
    Colour,
    GuideWords,
    Instruction,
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
    map_atmosphere,
    theme,
)
from playhall_client.look import gettext, percent

_RULES = Domination()
_TAG = theme.Style(12, "Bold")
_ROOM_FOR_BOTH = 26
"""An owned square shows its name as well as its armies only if it is taller than this on screen."""


class DominationScene(MapScene):
    director: DominationDirector
    orders: Orders

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._latest = state = _RULES.load(update.view)
        self.director = DominationDirector(state, build_up_seconds)
        self.orders = Orders(self.table, self.director)
        self._board = Board(self.table.colour, state)
        self._hud = Hud(props, self.orders, self.director)
        self._camera = Orbit(target=MIDDLE, fov=22, pitch=52)
        self._steep_camera = Orbit(target=MIDDLE, fov=22, pitch=72)
        self._mouse: Point | None = None
        self._widgets: dict[str, Rect] = {}

    @property
    def guide_words(self) -> GuideWords:
        return GuideWords()

    def instruction(self) -> Instruction | None:
        if not self.orders.can_order:
            return None
        return next_instruction(self.director.shown, self.orders.source, self._widgets)

    def hear(self, update: Update) -> None:
        before, self._latest = self._latest, _RULES.load(update.view)
        self.orders.source = None
        if isinstance(update, Snapshot):
            self.director.jump(self._latest)
            return
        events = cast(Sequence[DominationEvent], update.events)
        for event, state in zip(
            events, states_after_events(before, events, self._latest), strict=True
        ):
            self.director.add([event], state, update.step)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        director, table = self.director, self.table
        director.advance(ui.dt, hurry=max(table.info.speed, director.behind - 2))
        ui.arrows_play = ui.live
        self.orders.read_keys(ui)
        focus, tip_area = self._hud.draw(ui, area)
        # In a tall window, a steeper camera makes the squares taller on the screen.
        camera = self._steep_camera if focus.w < 1.4 * focus.h else self._camera
        lens = camera.lens(CORNERS, focus, ui.window)
        highlights = self._read_pointer(ui, area, lens)
        stage.draw(
            lens,
            map_atmosphere(lens.reach),
            self._board.build(director, highlights, ui.time, ui.dt),
        )
        self._draw_labels(ui, lens)
        self._draw_win_chances(ui, lens, highlights)
        if table.better and director.caught_up:
            draw_better_move(ui, lens, self._board, table.better, focus)
        self._draw_changes(ui, lens)
        self._hud.draw_tip(ui, tip_area, highlights)
        state, self._widgets = director.shown, ui.widgets
        if self.orders.can_order and self.orders.source is None and not state.ends:
            self.announce_turn(ui, (focus.centre[0], focus.y + 32), state.turn, state.seat)

    def _read_pointer(self, ui: Ui, area: Rect, lens: Lens) -> Highlights:
        """Handle a click on the board, and return what to highlight."""
        orders, state, pointer = self.orders, self.director.shown, ui.surface(area)
        under = lens.pick(pointer.at, self._board.boxes) if pointer.at else None
        if pointer.at and pointer.at != self._mouse:  # Moving the mouse hides the cursor.
            orders.cursor, self._mouse = None, pointer.at
        if pointer.clicked:
            orders.choose(under)
        hovered = under if orders.cursor is None else orders.cursor
        if (hint := self.table.hint) and "source" in hint and orders.source == hint["source"]:
            return Highlights(hovered, orders.source, [hint["target"]])
        if orders.source is not None:
            return Highlights(hovered, orders.source, state.neighbours(orders.source))
        return Highlights(hovered, None, movable_squares(state) if orders.can_order else ())

    def _draw_labels(self, ui: Ui, lens: Lens) -> None:
        state = self.director.shown

        def draw_all() -> dict[str, Rect]:
            places = {}
            for number, square in enumerate(state.squares):
                name = square_name(number, state.width)
                draw = partial(self._draw_label, ui, lens, number, name)
                places[f"square:{name}"] = ui.paint.keep(("square", number), (lens, square), draw)
            return places

        for name, rect in ui.paint.keep("squares", (lens, state), draw_all).items():
            ui.touch(name, rect, solid=False)

    def _draw_label(self, ui: Ui, lens: Lens, number: int, name: str) -> Rect:
        """Draw a square's name and armies, and return the square's rectangle."""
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
        return Rect.around(lens.project(board.at(number)), abs(right - left), depth)

    def _draw_win_chances(self, ui: Ui, lens: Lens, highlights: Highlights) -> None:
        """Draw the chance of winning on each enemy square in reach.

        The full odds need a hover, which a touch screen does not have.
        """
        state = self.director.shown
        if highlights.source is None:
            return
        for target in highlights.choices:
            if state.squares[target].owner == 1 - state.seat:
                chance = chance_of_taking(
                    state.squares[highlights.source].armies, state.squares[target].armies
                )
                text = gettext("{chance} win", chance=percent(chance))
                width = max(60, ui.paint.width(text, _TAG) + 10)
                tag = Rect.around(lens.project(self._board.at(target, 0.5, 0.9)), width, 17)
                ui.paint.fill(tag, HOSTILE.lighter(0.15), 8)
                ui.paint.text(tag, text, _TAG, theme.NIGHT, CENTRE)

    def _draw_changes(self, ui: Ui, lens: Lens) -> None:
        for recent in self.director.moments:
            event, notes = recent.event, dict[int, tuple[str, Colour]]()
            if event["type"] == "recruited":
                notes = {c["square"]: (f"+{c['gained']}", WHITE) for c in event["changes"]}
            elif event["type"] == "stole":
                notes = {event["target"]: (gettext("Stolen!"), theme.GOLD)}
            elif event["type"] == "battle":
                lost = (
                    c
                    for c in event["changes"]
                    if c["gained"] < 0 and event["outcome"].endswith("loss")
                )
                notes = {c["square"]: (f"−{-c['gained']}", HOSTILE.lighter(0.15)) for c in lost}
            for square, (text, colour) in notes.items():
                draw_floating_text(
                    ui, lens.project(self._board.at(square, 0.75, 0.2)), text, colour, recent.age
                )
