"""A tournament before its start: who has entered, and the organiser's ways to add others."""

from playhall.catalog import games
from playhall.i18n import gettext, pgettext
from playhall.remote import Tournament
from playhall.tournament import schedule
from playhall.tournament.model import MAX_ENTRANTS, MIN_ENTRANTS
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import level_name
from playhall_client.screens.context import AppContext
from playhall_client.screens.people.muting import mute_button
from playhall_client.screens.tournament.competitors import ADD, CompetitorSelect, about
from playhall_client.screens.tournament.labels import draw_entrant, entrant_name, link_entrants
from playhall_client.screens.words import countdown, side_name
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.painter import CENTRE, RIGHT
from playhall_client.ui.widgets.controls import PLAIN, PRIMARY, QUIET, button, button_width, caption
from playhall_client.ui.widgets.fields import Select, TextField

_ROW = 36


class EntrantsPanel:
    def __init__(self, context: AppContext, session: Session, followed: FollowedTournament) -> None:
        self._context, self._session, self._followed = context, session, followed
        self._select, self._level = Select[str](), "normal"
        self._competitors = CompetitorSelect()
        self._guest = TextField(hint=gettext("A friend at this screen"))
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
        caption(ui, area, gettext("Entrants  {count}", count=count))
        if not count:
            ui.paint.text(
                area, gettext("Nobody has entered yet."), colour=theme.MUTED, align=CENTRE
            )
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
            tip = gettext("Remove {name}, and keep them out") if other else gettext("Remove {name}")
            tip = tip.format(name=entrant_name(followed.info, number))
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
        info, everyone = self._followed.info, self._competition.competitors()
        game, entered = info.plan.games[0].game, set(info.names)
        names = {name: side_name(game, name) for name in everyone if name not in entered}
        if chosen := self._competitors.draw(ui, "add", row, names, about(self._competition, ADD)):
            self._followed.ask(Tournament.add, [chosen])

    def _draw_bots(self, ui: Ui, row: Rect) -> None:
        followed, count = self._followed, len(self._followed.info.entrants)
        played = {size.game for size in followed.info.plan.games}
        offered = [game.bots for game in self._session.welcome.games if game.key in played]
        levels = {x: level_name(x) for x in offered[0] if all(x in bots for bots in offered)}
        if not levels:
            return
        level, one, many = row.columns(3, theme.GAP)
        self._level = self._level if self._level in levels else next(iter(levels))
        self._level = self._select.draw(ui, "level", level, levels, self._level)
        room, size = (
            count < MAX_ENTRANTS,
            min(max(schedule.bracket_size(count + 1), 4), MAX_ENTRANTS),
        )
        if button(ui, "add_bot", one, gettext("Add a bot"), "bot", enabled=room, eager=True):
            followed.ask(Tournament.fill, count + 1, self._level)
        label = gettext("Fill to {size}", size=size)
        if button(ui, "fill", many, label, enabled=room, tip=gettext("With bots of this level")):
            followed.ask(Tournament.fill, size, self._level)

    def _draw_guest(self, ui: Ui, row: Rect) -> None:
        add = row.cut_right(theme.CONTROL, 6)
        entered, name = self._guest.draw(ui, "guest", row), self._guest.text.strip()
        usable = bool(name) and not {"=", ":"} & set(name)
        pressed = button(
            ui, "add_guest", add, icon="user-plus", enabled=usable, tip=gettext("Add them")
        )
        if usable and (entered or pressed):
            self._followed.ask(Tournament.add, [f"{name}=me"])
            self._guest.text = ""

    def _draw_start(self, ui: Ui, row: Rect) -> None:
        followed, info = self._followed, self._followed.info
        if not self._competition and not (followed.mine and followed.organising):
            label = gettext("Withdraw") if followed.mine else pgettext("tournament", "Enter")
            width = max(button_width(ui, label, "log-in"), 132)
            cell = row.cut_left(
                (row.w - theme.GAP) / 2 if followed.organising else width, theme.GAP
            )
            if followed.mine:
                if button(ui, "withdraw", cell, label):
                    followed.ask(Tournament.withdraw)
            elif button(
                ui, "enter", cell, label, "log-in", PLAIN if followed.organising else PRIMARY
            ):
                followed.ask(Tournament.enter)
        if followed.organising:
            ready = len(info.entrants) >= MIN_ENTRANTS
            if button(ui, "start", row, gettext("Start"), "play", PRIMARY, enabled=ready):
                followed.ask(Tournament.start)
            return
        text = gettext("The organiser will start it.")
        if info.starts_in is not None:
            ui.restless = True
            text = gettext(
                "It starts in {time}.", time=countdown(followed.seconds_left(info.starts_in))
            )
        ui.paint.text(row, text, theme.SMALL, theme.MUTED, CENTRE)
