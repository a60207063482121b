"""Puts the table top, the controls and the glass together."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from playhall.game import Data
from playhall.games.kale import Kale
from playhall.games.kale.model import KaleEvent, State
from playhall.games.kale.pitch import Point
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.kale.controls import Controls
from playhall_client.games.kale.flourishes import draw_bounces, draw_goal, draw_passes
from playhall_client.games.kale.guides import draw_guides
from playhall_client.games.kale.hud import Hud
from playhall_client.games.kale.layout import lay_out
from playhall_client.games.kale.match_over import MatchOver
from playhall_client.games.kale.table_top import TableTop
from playhall_client.games.kale.timing import KaleDirector, ball_at, suspense, trail_at
from playhall_client.games.kale.walker import Walker
from playhall_client.kit import BuildUp, Dialog, Props, Rect, Scene, Stage, Ui, approach, theme

GOAL_TUNE = (523.3, 659.3, 784.0, 1046.5)
GLIDE = 24.0
"""How quickly a piece follows its moves."""

_RULES = Kale()


class KaleScene(Scene):
    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._heard = state = _RULES.load(update.view)
        self.director = KaleDirector(state, suspense, most_behind=200)  # A walk is many steps.
        self.walker = Walker(self.table, state)
        self.top, self._hud = TableTop(), Hud(props)
        self.controls = Controls(self.table, self.walker, lambda: self._hud.say)
        self.pieces, self.ball = list(state.players), state.ball
        self._trail: list[Point] = []
        self._cheered: BuildUp[KaleEvent] | None = None

    def hear(self, update: Update) -> None:
        before, self._heard = self._heard, _RULES.load(update.view)
        self.walker.hear(self._heard)
        events = cast(Sequence[KaleEvent], update.events)
        if isinstance(update, Snapshot):
            self.director.jump(self._heard)
        elif (shot := events[0])["type"] == "shot" and shot["scorer"] is not None:
            # The ball lies in the net, under the new score, before all go back to their places.
            players = list(before.players)
            players[shot["seat"]] = (shot["stands"][0], shot["stands"][1])
            ball = (shot["path"][-1][0], shot["path"][-1][1])
            self.director.add(
                [shot], replace(before, players=players, ball=ball, score=self._heard.score)
            )
            self.director.add(events[1:], self._heard)
        else:
            self.director.add(events, self._heard)

    @property
    def settled(self) -> bool:
        return self.director.caught_up

    def suggest(self, action: Data) -> None:
        if action["type"] == "shoot":
            self.controls.aim_at((action["dx"], action["dy"]))

    def result_panel(self) -> Dialog:
        return MatchOver(self.props)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        director, places = self.director, lay_out(area, with_pad=bool(self.table.mine))
        director.advance(ui.dt, hurry=max(self.table.info.speed, director.behind - 1))
        may_play = self.table.my_move and director.caught_up and not self.walker.finished
        state = self.walker.expected if director.caught_up else director.shown
        showing = director.latest if director.latest and not director.latest.over else None
        # With no player to steer, the keys are free to move between the buttons.
        ui.arrows_play = ui.live and bool(self.table.mine) and not state.over

        self._place_pieces(state, showing, ui.dt)
        self.top.draw(
            stage,
            places.pitch,
            ui.window,
            state.pitch,
            state.clubs,
            self.pieces,
            self.ball,
            self._trail,
        )
        self._mark_pieces(ui)
        if not showing and not state.over:
            aim, destination = (
                (self.controls.aim, self.controls.destination) if may_play else (None, None)
            )
            draw_guides(ui, self.top, state, self.pieces[state.seat], aim, destination)
        happening = showing.event["type"] if showing else None
        if showing and happening == "goal":
            self._cheer(showing)
            draw_goal(ui, self.top, showing, state, self._hud.say)
        elif showing:
            draw_bounces(ui, self.top, showing)
        draw_passes(ui, self.top, director.moments, self.pieces, self._hud.say)
        buttons = self._hud.draw(ui, places, state, happening, may_play=may_play)
        pointer = ui.surface(area)
        if may_play:
            self.controls.read(ui, pointer, self.top.on_canvas(pointer.at), buttons)

    def _place_pieces(self, state: State, showing: BuildUp[KaleEvent] | None, dt: float) -> None:
        goals: list[Point] = list(state.players)
        self.ball, self._trail = state.ball, []
        if showing and (shot := showing.event)["type"] == "shot":
            goals[shot["seat"]] = (shot["stands"][0], shot["stands"][1])
            scored = shot["scorer"] is not None
            self.ball = ball_at(shot["path"], showing.age, scored=scored)
            self._trail = trail_at(shot["path"], showing.age, scored=scored)
        self.pieces = [
            (approach(x, to_x, GLIDE, dt), approach(y, to_y, GLIDE, dt))
            for (x, y), (to_x, to_y) in zip(self.pieces, goals, strict=True)
        ]

    def _mark_pieces(self, ui: Ui) -> None:
        for seat, piece in enumerate(self.pieces if ui.paint.marks else ()):
            ink = theme.NIGHT if self.table.colour(seat).brightness > 0.8 else theme.INK
            ui.paint.mark(self.top.on_screen(piece), 7 * self.top.scale, ink, seat)

    def _cheer(self, goal: BuildUp[KaleEvent]) -> None:
        if goal is not self._cheered:
            self._cheered = goal
            self.props.speaker.play(GOAL_TUNE)
