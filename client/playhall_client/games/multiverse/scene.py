"""The Multiverse Sim scene, which combines the arena, its labels and speech, and the dashboard."""

from functools import partial

from playhall.game import Event
from playhall.games.multiverse import Multiverse
from playhall.games.multiverse.chronicle import tell
from playhall.games.multiverse.model import State
from playhall.protocol.messages import Snapshot, Update
from playhall_client.games.multiverse.arena import ATMOSPHERE, FRAMING, Arena
from playhall_client.games.multiverse.dashboard import Dashboard
from playhall_client.games.multiverse.dialogs import (
    Summary,
    chronicle_height,
    draw_chronicle,
    has_consequences,
)
from playhall_client.games.multiverse.labels import (
    draw_event_labels,
    draw_finale_banner,
    draw_names,
)
from playhall_client.games.multiverse.speech import draw_bubbles, draw_caption, place_bubbles
from playhall_client.kit import Dialog, Director, Orbit, Props, Rect, Scene, Stage, Ui

_RULES = Multiverse()
_UNDER_BUBBLES = 44
"""The camera leaves this much of the arena's top to the bubbles, which cover only the portal."""


class MultiverseScene(Scene):
    has_pace = True

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self.director = Director[State, Event](self._world_in(update), lambda event: 0)
        self.arena, self._dashboard = Arena(self.director.shown), Dashboard(props)
        self._chronicle = _chronicle_in(update)
        self._camera = Orbit(
            target=(0, 0.85, -0.4), fov=36, pitch=29, pitch_limits=(8, 65), zoom_limits=(0.65, 1.5)
        )

    def hear(self, update: Update) -> None:
        events = [] if isinstance(update, Snapshot) else update.events
        self.director.add(events, self._world_in(update))
        self._chronicle = _chronicle_in(update)

    @property
    def settled(self) -> bool:
        return self.director.settled

    def result_panel(self) -> Dialog:
        return Summary(self.table, self.director.shown, self._chronicle)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        self.director.advance(ui.dt)
        world, pointer = self.director.shown, ui.surface(area)
        focus = self._dashboard.draw(ui, area, world)
        self._camera.steer(pointer.drag, pointer.wheel, ui.dt)
        framed = focus.copy()
        framed.cut_top(_UNDER_BUBBLES)
        lens = self._camera.lens(FRAMING, framed, ui.window)
        moments, arena = self.director.moments, self.arena
        stage.draw(lens, ATMOSPHERE, arena.build(world, moments, lens.eye, ui.time, ui.dt))
        if self._chronicle and self.settled:
            height = chronicle_height(ui, min(focus.w, 560) - 28, self._chronicle)
            inside = ui.panel(focus.inset(0, 4).centred(560, min(height + 30, 330)), 14)
            with ui.scroll("chronicle", inside) as column:
                draw_chronicle(ui, column, self._chronicle)
            return
        inputs, labels = (focus, world), {}
        bubbles = ui.paint.keep("bubble places", inputs, partial(place_bubbles, ui, *inputs))
        ui.paint.keep("caption", inputs, partial(draw_caption, ui, *inputs))
        if not draw_finale_banner(ui, focus, moments):
            below = focus.copy()
            below.cut_top(max((bubble.rect.h + 6 for bubble in bubbles), default=0))
            speaker = bubbles[0].said.speaker if bubbles else None
            labels = draw_names(ui, lens, below, arena.orbs, world, speaker)
            draw_event_labels(ui, lens, focus, arena.orbs, world, moments)
        draw_bubbles(ui, bubbles, labels)

    def _world_in(self, update: Update) -> State:
        """Return the view as a state. A view lacks `consequences`, so the room's is added."""
        return _RULES.load(update.view | {"consequences": has_consequences(self.table)})


def _chronicle_in(update: Update) -> list[str]:
    """Return the chronicle of an ended world. Rules version 1 sends none, so it is written here."""
    if not update.result:
        return []
    told = [event["text"] for event in update.events if event["type"] == "chronicle"]
    return told or tell(_RULES.load(update.view))
