"""The list of a room's seats and spectators, with the controls for each."""

from functools import partial

from playhall.i18n import gettext, ngettext, pgettext
from playhall.protocol.messages import SeatInfo
from playhall.remote import Room
from playhall.text import clean_name
from playhall_client.base.easing import clamp
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import bot_name, level_name
from playhall_client.i18n.formats import joined
from playhall_client.screens.context import AppContext
from playhall_client.screens.notices import Choice, Notice
from playhall_client.screens.people.muting import mute_button
from playhall_client.table import Table
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.controls import (
    DANGER,
    PLAIN,
    PRIMARY,
    QUIET,
    button,
    caption,
    stepper,
)
from playhall_client.ui.widgets.fields import Select, TextField
from playhall_client.ui.widgets.form import Form
from playhall_client.ui.widgets.name_link import name_link

_ROW = 60
_TOOL = theme.SMALL_CONTROL
_BOT_FACTS = {
    "easy": gettext("Bot, easy"),
    "normal": gettext("Bot, normal"),
    "hard": gettext("Bot, hard"),
}


class SeatList:
    def __init__(self, context: AppContext, table: Table) -> None:
        self._context, self._table = context, table
        self._kinds = Select[str]()

    def draw(self, ui: Ui, column: Rect) -> None:
        table, info = self._table, self._table.info
        if info.seats:
            self._count(ui, column.cut_top(_TOOL, 10))
        else:
            text = gettext("{game} plays by itself. Everyone here watches.", game=table.game.title)
            ui.paint.paragraph(column, text, colour=theme.MUTED, gap=6)
        for index, seat in enumerate(info.seats):
            self._seat(ui, column.cut_top(_ROW, theme.GAP), index, seat)
        if info.spectators and not self._table.offline:
            column.cut_top(10)
            caption(ui, column, gettext("Watching  {count}", count=info.watching))
            for person in info.spectators:
                row = column.cut_top(_TOOL)
                self._person_tools(ui, row, person.player, person.name)
                icon = "crown" if person.player == info.owner else "eye"
                ui.paint.icon(row.cut_left(18, 8).centre, icon, 16, theme.MUTED)
                name = row.cut_left(ui.paint.text(row, person.name)).centred(h=21)
                mention = Mention(person.player, person.name, info.room)
                name_link(ui, f"watcher:{person.player}:{person.name}", name, mention)

    def _count(self, ui: Ui, row: Rect) -> None:
        table, count = self._table, len(self._table.info.seats)
        if table.arranging and len(table.game.seat_counts) > 1:
            wanted = stepper(ui, "seats", row.cut_right(104), count, table.game.seat_counts)
            if wanted != count:
                table.ask(Room.configure, seats=wanted)
        ui.paint.text(row, gettext("Seats"), theme.HEADING)

    def _seat(self, ui: Ui, rect: Rect, index: int, seat: SeatInfo) -> None:
        paint, colour, empty = ui.paint, self._table.panel_colour(index), seat.kind == "open"
        paint.fill(rect, theme.WELL if empty else theme.WASH, 12)
        row = rect.inset(12, 0)
        face = row.cut_left(36, 10).centre
        paint.circle(face, 17.5, colour.faded(0.45 if empty else 1), 1.5)
        if paint.marks:
            paint.mark(face, 7, colour, index)
        elif not empty:
            paint.disc(face, 17, colour.faded(0.16))
            paint.icon(face, "bot" if seat.kind == "bot" or seat.program else "user", 18, colour)
        tools = row.centred(h=_TOOL)
        self._tools(ui, tools, index, seat)
        lines = Rect(row.x, rect.y + 11, tools.w, 38)
        name, ink = lines.cut_top(21), theme.FAINT if empty else theme.INK
        vacancy = gettext("Kept seat") if self._table.info.invited else gettext("Open seat")
        width = paint.text(name, seat.name or vacancy, theme.STRONG, ink)
        if player := seat.player or seat.level:
            mention = Mention(player, seat.name, self._table.info.room)
            name_link(ui, f"player:{index}", name.cut_left(width), mention)
        paint.text(lines, self._about(index, seat), theme.TINY, theme.MUTED)

    def _about(self, index: int, seat: SeatInfo) -> str:
        table = self._table
        vacancy = (
            gettext("For the player who was challenged")
            if table.info.invited
            else gettext("Waiting for a player")
        )
        facts = {
            vacancy: seat.kind == "open",
            _bot_fact(None if table.arranging else seat.level): seat.kind == "bot",
            gettext("Someone’s bot"): seat.program,
            gettext("At this screen") if len(table.mine) > 1 else gettext("You"): index
            in table.mine,
            gettext("Owner"): not (table.offline or table.info.quick)
            and bool(seat.player)
            and seat.player == table.info.owner,
            pgettext("seat", "Away"): seat.kind == "person" and seat.connection is None,
            gettext("Wants a rematch"): seat.player in table.rematch_offers,
            ngettext("{count} win", "{count} wins", seat.wins): seat.wins > 0,
        }
        return joined(" · ", (fact for fact, true in facts.items() if true)) or gettext("Player")

    def _tools(self, ui: Ui, row: Rect, index: int, seat: SeatInfo) -> None:
        table, info, mine = self._table, self._table.info, index in self._table.mine
        if seat.player and not mine:
            self._person_tools(ui, row, seat.player, seat.name)
        elif info.phase == "playing" or info.invited or (info.quick and table.mine):
            return
        elif table.arranging:
            self._kind(ui, row, index, "me" if mine else seat.level or "open")
        elif seat.kind == "open" and len(table.mine) == 1:
            label = gettext("Move here")
            if button(ui, f"move:{index}", _cut_button(ui, row, label, 92), label):
                table.ask(_move, table.mine[0], index)
        elif mine or (seat.kind == "open" and not table.mine):
            name, label = ("stand", gettext("Stand up")) if mine else ("sit", gettext("Sit here"))
            finish = PLAIN if mine else PRIMARY
            if button(ui, f"{name}:{index}", _cut_button(ui, row, label, 84), label, finish=finish):
                table.ask(Room.stand if mine else Room.sit, index)
        if mine and button(
            ui,
            f"rename:{index}",
            row.cut_right(_TOOL),
            icon="pencil",
            finish=QUIET,
            tip=gettext("Rename"),
        ):
            self._context.show(_RenameForm(table, index, seat.name))

    def _kind(self, ui: Ui, row: Rect, index: int, kind: str) -> None:
        kinds: dict[str, str] = {
            "me": gettext("Play here"),
            **{level: bot_name(level) for level in self._table.bots},
        }
        if not self._table.offline or kind == "open":
            kinds["open"] = pgettext("seat", "Open")
        widest = max(ui.paint.width(label, theme.SMALL) for label in kinds.values())
        rect = row.cut_right(clamp(widest + 44, 128, 160), 4)
        if (chosen := self._kinds.draw(ui, f"seat:{index}", rect, kinds, kind)) != kind:
            self._table.ask(Room.assign, index, chosen)

    def _person_tools(self, ui: Ui, row: Rect, player: str, name: str) -> None:
        table = self._table
        mute_button(ui, self._context, row, player, name)
        if not _may_remove(table, player):
            return
        cell = row.cut_right(_TOOL, 4)
        if button(
            ui,
            f"remove:{player}",
            cell,
            icon="user-x",
            finish=QUIET,
            tip=gettext("Remove from the room"),
        ):
            choices = [
                Choice(gettext("Cancel")),
                Choice(pgettext("player", "Remove"), partial(table.ask, Room.kick, player), DANGER),
            ]
            text = gettext("{name} will not be able to come back to this room.", name=name)
            self._context.show(Notice(gettext("Remove this player?"), text, choices))


def _bot_fact(level: str | None) -> str:
    if not level:
        return gettext("Bot")
    return _BOT_FACTS.get(level) or gettext("Bot, {level}", level=level_name(level))


def _cut_button(ui: Ui, row: Rect, label: str, least: float) -> Rect:
    return row.cut_right(max(least, ui.paint.width(label, theme.SMALL_STRONG) + 20), 4)


def _may_remove(table: Table, player: str) -> bool:
    """An owner can remove anyone else, except from a quick match or a seat in a rated one."""
    info = table.info
    rated = info.phase == "playing" and info.match and info.match.rated
    protected = rated and any(seat.player == player for seat in info.seats)
    fixed = info.quick or info.invited or info.fixture
    return table.owned and not (fixed or protected or player == table.player)


async def _move(room: Room, old: int, new: int) -> None:
    """Move the player from one seat to another.

    The player stands up first, because holding both seats could fill the room and start the match.
    """
    name = room.seats[old].name
    await room.stand(old)
    await room.sit(new, name)


class _RenameForm(Form):
    def __init__(self, table: Table, seat: int, name: str) -> None:
        super().__init__(gettext("Who plays this seat?"), gettext("Rename"))
        self._table, self._seat = table, seat
        self._name = TextField(name, wants_focus=True)

    def fields(self, ui: Ui, column: Rect) -> None:
        self.field(ui, column, "name", gettext("Name"), self._name)

    def submit(self) -> None:
        self._table.ask(Room.sit, self._seat, clean_name(self._name.text))
        self.close()
