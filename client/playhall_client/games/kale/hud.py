"""The score, the turn, the die, the help box and the gold buttons."""

from collections.abc import Mapping
from dataclasses import dataclass

from playhall.games.kale.model import State
from playhall.games.kale.pitch import HEIGHT, WIDTH
from playhall_client.colour import WHITE, Colour
from playhall_client.games.kale.clubs import GLASS, GOLD, KITS
from playhall_client.games.kale.controls import Buttons
from playhall_client.games.kale.words import LANGUAGES, phrases
from playhall_client.geometry import Point, Rect
from playhall_client.motion import ease_out, hump
from playhall_client.scene import Props
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import Finish, button, segments
from playhall_client.ui.die import draw_die
from playhall_client.ui.painter import CENTRE, LEFT, RIGHT

GOLDEN = Finish(GOLD.lighter(0.25), Colour.hex("#e9a21b"), WHITE.faded(0), Colour.hex("#2e1e02"))
ROLL_SECONDS = 0.4

_ARROWS: dict[str, Point] = {"left": (-1, 0), "up": (0, -1), "down": (0, 1), "right": (1, 0)}


@dataclass(frozen=True)
class Places:
    pitch: Rect
    score: Rect
    turn: Rect
    status: Rect
    language: Rect
    die: Rect
    help: Rect
    arrows: Mapping[str, Rect]
    give_way: Rect
    shoot: Rect


def lay_out(area: Rect) -> Places:
    if area.w >= max(area.h, 700):
        area = area.inset(theme.MARGIN, 8)
        pitch = Rect(
            area.x, area.y + 52, area.w, area.h - 104
        )  # Its surround lies under the glass.
        head, foot = area.cut_top(46, 4), area.cut_bottom(68).centred(1120)
        score = head.centred(min(460, head.w - 320))
        side = (head.w - score.w) / 2 - theme.GAP
        status, language = head.cut_left(side).centred(h=34), head.cut_right(92).centred(h=34)
        turn = area.cut_top(28).centred(460)
        die, shoot, give_way = foot.cut_left(68, 10), foot.cut_right(104, 8), foot.cut_right(68, 10)
        arrows = foot.cut_right(232, 10).centred(h=54).columns(4, 6)
        return Places(
            pitch,
            score,
            turn,
            status,
            language,
            die,
            foot,
            dict(zip(_ARROWS, arrows, strict=True)),
            give_way.centred(h=54),
            shoot,
        )
    area = area.inset(theme.GAP)
    head = area.cut_top(34, 8)
    language = head.cut_right(92, 8)
    score, turn = area.cut_top(48, 6).centred(460), area.cut_top(28, 6).centred(460)
    spare = area.h - min(area.w * HEIGHT / WIDTH, area.h - 190)
    pad = area.cut_bottom(min(spare - 84, 190), 10).centred(460)
    notes = area.cut_bottom(min(spare - pad.h - 14, 96), 4).centred(460)
    die = notes.cut_left(notes.h, 10)
    actions = pad.cut_right(pad.w * 0.34, 12)
    give_way = actions.cut_top(actions.h * 0.32, 8)
    up, row = pad.cut_top((pad.h - 8) / 2, 8).columns(3, 8)[1], pad.columns(3, 8)
    keys = {"left": row[0], "up": up, "down": row[1], "right": row[2]}
    return Places(
        area.inset(-6, 0), score, turn, head, language, die, notes, keys, give_way, actions
    )


def language_switch(ui: Ui, rect: Rect, props: Props) -> None:
    now = props.memory.recall("kale").get("language", "tr")
    if (chosen := segments(ui, "language", rect, LANGUAGES, now)) != now:
        props.memory.memorise("kale", language=chosen)


def club_dot(ui: Ui, centre: Point, club: str, seat: int, radius: float = 10) -> None:
    ui.paint.mark(centre, radius, KITS[club].trim.lighter(0.15), seat)
    ui.paint.mark(centre, radius * 0.74, KITS[club].shirt, seat)


class Hud:
    def __init__(self, props: Props) -> None:
        self._props, self._table = props, props.table
        self._turn, self._rolled_for = 0, 0.0

    @property
    def say(self) -> Mapping[str, str]:
        return phrases(self._props.memory.recall("kale"))

    def draw(
        self, ui: Ui, places: Places, state: State, *, rolling: bool, may_play: bool
    ) -> Buttons:
        self._rolled_for = self._rolled_for + ui.dt if state.turn == self._turn else 0.0
        self._turn = state.turn
        self._score(ui, places.score, state)
        self._turn_pill(ui, places.turn, state)
        self._status(ui, places.status, state, rolling=rolling)
        language_switch(ui, places.language, self._props)
        self._die(ui, places.die, state)
        if places.help.w > 270:
            self._help(ui, places.help)
        asked = Buttons()
        for name, rect in places.arrows.items():
            if button(
                ui, name, rect, icon=f"arrow-{name}", finish=GOLDEN, enabled=may_play, repeats=True
            ):
                asked.direction = _ARROWS[name]
        asked.give_way = button(
            ui, "pass", places.give_way, self.say["pass"], finish=GOLDEN, enabled=may_play
        )
        asked.shoot = button(
            ui, "shoot", places.shoot, self.say["shoot"], "crosshair", GOLDEN, enabled=may_play
        )
        return asked

    def _score(self, ui: Ui, rect: Rect, state: State) -> None:
        row = ui.panel(rect, 0, GLASS).inset(14, 0)
        middle = row.centred(104)
        ui.paint.text(middle, "{} — {}".format(*state.score), theme.Style(32, "Bold"), align=CENTRE)
        for seat, cell in enumerate((row.cut_left((row.w - middle.w) / 2, middle.w), row)):
            club = state.clubs[seat]
            club_dot(ui, (cell.cut_right if seat else cell.cut_left)(20, 6).centre, club, seat)
            ui.paint.text(cell, club, theme.HEADING, align=LEFT if seat else RIGHT)

    def _turn_pill(self, ui: Ui, rect: Rect, state: State) -> None:
        club = state.clubs[state.seat]
        text = self.say["turn"].format(club=club, die=state.die, step=state.step, power=state.power)
        pill = rect.centred(ui.paint.width(text, theme.SMALL_STRONG) + 30)
        ui.panel(pill, 0, GLASS.mixed(KITS[club].shirt, 0.2))
        ui.paint.text(pill.inset(6, 0), text, theme.SMALL_STRONG, align=CENTRE)

    def _status(self, ui: Ui, room: Rect, state: State, *, rolling: bool) -> None:
        say, cast = self.say, self._table.cast
        text = (
            say["yours"]
            if state.seat == cast.you
            else say["playing"].format(name=cast.names[state.seat])
        )
        if state.most_moves is not None:
            text += " · " + say["moves"].format(count=state.most_moves - state.moves)
        if rolling or state.over or self._table.info.paused:
            text = say["rolling" if rolling else "over" if state.over else "paused"]
        pill = room.copy().cut_left(min(ui.paint.width(text, theme.SMALL_STRONG) + 48, room.w))
        row = ui.panel(pill, 0, GLASS).inset(12, 0)
        dot = row.cut_left(14, 8).centre
        if rolling:
            ui.paint.disc(dot, 5, WHITE)
        else:
            club_dot(ui, dot, state.clubs[state.seat], state.seat, 7)
        ui.paint.text(row, text, theme.SMALL_STRONG)

    def _die(self, ui: Ui, rect: Rect, state: State) -> None:
        progress = self._rolled_for / ROLL_SECONDS
        face = state.die if progress >= 1 else 1 + (state.die + 5 * int(8 * ease_out(progress))) % 6
        draw_die(ui.paint, rect.inset(3).moved(0, -2 - 12 * hump(progress)), face)

    def _help(self, ui: Ui, rect: Rect) -> None:
        inside, say = ui.panel(rect, 4, GLASS).inset(10, 0), self.say
        lines = (say["help_two" if len(self._table.mine) > 1 else "help_one"], say["help_pointer"])
        style = theme.SMALL if inside.w > 480 else theme.TINY
        column = inside.centred(h=sum(ui.paint.height(line, inside.w, style) for line in lines) + 4)
        for line, ink in zip(lines, (theme.INK, theme.MUTED), strict=True):
            ui.paint.paragraph(column, line, style, ink, 4)
