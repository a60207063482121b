"""The World Nations Sim scene, which combines the stadium, the players and the panels."""

from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import FORWARD, SQUAD, TEAM_SIZE
from playhall.protocol.messages import Frame, Update
from playhall_client.games.nations.camera import ANGLES, Camera
from playhall_client.games.nations.colours import kits_for
from playhall_client.games.nations.control_panel import ControlPanel
from playhall_client.games.nations.delayed_view import DelayedView
from playhall_client.games.nations.full_time import FullTime
from playhall_client.games.nations.hud import Hud
from playhall_client.games.nations.models.actors import Actors, Confetti
from playhall_client.games.nations.models.stadium import DAYLIGHT, stadium
from playhall_client.games.nations.setup import DUSK, NationsSetup
from playhall_client.games.nations.sound import MatchSound
from playhall_client.games.nations.team_labels import number_tag
from playhall_client.kit import Dialog, Lens, Props, Rect, Scene, Stage, Ui, clamp, theme

CUT_SECONDS = 0.3
"""A jump in the animation is hidden by darkening the scene for this long."""
TAG_HEIGHT = 3.1
"""The height at which a number tag is clear of a player's head."""


class NationsScene(Scene):
    has_pace = True

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._kits = kits_for(*(team["name"] for team in update.view["teams"]))
        self.delayed = DelayedView(update)
        self.actors = Actors(self._kits)
        self._confetti = Confetti()
        self._sound = MatchSound(props.speaker)
        angle = props.memory.recall(self.table.game.key).get("camera")
        self.camera = Camera(next((each for each in ANGLES if each == angle), "broadcast"))
        panel = ControlPanel(
            self.table, self.delayed, self.camera, self._next_camera, self._open_setup
        )
        self._hud = Hud(self.table, self.delayed, self._kits, panel)
        self._setup: NationsSetup | None = None

    def hear(self, update: Update) -> None:
        self.delayed.hear(update)

    def see(self, frame: Frame) -> None:
        self.delayed.see(frame)

    @property
    def settled(self) -> bool:
        return self.delayed.caught_up and not self._setup

    def result_panel(self) -> Dialog:
        return FullTime(self.table, self.delayed.view, self._kits, self._open_setup)

    def cancel(self) -> bool:
        was_open, self._setup = self._setup, None
        return was_open is not None

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        delayed = self.delayed
        delayed.advance(ui.dt)
        self.table.buffered = delayed.buffered
        batches, focus = stadium(*self._kits), self._hud.focus(area, ui.window)
        if moment := delayed.replayed or delayed.live:
            batches = [*self.actors.build(moment, cut=delayed.cut, marks=ui.paint.marks), *batches]
            self.camera.follow(
                moment.picture.ball[:2], ui.dt * self.table.info.speed, cut=delayed.cut
            )
        if delayed.live:
            playing = not self.table.info.paused and delayed.view["phase"] != "over"
            self._sound.update(delayed.live, delayed.events, ui.dt, playing=playing)
        side = delayed.goal["side"] if delayed.goal else 0
        if delayed.replayed:
            lens = self.camera.replay_lens(FORWARD[side], focus, ui.window)
        else:
            lens = self.camera.lens(delayed.ticks, focus, ui.window)
            batches = [*batches, self._confetti.build(side, self._kits[side], delayed.since_goal)]
        stage.draw(lens, DUSK if self._setup else DAYLIGHT, batches)
        if delayed.since_cut < CUT_SECONDS:
            ui.paint.fill(
                area, theme.NIGHT.faded(0.55 * clamp(1 - delayed.since_cut / CUT_SECONDS))
            )
        if self._setup:
            self._setup.draw_overlay(ui, area, self.cancel)
        else:
            self._tag_carrier(ui, lens)
            self._hud.draw(ui, area)

    def _tag_carrier(self, ui: Ui, lens: Lens) -> None:
        moment = self.delayed.replayed or self.delayed.live
        if moment and (carrier := moment.picture.carrier) != NOBODY:
            x, z = moment.picture.players[carrier]
            tip, kit = lens.project((x, TAG_HEIGHT, z)), self._kits[carrier // TEAM_SIZE]
            with ui.paint.faded(ui.ease(f"carrier:{carrier}", 1, start=0)):
                number_tag(ui, tip, kit, SQUAD[carrier % TEAM_SIZE].number)

    def _next_camera(self) -> None:
        self.camera.next_angle()
        self.props.memory.memorise(self.table.game.key, camera=self.camera.angle)

    def _open_setup(self) -> None:
        self._setup = NationsSetup(self.props)
