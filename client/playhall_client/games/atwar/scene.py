"""The AtWar scene, which combines the board, its labels, the sidebar and the overlays."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, cast

from playhall.games.atwar import AtWar
from playhall.games.atwar.model import AtWarEvent, State
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.atwar import overlays
from playhall_client.games.atwar.board import ATTACK, CORNERS, MIDDLE, MOVE, Board, Highlights
from playhall_client.games.atwar.continents import draw_continents
from playhall_client.games.atwar.cursor import Cursor
from playhall_client.games.atwar.labels import MIN_FLOATING_SIZE, Labels
from playhall_client.games.atwar.orders import Orders, choices, targets
from playhall_client.games.atwar.sidebar import Sidebar
from playhall_client.games.atwar.timing import AtWarDirector, build_up_seconds, visible_throw
from playhall_client.kit import (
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

SIDEBAR_SHARE = 0.2
NARROWEST_SIDEBAR = 256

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
        self.director = AtWarDirector(state, build_up_seconds)
        self.board = Board(self.table.colour, state)
        self.camera = Orbit(
            target=MIDDLE, fov=20, pitch=58, pitch_limits=(30, 82), zoom_limits=(0.4, 1.4)
        )
        self._labels = Labels(self.table, self.board)
        self._sidebar = Sidebar(props, self.orders, self.director)
        self.cursor = Cursor()
        self._focused: str | None = None

    def hear(self, update: Update) -> None:
        state = _RULES.load(update.view)
        self.orders.on_state(state)
        if isinstance(update, Snapshot):
            self.director.jump(state)
        else:
            self.director.add(cast(Sequence[AtWarEvent], update.events), state, update.step)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        self.orders.advance(ui.dt)
        self.director.advance(ui.dt, hurry=self.director.behind)
        state, pointer = self.director.shown, ui.surface(area)
        layout = self._draw_panels(ui, area, state)

        self.camera.steer(pointer.drag, pointer.wheel, ui.dt)
        lens = self.camera.lens(CORNERS, self._labels.map_area(layout.board), ui.window)
        positions = self.board.positions(lens)
        start = self.orders.source or (choices(state) or state.owned(state.seat) or [*positions])[0]
        if self.cursor.read_keys(ui, positions, start):
            self.orders.click(self.cursor.at, shift=pointer.shift)
        highlights = self._read_pointer(pointer, lens, state)
        stage.draw(
            lens,
            map_atmosphere(lens.reach),
            self.board.build(self.director, highlights, ui.time, ui.dt),
        )

        self._focused, pressed = self._labels.draw(
            ui, lens, layout.board, positions, state, highlights
        )
        if pressed:
            self.orders.click(self._focused, shift=pointer.shift)
        self._draw_arrowhead(ui, positions, state, highlights)
        overlays.draw_changes(ui, lens, self.board, self.director.moments)
        self._draw_overlays(ui, layout, state, highlights)

    def _draw_panels(self, ui: Ui, area: Rect, state: State) -> _Layout:
        """Draw the panels, and return the layout of the space that they leave."""
        if area.w < max(area.h, 680):
            area = area.inset(theme.GAP)
            strip = self._sidebar.draw_around(ui, area, state)
            return _Layout(area, strip, strip, area.centre)
        area = area.inset(theme.MARGIN)
        width = max(NARROWEST_SIDEBAR, ui.window.w * SIDEBAR_SHARE)
        self._sidebar.draw_beside(ui, area.cut_right(width, theme.MARGIN), state)
        (help_width, help_height), (width, height) = overlays.HELP_SIZE, overlays.STRIP_SIZE
        if area.h >= MIN_FLOATING_SIZE[1] + help_height + overlays.PLAYERS_HEIGHT + 12:
            players = area.cut_bottom(overlays.PLAYERS_HEIGHT, theme.GAP)
            overlays.draw_players(ui, players, self.table, state)
        head = area.cut_top(help_height, 4)
        if roomy := head.w >= help_width + theme.GAP + width:
            overlays.draw_help(ui, head.cut_left(help_width, theme.GAP))
        elif not (visible_throw(self.director) or (self.orders.source and state.phase == "attack")):
            overlays.draw_help(ui, head.copy().cut_left(help_width))
        strips = head.centred(width)
        dice, odds = strips.cut_top(height), strips.cut_bottom(height)
        return _Layout(area, dice, odds, odds.at(0.5, 0.6) if roomy else area.centre, roomy)

    def _read_pointer(self, pointer: Pointer, lens: Lens, state: State) -> Highlights:
        """Handle a click on the board, and return what to highlight."""
        hovered = self._focused or self.cursor.at
        if pointer.at:
            under = self._labels.under(pointer.at) or lens.pick(pointer.at, self.board.boxes())
            hovered = hovered or under
            if pointer.clicked:
                self.orders.click(under, shift=pointer.shift)
        hint, source = self.table.hint or {}, self.orders.source
        if "territory" in hint:
            return Highlights(hovered, hint["territory"])
        if source and source == hint.get("source"):
            return Highlights(hovered or hint["target"], source, [hint["target"]])
        if source:
            return Highlights(hovered, source, targets(state, source))
        return Highlights(hovered, choices=choices(state) if self.table.my_move else ())

    def _draw_arrowhead(
        self, ui: Ui, positions: Mapping[str, Point], state: State, highlights: Highlights
    ) -> None:
        """Draw an arrow to the hovered target, or else to the target of the roll in progress."""
        if highlights.source and highlights.hovered and highlights.hovered in highlights.targets:
            colour = ATTACK if state.phase == "attack" else MOVE
            overlays.draw_arrowhead(
                ui, positions[highlights.source], positions[highlights.hovered], colour
            )
        elif (throw := visible_throw(self.director)) and not throw.landed:
            source, target = positions[throw.roll["source"]], positions[throw.roll["target"]]
            overlays.draw_arrowhead(ui, source, target, self.table.colour(throw.roll["seat"]))

    def _draw_overlays(self, ui: Ui, layout: _Layout, state: State, highlights: Highlights) -> None:
        table, throw = self.table, visible_throw(self.director)
        if not self.camera.at_home:
            corner = layout.board.copy().cut_right(36).centred(h=36)
            ui.paint.glass(corner, theme.RADIUS)
            if controls.button(ui, "recentre", corner, icon="locate-fixed", tip="Reset the view"):
                self.camera.go_home()
        if layout.roomy and (shown := ui.ease("continents", not throw, 20)):
            with ui.paint.faded(shown):
                draw_continents(ui, layout.dice, table, state, highlights.hovered)
        if throw:
            overlays.draw_dice(ui, layout.dice, table, throw)
        dice_in_the_way = throw and throw.age < 1.2 and layout.dice is layout.odds
        aiming = (
            state.phase == "attack"
            and highlights.hovered in highlights.targets
            and not dice_in_the_way
        )
        if aiming and highlights.source and highlights.hovered:
            armies = (state.tiles[code].armies for code in (highlights.source, highlights.hovered))
            overlays.draw_odds(ui, layout.odds, *armies)
        if state.seat in table.mine and not state.over and not state.actions:
            self.announce_turn(ui, layout.banner, state.turn, state.seat)
