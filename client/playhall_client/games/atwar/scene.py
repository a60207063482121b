"""The AtWar scene, which combines the board, its labels, the sidebar and the overlays."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from playhall.games.atwar import AtWar
from playhall.games.atwar.model import AtWarEvent, State
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.atwar import overlays
from playhall_client.games.atwar.continents import draw_continents
from playhall_client.games.atwar.guide import next_guide_step
from playhall_client.games.atwar.map.better_move import draw_better_move
from playhall_client.games.atwar.map.board import CORNERS, MIDDLE, Board
from playhall_client.games.atwar.map.labels import MIN_FLOATING_SIZE, Labels
from playhall_client.games.atwar.map.runs import Runs
from playhall_client.games.atwar.map.tiles import WIDTH, Highlights
from playhall_client.games.atwar.map.timing import (
    MOST_QUEUED_STEPS,
    AtWarDirector,
    build_up_seconds,
    visible_throw,
)
from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.games.atwar.orders.cursor import Cursor
from playhall_client.games.atwar.orders.hold import Hold
from playhall_client.games.atwar.orders.shortcuts import choices, click_phase, paths, targets
from playhall_client.games.atwar.sidebar import Sidebar
from playhall_client.kit import (
    CONFIRM_KEYS,
    GuideWords,
    Instruction,
    Lens,
    MapScene,
    Orbit,
    Point,
    Pointer,
    Props,
    Rect,
    Stage,
    Ui,
    controls,
    map_atmosphere,
    theme,
)
from playhall_client.look import gettext

SIDEBAR_SHARE = 0.2
NARROWEST_SIDEBAR = 256

_UNLABELLED_TILE_SIZE = (40, 28)
"""The guide highlights this much of a tile in a window that is too small for labels."""
_RULES = AtWar()


class _Layout(NamedTuple):
    board: Rect
    dice: Rect
    odds: Rect
    banner: Point
    roomy: bool = False
    """Whether the dice have an area of their own, which shows the continents between rolls."""


class AtWarScene(MapScene):
    director: AtWarDirector
    orders: Orders

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        state = _RULES.load(update.view)
        self.orders = Orders(self.table, state)
        self.director = AtWarDirector(state, build_up_seconds, MOST_QUEUED_STEPS)
        self.board = Board(self.table.colour, state)
        self.camera = Orbit(
            target=MIDDLE, fov=20, pitch=58, pitch_limits=(30, 82), zoom_limits=(0.4, 1.4)
        )
        self._labels = Labels(self.table, self.board)
        self._sidebar = Sidebar(props, self.orders, self.director)
        self.runs = Runs()
        self.cursor = Cursor()
        self._hold = Hold(self.orders)
        self._focused: str | None = None
        self._focus_held = False
        self._widgets: Mapping[str, Rect] = {}
        self._positions: Mapping[str, Point] = {}
        self._instruction = Instruction("")

    def hear(self, update: Update) -> None:
        state, events = _RULES.load(update.view), cast(Sequence[AtWarEvent], update.events)
        if isinstance(update, Snapshot):
            self.orders.on_state(state)
            self.director.jump(state)
        else:
            self.orders.on_state(state, events)
            self.director.add(events, state, update.step)

    def cancel(self) -> bool:
        return self.orders.cancel()

    @property
    def guide_words(self) -> GuideWords:
        return GuideWords()

    def instruction(self) -> Instruction:
        if self.director.caught_up or self.orders.assault:  # It must not give the dice away.
            text, widget = next_guide_step(self.orders)
            position = self._positions.get(widget.removeprefix("tile:"))
            tile = position and Rect.around(position, *_UNLABELLED_TILE_SIZE)
            self._instruction = Instruction(text, self._widgets.get(widget, tile))
        return self._instruction

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        director, orders = self.director, self.orders
        director.advance(ui.dt, hurry=director.behind)
        self.runs.advance(director.moments, ui.dt)
        orders.advance(ui.dt, dice_shown=director.caught_up)
        state, pointer, self._widgets = director.shown, ui.surface(area), ui.widgets
        layout = self._draw_panels(ui, area, self._planned)

        self.camera.steer(pointer.drag, pointer.wheel, ui.dt)
        lens = self.camera.lens(CORNERS, self._labels.map_area(layout.board), ui.window)
        self._positions = positions = self.board.positions(lens)
        highlights = self._highlights(self._read_input(ui, pointer, lens, positions))
        batches = self.board.build(director, self.runs.shown, highlights, ui.time, ui.dt)
        stage.draw(lens, map_atmosphere(lens.reach), batches)

        self._focused, touch = self._labels.draw(ui, lens, layout.board, state, highlights)
        self._focus_held = touch.held
        if touch.clicked:
            orders.click(self._focused, shift=pointer.shift)
        self._draw_arrowheads(ui, positions, highlights)
        overlays.draw_changes(ui, lens, self.board, self.runs.shown)
        if self.table.better and director.caught_up:
            left, right = (lens.project(MIDDLE + lens.right * side * WIDTH / 2) for side in (-1, 1))
            draw_better_move(ui, layout.board, positions, right[0] - left[0], self.table.better)
        self._draw_overlays(ui, layout, state, highlights)

    @property
    def _planned(self) -> State:
        """The state for the controls, which show an order before the server has confirmed it."""
        return self.orders.state if self.director.caught_up else self.director.shown

    def _draw_panels(self, ui: Ui, area: Rect, state: State) -> _Layout:
        """Draw the panels, and return the layout of the space that they leave."""
        if area.w < max(area.h, 680):
            area = area.inset(theme.GAP)
            strip = self._sidebar.draw_around(ui, area, state)
            return _Layout(area, strip, strip, area.centre)
        area = area.inset(theme.MARGIN)
        width = max(NARROWEST_SIDEBAR, ui.window.w * SIDEBAR_SHARE)
        self._sidebar.draw_beside(ui, area, width, state)
        help_width, help_height = overlays.help_width(ui.paint), overlays.HELP_HEIGHT
        width, height = overlays.STRIP_SIZE
        if area.h >= MIN_FLOATING_SIZE[1] + help_height + overlays.PLAYERS_HEIGHT + 12:
            players = area.cut_bottom(overlays.PLAYERS_HEIGHT, theme.GAP)
            overlays.draw_players(ui, players, self.table, state)
        head = area.cut_top(help_height, 4)
        if roomy := head.w >= help_width + theme.GAP + width:
            overlays.draw_help(ui, head.cut_left(help_width, theme.GAP))
        elif not (visible_throw(self.director) or (self.orders.source and state.phase != "move")):
            overlays.draw_help(ui, head.copy().cut_left(min(help_width, head.w)))
        strips = head.centred(width)
        dice, odds = strips.cut_top(height), strips.cut_bottom(height)
        return _Layout(area, dice, odds, odds.at(0.5, 0.6) if roomy else area.centre, roomy)

    def _read_input(
        self, ui: Ui, pointer: Pointer, lens: Lens, positions: Mapping[str, Point]
    ) -> str | None:
        """Handle clicks, keys and holds on the board, and return the hovered territory."""
        orders, state = self.orders, self._planned

        def start() -> str:
            return orders.source or (choices(state) or state.owned(state.seat) or [*positions])[0]

        if self.cursor.read_keys(ui, positions, start):
            orders.click(self.cursor.at, shift=pointer.shift)
        held = self.cursor.at if ui.held(*CONFIRM_KEYS) else None
        held = self._focused if self._focus_held else held
        under = None
        if pointer.at:
            under = self._labels.under(lens, pointer.at)
            # A tile is not a widget, so one under the pointer reports that it is held down.
            if under and ui.touch("hold", Rect.around(pointer.at, 2, 2), solid=False).held:
                held = under
        if not self._hold.advance(held, ui.dt) and pointer.clicked:
            orders.click(under, shift=pointer.shift)
        return self._focused or self.cursor.at or under

    def _highlights(self, hovered: str | None) -> Highlights:
        state, hint, source = self._planned, self.table.hint or {}, self.orders.source
        if "territory" in hint:
            return Highlights(hovered, hint["territory"])
        if not source:
            return Highlights(hovered, choices=choices(state) if self.table.my_move else ())
        phase = click_phase(state)
        if source == hint.get("source"):
            hovered, aims = hovered or hint["target"], [hint["target"]]
        else:
            aims = targets(state, source, marching=self.orders.size == "all")
        path = []
        if hovered and hovered in aims:
            path = paths(state, source).get(hovered, [source, hovered])
        return Highlights(hovered, source, aims, phase=phase, path=path)

    def _draw_arrowheads(
        self, ui: Ui, positions: Mapping[str, Point], highlights: Highlights
    ) -> None:
        """Draw arrows to the hovered target, or else to the target of the roll in progress."""
        if highlights.path:
            for here, there in pairwise(highlights.path):
                overlays.draw_arrowhead(ui, positions[here], positions[there], highlights.accent)
        elif (throw := visible_throw(self.director)) and not throw.landed:
            source, target = positions[throw.roll["source"]], positions[throw.roll["target"]]
            overlays.draw_arrowhead(ui, source, target, self.table.colour(throw.roll["seat"]))

    def _draw_overlays(self, ui: Ui, layout: _Layout, state: State, highlights: Highlights) -> None:
        table, throw = self.table, visible_throw(self.director)
        if not self.camera.at_home:
            corner = layout.board.copy().cut_right(36).centred(h=36)
            ui.paint.glass(corner, theme.RADIUS)
            tip = gettext("Reset the view")
            if controls.button(ui, "recentre", corner, icon="locate-fixed", tip=tip):
                self.camera.go_home()
        if layout.roomy and (shown := ui.ease("continents", not throw, 20)):
            with ui.paint.faded(shown):
                draw_continents(ui, layout.dice, table, state, highlights.hovered)
        if throw:
            overlays.draw_dice(ui, layout.dice, table, throw)
        dice_in_the_way = throw and throw.age < 1.2 and layout.dice is layout.odds
        if highlights.phase == "attack" and highlights.path and not dice_in_the_way:
            armies = (state.tiles[code].armies for code in highlights.path)
            overlays.draw_odds(ui, layout.odds, *armies)
        if state.seat in table.mine and not state.over and not state.actions:
            self.announce_turn(ui, layout.banner, state.turn, state.seat)
