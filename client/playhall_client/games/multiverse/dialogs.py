"""The dialogs that end one world and begin the next: Reset, and the summary with its chronicle."""

from collections.abc import Sequence

from playhall.games.multiverse.model import World
from playhall.games.multiverse.sentences import battles, messages
from playhall.remote import Room
from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.games.multiverse.narration import status_of
from playhall_client.games.multiverse.recognition import recognise
from playhall_client.kit import CENTRE, RIGHT, Dialog, Rect, Table, Ui, controls, theme
from playhall_client.look import gettext, joined, number, percent


def has_consequences(table: Table) -> bool:
    return bool(table.info.options.get("consequences"))


def chronicle_height(ui: Ui, width: float, chronicle: Sequence[str]) -> float:
    return 22 + sum(ui.paint.height(recognise(each), width, theme.SMALL) + 7 for each in chronicle)


def draw_chronicle(ui: Ui, column: Rect, chronicle: Sequence[str]) -> None:
    controls.caption(ui, column, gettext("Chronicle"))
    for paragraph in chronicle:
        ui.paint.paragraph(column, recognise(paragraph), theme.SMALL, theme.LAVENDER, gap=7)


class _NewWorldDialog(Dialog):
    """A dialog in which the owner may choose whether the next world has consequences."""

    def __init__(self, title: str, table: Table) -> None:
        super().__init__(title)
        self._table, self._consequences = table, has_consequences(table)

    def _draw_choice(self, ui: Ui, column: Rect) -> None:
        if self._table.may_choose("consequences"):
            self._consequences = controls.toggle(
                ui,
                "consequences",
                column.cut_top(44, 10),
                gettext("Consequences"),
                self._consequences,
                gettext("Feelings decide battles, and 0% is a finale."),
            )

    def _begin(self) -> None:
        table = self._table
        if self._consequences != has_consequences(table):
            table.ask(_restart, self._consequences)
        elif table.update and table.update.result:
            table.ask(Room.start)
        else:
            table.act({"type": "reset"})


async def _restart(room: Room, consequences: bool) -> None:
    """Begin a new match, since a match's options are fixed."""
    await room.configure(options={"consequences": consequences})
    await room.start()


class ConfirmReset(_NewWorldDialog):
    """A dialog that asks before the world is reset."""

    def __init__(self, table: Table) -> None:
        super().__init__(gettext("Reset the world?"), table)

    def content(self, ui: Ui, column: Rect) -> None:
        text = gettext("All that has happened in it will be gone. Export keeps a copy.")
        ui.paint.paragraph(column, text, colour=theme.MUTED, gap=14)
        self._draw_choice(ui, column)
        keep, rebuild = column.cut_top(theme.CONTROL).columns(2, theme.GAP)
        if controls.button(ui, "keep", keep, gettext("Keep")):
            self.close()
        if controls.button(ui, "rebuild", rebuild, gettext("Rebuild"), finish=controls.DANGER):
            self.close()
            self._begin()


class Summary(_NewWorldDialog):
    """The result dialog."""

    width = 620.0

    def __init__(self, table: Table, world: World, chronicle: Sequence[str]) -> None:
        super().__init__(gettext("The world has ended"), table)
        self._world, self._chronicle = world, chronicle

    def content(self, ui: Ui, column: Rect) -> None:
        paint, world = ui.paint, self._world
        paint.paragraph(column, recognise(world.feed[0].text), theme.HEADING, gap=6)
        fought = sum(character.wins for character in world.characters.values())
        stability = gettext("stability {percent}", percent=percent(world.stability / 100))
        totals = joined(" · ", (messages(world.messages), battles(fought), stability))
        paint.paragraph(column, totals, theme.SMALL, theme.MUTED, gap=12)
        draw_chronicle(ui, column, self._chronicle)
        self._draw_fighters(ui, column)
        column.cut_top(6)
        if not self._table.owned:
            wait = gettext("The room’s owner can begin a new world.")
            paint.text(column.cut_top(20), wait, theme.SMALL, theme.MUTED, CENTRE)
            return
        self._draw_choice(ui, column)
        if controls.button(
            ui, "new_world", column.cut_top(44), gettext("New world"), "sparkles", controls.PRIMARY
        ):
            self._begin()

    def _draw_fighters(self, ui: Ui, column: Rect) -> None:
        paint, fighters = ui.paint, self._world.characters.items()
        for name, character in sorted(fighters, key=lambda p: (not p[1].alive, -p[1].power)):
            rect = column.cut_top(23, 2)
            paint.fill(rect, theme.WASH, 7)
            row = rect.inset(12, 0)
            paint.mark(row.cut_left(12, 8).centre, 5, COLOURS[name], list(COLOURS).index(name))
            paint.text(row.cut_right(84), number(character.power), theme.SMALL_STRONG, align=RIGHT)
            paint.text(row.cut_left(72), name, theme.SMALL_STRONG)
            paint.text(row, status_of(character), theme.SMALL, theme.MUTED)
