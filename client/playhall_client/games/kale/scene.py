"""The Mini Kale scene, which combines the pitch, the controls and the panels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from playhall.game import Data
from playhall.games.kale import Kale
from playhall.games.kale.model import KaleEvent, State, TacticalState, keepers_of
from playhall.games.kale.moves import can_move, in_reach
from playhall.games.kale.pitch import Point
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.kale.guide import next_instruction
from playhall_client.games.kale.hud import Hud
from playhall_client.games.kale.input.controls import Controls, destination_at, keeper_step_at
from playhall_client.games.kale.input.keys import key_names
from playhall_client.games.kale.input.prediction import MovePredictor
from playhall_client.games.kale.input.touch_pad import draw_to_ball
from playhall_client.games.kale.layout import lay_out
from playhall_client.games.kale.match_over import MatchOver
from playhall_client.games.kale.pitch.better_move import draw_better_move
from playhall_client.games.kale.pitch.effects import draw_bounces, draw_goal, draw_passes
from playhall_client.games.kale.pitch.markers import draw_markers
from playhall_client.games.kale.pitch.tactical_markers import draw_tactical_markers
from playhall_client.games.kale.pitch.timing import (
    KaleDirector,
    ball_at,
    build_up_seconds,
    trail_at,
)
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.kit import (
    BuildUp,
    Dialog,
    GuideWords,
    Instruction,
    Props,
    Rect,
    Scene,
    Stage,
    Ui,
    approach,
    theme,
)

GOAL_TUNE = (523.3, 659.3, 784.0, 1046.5)
GLIDE_RATE = 24.0
"""The rate, per second, at which a drawn piece closes the gap to its true position."""

_RULES = Kale()


class KaleScene(Scene):
    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._latest = state = _RULES.load(update.view)
        # A walk is many steps, so the queue must be long.
        self.director = KaleDirector(state, build_up_seconds, most_behind=200)
        self.predictor = MovePredictor(self.table, state)
        self.pitch_view, self._hud = PitchView(), Hud(props)
        self.controls = Controls(self.table, self.predictor)
        self.pieces, self.ball = list(state.players), state.ball
        self.keepers = list(keepers_of(state))
        self._trail: list[Point] = []
        self._hover: Point | None = None
        """The point of the pitch that was under the pointer in the last frame."""
        self._widgets: dict[str, Rect] = {}
        self._goal_sounded: BuildUp[KaleEvent] | None = None

    def hear(self, update: Update) -> None:
        before, self._latest = self._latest, _RULES.load(update.view)
        self.predictor.on_state(self._latest)
        events = cast(Sequence[KaleEvent], update.events)
        if isinstance(update, Snapshot):
            self.director.jump(self._latest)
        elif (shot := events[0])["type"] == "shot" and shot["scorer"] is not None:
            # Show the ball in the net, with the new score, before the pieces are reset.
            players = list(before.players)
            players[shot["seat"]] = (shot["stands"][0], shot["stands"][1])
            ball = (shot["path"][-1][0], shot["path"][-1][1])
            self.director.add(
                [shot], replace(before, players=players, ball=ball, score=self._latest.score)
            )
            self.director.add(events[1:], self._latest)
        else:
            self.director.add(events, self._latest)

    @property
    def settled(self) -> bool:
        return self.director.caught_up

    def suggest(self, action: Data) -> None:
        if action["type"] in ("shoot", "kick"):
            self.controls.aim_at((action["dx"], action["dy"]), action.get("pips"))

    @property
    def guide_words(self) -> GuideWords:
        return GuideWords()

    def instruction(self) -> Instruction | None:
        if not self._may_play or self.controls.destination:
            return None
        state = self.predictor.expected
        keys = key_names(self.table, state.seat)
        return next_instruction(state, self.controls, self.pitch_view, self._widgets, keys)

    def result_panel(self) -> Dialog:
        return MatchOver(self.props)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        director, tactical = self.director, isinstance(self._latest, TacticalState)
        layout = lay_out(area, with_pad=bool(self.table.mine), tactical=tactical)
        director.advance(ui.dt, hurry=max(self.table.info.speed, director.behind - 1))
        may_play = self._may_play
        state = self.predictor.expected if director.caught_up else director.shown
        showing = director.latest if director.latest and not director.latest.over else None
        # With no piece to steer, the arrow keys move the focus between buttons instead.
        ui.arrows_play = ui.live and bool(self.table.mine) and not state.over

        self._place_pieces(state, showing, ui.dt)
        self.pitch_view.draw(
            stage,
            layout.pitch,
            ui.window,
            state.pitch,
            state.clubs,
            self.pieces,
            self.ball,
            self._trail,
            self.keepers,
        )
        self._mark_pieces(ui)
        if self.table.better and director.caught_up and not showing:
            draw_better_move(ui, self.pitch_view, state, self.table.better)
        elif not showing and not state.over:
            mover = self.pieces[state.seat]
            if isinstance(state, TacticalState):
                plan = self._planned_walk(state) if may_play else None
                draw_tactical_markers(ui, self.pitch_view, state, mover, plan)
            draw_markers(ui, self.pitch_view, state, mover, self.controls if may_play else None)
        event_type = showing.event["type"] if showing else None
        if showing and event_type == "goal":
            self._play_goal_tune(showing)
            draw_goal(ui, self.pitch_view, showing, state)
        elif showing:
            draw_bounces(ui, self.pitch_view, showing)
        draw_passes(ui, self.pitch_view, director.moments, self.pieces)
        power = self.controls.power if may_play else None
        buttons = self._hud.draw(ui, layout, state, event_type, power)
        if may_play and can_move(state) and not (in_reach(state) or self.controls.destination):
            buttons.to_ball = draw_to_ball(ui, self.pitch_view, state.ball)
        pointer = ui.surface(area)
        self._hover, self._widgets = self.pitch_view.on_pitch(pointer.at), ui.widgets
        if may_play:
            self.controls.read(ui, pointer, self._hover, buttons)

    @property
    def _may_play(self) -> bool:
        return self.table.my_move and self.director.caught_up and not self.predictor.finished

    def _planned_walk(self, state: State) -> Point:
        """Return where to show a route to: the destination, a hint, the pointer or the ball."""
        if self.controls.destination:
            return self.controls.destination
        if (hint := self.table.hint) and hint["type"] == "move":
            x, y = state.players[state.seat]
            return x + hint["dx"], y + hint["dy"]
        if self._hover and not keeper_step_at(state, self._hover):
            return destination_at(state, self._hover)
        return state.ball

    def _place_pieces(self, state: State, showing: BuildUp[KaleEvent] | None, dt: float) -> None:
        targets: list[Point] = list(state.players)
        self.ball, self._trail = state.ball, []
        if showing and (shot := showing.event)["type"] == "shot":
            targets[shot["seat"]] = (shot["stands"][0], shot["stands"][1])
            scored = shot["scorer"] is not None
            self.ball = ball_at(shot["path"], showing.age, scored=scored)
            self._trail = trail_at(shot["path"], showing.age, scored=scored)
        self.pieces = _glide(self.pieces, targets, dt)
        self.keepers = _glide(self.keepers, keepers_of(state), dt)

    def _mark_pieces(self, ui: Ui) -> None:
        if not ui.paint.marks:
            return
        for seat, piece in (*enumerate(self.pieces), *enumerate(self.keepers)):
            ink = theme.NIGHT if self.table.colour(seat).brightness > 0.8 else theme.INK
            ui.paint.mark(self.pitch_view.on_screen(piece), 7 * self.pitch_view.scale, ink, seat)

    def _play_goal_tune(self, goal: BuildUp[KaleEvent]) -> None:
        if goal is not self._goal_sounded:
            self._goal_sounded = goal
            self.props.speaker.play(GOAL_TUNE)


def _glide(pieces: Sequence[Point], targets: Sequence[Point], dt: float) -> list[Point]:
    return [
        (approach(x, to_x, GLIDE_RATE, dt), approach(y, to_y, GLIDE_RATE, dt))
        for (x, y), (to_x, to_y) in zip(pieces, targets, strict=True)
    ]
