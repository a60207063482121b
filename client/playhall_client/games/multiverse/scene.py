"""The Multiverse Sim scene, which combines the arena, its labels and the dashboard."""

from playhall.game import Event
from playhall.games.multiverse import Multiverse
from playhall.games.multiverse.model import World
from playhall.protocol.messages import Snapshot, Update
from playhall.remote import Room
from playhall_client.games.multiverse.arena import ATMOSPHERE, FRAMING, Arena
from playhall_client.games.multiverse.dashboard import Dashboard
from playhall_client.games.multiverse.labels import draw_event_labels, draw_names
from playhall_client.games.multiverse.strings import COLOURS, parse_dialogue
from playhall_client.kit import (
    CENTRE,
    RIGHT,
    Dialog,
    Director,
    Orbit,
    Props,
    Rect,
    Scene,
    Stage,
    Table,
    Ui,
    controls,
    theme,
)

_RULES = Multiverse()


class MultiverseScene(Scene):
    has_pace = True

    def __init__(self, props: Props, update: Update) -> None:
        super().__init__(props, update)
        self.director = Director[World, Event](_RULES.load(update.view), lambda event: 0)
        self.arena, self._dashboard = Arena(self.director.shown), Dashboard(props)
        self._camera = Orbit(
            target=(0, 0.85, -0.4), fov=36, pitch=29, pitch_limits=(8, 65), zoom_limits=(0.65, 1.5)
        )

    def hear(self, update: Update) -> None:
        self.director.add(
            [] if isinstance(update, Snapshot) else update.events, _RULES.load(update.view)
        )

    @property
    def settled(self) -> bool:
        return self.director.settled

    def result_panel(self) -> Dialog:
        return Summary(self.table, self.director.shown)

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        self.director.advance(ui.dt)
        world, pointer = self.director.shown, ui.surface(area)
        focus = self._dashboard.draw(ui, area, world)
        self._camera.steer(pointer.drag, pointer.wheel, ui.dt)
        lens = self._camera.lens(FRAMING, focus, ui.window)
        moments, arena = self.director.moments, self.arena
        stage.draw(lens, ATMOSPHERE, arena.build(world, moments, lens.eye, ui.time, ui.dt))
        said = parse_dialogue(world.line)
        draw_names(ui, lens, focus, arena.orbs, world, said.speaker if said else None)
        draw_event_labels(ui, lens, focus, arena.orbs, world, moments)


class Summary(Dialog):
    """The result dialog."""

    def __init__(self, table: Table, world: World) -> None:
        super().__init__("The world has ended")
        self._table, self._world = table, world

    def content(self, ui: Ui, column: Rect) -> None:
        paint, world, table = ui.paint, self._world, self._table
        paint.paragraph(column, world.feed[0].text, theme.HEADING, gap=6)
        battles = sum(character.wins for character in world.characters.values())
        totals = f"{world.messages} messages · {battles} battles · stability {world.stability}%"
        paint.paragraph(column, totals, theme.SMALL, theme.MUTED, gap=12)
        for name, character in sorted(
            world.characters.items(), key=lambda p: (not p[1].alive, -p[1].power)
        ):
            rect = column.cut_top(34, 4)
            paint.fill(rect, theme.WASH, theme.RADIUS)
            row = rect.inset(12, 0)
            paint.mark(row.cut_left(12, 8).centre, 6, COLOURS[name], list(COLOURS).index(name))
            paint.text(row.cut_right(84), f"{character.power:,}", theme.SMALL_STRONG, align=RIGHT)
            paint.text(row.cut_left(72), name, theme.STRONG)
            paint.text(
                row,
                (character.form or "Base Form") if character.alive else "Defeated",
                theme.SMALL,
                theme.MUTED,
            )
        column.cut_top(10)
        if not table.owned:
            wait = "The room’s owner can begin a new world."
            paint.text(column.cut_top(20), wait, theme.SMALL, theme.MUTED, CENTRE)
        elif controls.button(
            ui, "new_world", column.cut_top(44), "New world", "sparkles", controls.PRIMARY
        ):
            table.ask(Room.start)
