"""Puts the stadium, the figures, the camera and the glass together."""

from playhall.games.nations.model import NOBODY
from playhall.games.nations.pitch import SIDE, SQUAD
from playhall.protocol.messages import Frame, Update
from playhall_client.games.nations.badges import number_tag
from playhall_client.games.nations.broadcast import Broadcast
from playhall_client.games.nations.camera import FollowingCamera
from playhall_client.games.nations.figures import Confetti, Figures
from playhall_client.games.nations.full_time import FullTime
from playhall_client.games.nations.hud import Hud
from playhall_client.games.nations.kits import kits_for
from playhall_client.games.nations.setup import DUSK, NationsSetup
from playhall_client.games.nations.stadium import DAYLIGHT, stadium
from playhall_client.kit import Dialog, Lens, Props, Rect, Scene, Stage, Ui, clamp, theme

CUT_SECONDS = 0.3
"""A jump in the picture is hidden by a dip toward dark that lasts this long."""
OVERHEAD = 3.1
"""The height at which a tag clears a player."""


class NationsScene(Scene):
    has_pace = True

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self._kits = kits_for(*(team["name"] for team in update.view["teams"]))
        self.broadcast = Broadcast(update)
        self.figures = Figures(self._kits)
        self._confetti = Confetti()
        self._camera = FollowingCamera()
        self._hud = Hud(self.table, self.broadcast, self._kits, self._open_setup)
        self._setup: NationsSetup | None = None

    def hear(self, update: Update) -> None:
        self.broadcast.hear(update)

    def see(self, frame: Frame) -> None:
        self.broadcast.see(frame)

    @property
    def settled(self) -> bool:
        return self.broadcast.caught_up and not self._setup

    def result_panel(self) -> Dialog:
        return FullTime(self.table, self.broadcast.view, self._kits, self._open_setup)

    def cancel(self) -> bool:
        was_open, self._setup = self._setup, None
        return was_open is not None

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        cast = self.broadcast
        cast.advance(ui.dt)
        self.table.buffered = cast.buffered
        batches, ball = stadium(*self._kits), (0.0, 0.0)
        if cast.picture:
            ball = cast.picture.ball[:2]
            batches = [
                *self.figures.build(cast.picture, cast.ticks, cut=cast.cut, marks=ui.paint.marks),
                *batches,
            ]
        if cast.goal:
            side = cast.goal["side"]
            batches = [*batches, self._confetti.build(side, self._kits[side], cast.since_goal)]
        lens = self._camera.lens(ball, cast.ticks, self._hud.focus(area), ui.window, ui.dt)
        stage.draw(lens, DUSK if self._setup else DAYLIGHT, batches)
        if cast.since_cut < CUT_SECONDS:
            ui.paint.fill(area, theme.NIGHT.faded(0.55 * clamp(1 - cast.since_cut / CUT_SECONDS)))
        if self._setup:
            self._setup.draw_overlay(ui, area, self.cancel)
        else:
            self._tag_carrier(ui, lens)
            self._hud.draw(ui, area)

    def _tag_carrier(self, ui: Ui, lens: Lens) -> None:
        picture = self.broadcast.picture
        if picture and (carrier := picture.carrier) != NOBODY:
            x, z = picture.players[carrier]
            tip, kit = lens.project((x, OVERHEAD, z)), self._kits[carrier // SIDE]
            with ui.paint.faded(ui.ease(f"carrier:{carrier}", 1, start=0)):
                number_tag(ui, tip, kit, SQUAD[carrier % SIDE].number)

    def _open_setup(self) -> None:
        self._setup = NationsSetup(self.props)
