"""A tournament before its start: who has entered, and the organiser's ways to add others."""

from playhall.catalog import games
from playhall.remote import Tournament
from playhall.tournament import schedule
from playhall.tournament.model import MAX_ENTRANTS, MIN_ENTRANTS
from playhall_client.base.rect import Rect
from playhall_client.screens.context import AppContext
from playhall_client.screens.muting import mute_button
from playhall_client.screens.tournament.labels import clock, draw_entrant, link_entrants
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import PLAIN, PRIMARY, QUIET, button, caption
from playhall_client.ui.fields import Select, TextField
from playhall_client.ui.painter import CENTRE, RIGHT

_ROW = 36


class EntrantsPanel:
    def __init__(self, context: AppContext, session: Session, followed: FollowedTournament) -> None:
        self._context, self._session, self._followed = context, session, followed
        self._select, self._level = Select[str](), "normal"
        self._guest = TextField(hint="A friend at this screen")
        game = games().get(followed.info.plan.games[0].game)
        self._competition = game.competition if game else None

    def draw(self, ui: Ui, area: Rect) -> None:
        followed, count = self._followed, len(self._followed.info.entrants)
        self._draw_start(ui, area.cut_bottom(48, 12))
        if followed.organising and not followed.info.preset:
            if self._competition:
                self._draw_competitors(ui, area.cut_bottom(theme.CONTROL, 12))
            else:
                self._draw_guest(ui, area.cut_bottom(theme.CONTROL, theme.GAP))
                self._draw_bots(ui, area.cut_bottom(theme.CONTROL, 12))
        caption(ui, area, f"Entrants  {count}")
        if not count:
            ui.paint.text(area, "Nobody has entered yet.", colour=theme.MUTED, align=CENTRE)
        per_row = max(int(area.w // 280), 1) if count > 8 else 1
        with ui.scroll("entrants", area, keys=True) as column:
            for first in range(0, count, per_row):
                if ui.visible((band := column.cut_top(_ROW, 4)).inset(0, -_ROW)):
                    cells = band.columns(per_row, theme.GAP)
                    for number, cell in zip(range(first, count), cells, strict=False):
                        self._draw_entrant(ui, cell, number)

    def _draw_entrant(self, ui: Ui, rect: Rect, number: int) -> None:
        followed, entrant = self._followed, self._followed.info.entrants[number]
        ui.paint.fill(rect, theme.WASH, theme.RADIUS)
        row = rect.inset(4, 3)
        if followed.organising and not followed.info.preset:
            cell, other = row.cut_right(row.h, 2), entrant.player not in (None, followed.player)
            tip = f"Remove {entrant.name}" + ", and keep them out" * other
            if button(ui, f"remove:{number}", cell, icon="x", finish=QUIET, tip=tip):
                if other and entrant.player:
                    followed.ask(Tournament.kick, entrant.player)
                else:
                    followed.ask(Tournament.withdraw, entrant.name)
        if entrant.player:
            mute_button(ui, self._context, row, entrant.player, entrant.name)
        ui.paint.text(row.cut_left(26, 10), str(number + 1), theme.SMALL, theme.FAINT, RIGHT)
        link_entrants(
            ui, "entrant", followed, [draw_entrant(ui, row, followed, number, theme.BODY)]
        )

    def _draw_competitors(self, ui: Ui, row: Rect) -> None:
        assert self._competition
        entered, prompt = self._followed.info.names, f"Add a {self._competition.noun}"
        names = {name: name for name in self._competition.competitors() if name not in entered}
        if (chosen := self._select.draw(ui, "add", row, names, prompt)) != prompt:
            self._followed.ask(Tournament.add, [chosen])

    def _draw_bots(self, ui: Ui, row: Rect) -> None:
        followed, count = self._followed, len(self._followed.info.entrants)
        played = {size.game for size in followed.info.plan.games}
        offered = [game.bots for game in self._session.welcome.games if game.key in played]
        levels = {x: x.title() for x in offered[0] if all(x in bots for bots in offered)}
        if not levels:
            return
        level, one, many = row.columns(3, theme.GAP)
        self._level = self._level if self._level in levels else next(iter(levels))
        self._level = self._select.draw(ui, "level", level, levels, self._level)
        room, size = (
            count < MAX_ENTRANTS,
            min(max(schedule.bracket_size(count + 1), 4), MAX_ENTRANTS),
        )
        if button(ui, "add_bot", one, "Add a bot", "bot", enabled=room, eager=True):
            followed.ask(Tournament.fill, count + 1, self._level)
        if button(ui, "fill", many, f"Fill to {size}", enabled=room, tip="With bots of this level"):
            followed.ask(Tournament.fill, size, self._level)

    def _draw_guest(self, ui: Ui, row: Rect) -> None:
        add = row.cut_right(theme.CONTROL, 6)
        entered, name = self._guest.draw(ui, "guest", row), self._guest.text.strip()
        usable = bool(name) and not {"=", ":"} & set(name)
        pressed = button(ui, "add_guest", add, icon="user-plus", enabled=usable, tip="Add them")
        if usable and (entered or pressed):
            self._followed.ask(Tournament.add, [f"{name}=me"])
            self._guest.text = ""

    def _draw_start(self, ui: Ui, row: Rect) -> None:
        followed, info = self._followed, self._followed.info
        if not self._competition and not (followed.mine and followed.organising):
            cell = row.cut_left((row.w - theme.GAP) / 2 if followed.organising else 132, theme.GAP)
            if followed.mine:
                if button(ui, "withdraw", cell, "Withdraw"):
                    followed.ask(Tournament.withdraw)
            elif button(
                ui, "enter", cell, "Enter", "log-in", PLAIN if followed.organising else PRIMARY
            ):
                followed.ask(Tournament.enter)
        if followed.organising:
            ready = len(info.entrants) >= MIN_ENTRANTS
            if button(ui, "start", row, "Start", "play", PRIMARY, enabled=ready):
                followed.ask(Tournament.start)
            return
        text = "The organiser will start it."
        if info.starts_in is not None:
            ui.restless, text = (
                True,
                f"It starts in {clock(followed.seconds_left(info.starts_in))}.",
            )
        ui.paint.text(row, text, theme.SMALL, theme.MUTED, CENTRE)
