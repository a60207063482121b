"""The setup screen before a match: the clubs, the opponent, the pitch and the rules."""

from collections.abc import Mapping

from playhall.games.kale import Kale
from playhall.games.kale.model import CLUBS, KaleOptions
from playhall.games.kale.pitch import CENTRE, STARTS
from playhall.remote import Room
from playhall_client.games.kale.colours import GLASS, GOLD, PAGE
from playhall_client.games.kale.hud import club_dot, language_switch
from playhall_client.games.kale.input.touch_pad import GOLDEN
from playhall_client.games.kale.layout import lay_out
from playhall_client.games.kale.pitch.view import PitchView
from playhall_client.games.kale.waiting import draw_wait
from playhall_client.kit import Props, Rect, Select, Setup, Stage, Ui, controls, theme
from playhall_client.look import gettext, pgettext

_WIDTH = 580
_SIDES = Kale.seat_options
_LABEL = gettext("TOP-DOWN / TURN-BASED FOOTBALL")
_INTRO = gettext(
    "Roll the die, make your move and shoot at the other goal. The first team to 5 goals wins."
)
_TACTICAL_NOTE = gettext(
    "Four moves a turn. Players block the ball. Spare moves add power or place your keeper."
)
_TURFS = {"classic": gettext("Classic green"), "night": gettext("Night green")}
_COMPUTER = gettext("Against the computer")
_COMPUTER_AT_LEVEL = {
    "easy": gettext("Against the computer (easy)"),
    "hard": gettext("Against the computer (hard)"),
}
_ONLINE = gettext("Online opponent")


class KaleMenu(Setup):
    def __init__(self, props: Props) -> None:
        super().__init__(props)
        self._pitch_view, self._select = PitchView(), Select[str]()
        self._height, self._foot_height = 320.0, 50.0
        self._club_recalled = False

    def draw(self, ui: Ui, stage: Stage, area: Rect) -> None:
        self._recall_club()
        options, paint = self.table.options, ui.paint
        clubs = (options["home"], options["away"])
        self._pitch_view.draw(
            stage, lay_out(area).pitch, ui.window, options["pitch"], clubs, STARTS, CENTRE
        )
        paint.fill(area, PAGE.faded(0.45))
        padding = 26 if area.w >= _WIDTH else 18
        height = self._height + theme.GAP + self._foot_height + 2 * padding
        rect = area.inset(theme.MARGIN).centred(_WIDTH, height)
        inside = ui.panel(rect, padding, GLASS.faded(1.08))
        # The start button is outside the scrolling area, so that it is always visible.
        foot = inside.cut_bottom(self._foot_height, theme.GAP)
        with ui.scroll("menu", inside) as column:
            top, head = column.y, column.cut_top(30, 2)
            language_switch(ui, head.cut_right(84, 6), self.props)
            paint.text(head, _LABEL, theme.CAPTION, GOLD)
            paint.text(column.cut_top(62, 4), "Mini Kale", theme.Style(62, "Bold"))
            paint.paragraph(column, _INTRO, colour=theme.MUTED, gap=20)
            per_row = 2 if area.w >= _WIDTH else 1
            cells = [
                cell
                for _ in range(4 // per_row)
                for cell in column.cut_top(62, 12).columns(per_row, 14)
            ]
            self._draw_choices(ui, cells)
            if self.table.offers("tactical"):
                self._draw_tactical(ui, column)
            self._height = column.y - top + 1
        top = foot.y
        self._draw_start(ui, foot)
        self._foot_height = foot.y - top

    def _draw_choices(self, ui: Ui, cells: list[Rect]) -> None:
        table, options = self.table, self.table.options
        for cell, (key, label) in zip(cells, self._labels().items(), strict=True):
            ui.paint.text(cell.cut_top(16, 6), label, theme.SMALL_STRONG, theme.MUTED)
            if key == "mode":
                self._draw_mode(ui, cell)
                continue
            if key != "pitch":
                club_dot(
                    ui, cell.cut_left(24, theme.GAP).centre, options[key], int(key == "away"), 12
                )
            choices = _TURFS if key == "pitch" else self._clubs_for(key)
            chosen = self._select.draw(
                ui, key, cell, choices, options[key], enabled=table.may_choose(key)
            )
            if chosen != options[key] and key == "pitch":
                table.choose({key: chosen})
            elif chosen != options[key]:
                self._choose_club(key, chosen)

    def _labels(self) -> dict[str, str]:
        """Return the label of each choice, by its key, in the order in which they are drawn."""
        yours, theirs = pgettext("kale", "Your team"), pgettext("kale", "Opponent")
        if not self.table.mine:
            home, away = gettext("Left team"), gettext("Right team")
        else:
            home, away = (theirs, yours) if self.table.mine == [1] else (yours, theirs)
        mode = _ONLINE if self._is_anothers(self._rival_seat) else pgettext("kale", "Mode")
        return {"home": home, "away": away, "mode": mode, "pitch": pgettext("kale", "Pitch colour")}

    def _draw_tactical(self, ui: Ui, column: Rect) -> None:
        on, enabled = bool(self.table.options.get("tactical")), self.table.may_choose("tactical")
        row, label = column.cut_top(theme.SMALL_CONTROL, 2), gettext("Tactical match")
        if controls.toggle(ui, "tactical", row, label, on, enabled=enabled) != on:
            self.table.choose({"tactical": not on})
        ui.paint.paragraph(column, _TACTICAL_NOTE, theme.SMALL, theme.MUTED, 8)

    def _clubs_for(self, side: str) -> Mapping[str, str]:
        """Return the clubs that a side can have: all but one that another player has."""
        other = 1 - _SIDES.index(side)
        taken = self.table.options[_SIDES[other]] if self._is_anothers(other) else None
        return {club: club for club in CLUBS if club != taken}

    def _is_anothers(self, seat: int) -> bool:
        return bool(self.table.info.seats[seat].player) and seat not in self.table.mine

    def _choose_club(self, side: str, club: str) -> None:
        """Set a side's club. The other side gives way, unless it is another player's."""
        table, seat = self.table, _SIDES.index(side)
        if table.arranging and not self._is_anothers(1 - seat):
            parsed = table.game.parse_options(table.options | {side: club})
            table.choose(parsed.model_dump(include=set(_SIDES)))
        else:
            table.choose({side: club})
        if table.mine[:1] == [seat]:
            self.props.memory.memorise("kale", club=club)

    def _recall_club(self) -> None:
        """Give a player their last club on sitting down, unless their side has been given one."""
        table = self.table
        if self._club_recalled or not table.mine or table.info.quick:
            return
        self._club_recalled, side = True, _SIDES[table.mine[0]]
        club, now = self.props.memory.recall("kale").get("club"), table.options[side]
        untouched = now == KaleOptions.model_fields[side].default
        if (
            untouched
            and club != now
            and club in [*self._clubs_for(side)]
            and table.may_choose(side)
        ):
            self._choose_club(side, str(club))

    @property
    def _rival_seat(self) -> int:
        return 0 if self.table.mine == [1] else 1

    def _draw_mode(self, ui: Ui, rect: Rect) -> None:
        table, index = self.table, self._rival_seat
        seat = table.info.seats[index]
        if self._is_anothers(index):
            self._select.draw(ui, "mode", rect, {}, seat.name, enabled=False)
            return
        modes = {level: _COMPUTER_AT_LEVEL.get(level, _COMPUTER) for level in table.bots}
        modes["me"] = gettext("Two players, one screen")
        if not table.offline:
            modes["open"] = _ONLINE
        mode = seat.level or ("me" if seat.player else "open")
        if (
            chosen := self._select.draw(ui, "mode", rect, modes, mode, enabled=table.arranging)
        ) != mode:
            table.ask(Room.assign, index, chosen)

    def _draw_start(self, ui: Ui, column: Rect) -> None:
        if draw_wait(ui, column, self.table):
            return
        label = pgettext("kale", "Start the match")
        if controls.button(ui, "start", column.cut_top(50), label, "play", GOLDEN) or ui.confirmed:
            self.table.ask(Room.start)
