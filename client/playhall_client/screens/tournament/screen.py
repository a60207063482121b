"""The screen of the tournament that the player follows."""

from collections.abc import Callable
from functools import partial

from playhall.i18n import gettext, ngettext, pgettext
from playhall.remote import Tournament
from playhall_client.base.rect import Rect
from playhall_client.gl.renderer import Stage
from playhall_client.i18n.formats import joined
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.screens.context import AppContext
from playhall_client.screens.invites import copy_invite
from playhall_client.screens.notices import Choice, Notice
from playhall_client.screens.screen import Screen, cut_tool, heading, page
from playhall_client.screens.tournament.bracket import BracketView
from playhall_client.screens.tournament.entrants import EntrantsPanel
from playhall_client.screens.tournament.labels import FORMATS, tournament_title
from playhall_client.screens.tournament.matches import MatchList
from playhall_client.screens.tournament.predictions import draw_points
from playhall_client.screens.tournament.status import StatusCard
from playhall_client.screens.tournament.tables import draw_standings, draw_tables
from playhall_client.screens.words import game_title, side_name
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.chat import ChatBox, chat_panel
from playhall_client.ui.widgets.controls import DANGER, button, segments

_SIDE, _CHAT = 330, 290
_THREE_COLUMNS = 1180
_FEW_ENTRANTS = 16
"""With more entrants than this, the tables need the width of the chat."""
_RULES = gettext(
    "Before a round, click who you think wins each match. A right prediction earns a point, and so "
    "does each win of a side that you have adopted. Picks are hidden until the round begins."
)
_TABS = {
    "entrants": gettext("Entrants"),
    "matches": gettext("Matches"),
    "table": pgettext("league", "Table"),
    "groups": gettext("Groups"),
    "bracket": gettext("Bracket"),
    "places": gettext("Places"),
    "picks": gettext("Picks"),
    "chat": gettext("Chat"),
}
_UNREAD_CHAT = joined(" ", [_TABS["chat"], "•"])

_View = Callable[[Ui, Rect], None]


class TournamentScreen(Screen):
    def __init__(self, context: AppContext, session: Session, followed: FollowedTournament) -> None:
        self.followed = followed
        self._context, self._session = context, session
        self._entrants = EntrantsPanel(context, session, followed)
        self._status = StatusCard(followed, context.show)
        self._matches, self._bracket = MatchList(context, session, followed), BracketView()
        self._chat = ChatBox(partial(session.say, followed.info.room))
        self._tab: tuple[str, str] | None = None
        """The tab that the player has chosen, and the one that was the default at the time."""
        self._chats_read = 0

    @property
    def title(self) -> str:
        return joined(" – ", [tournament_title(self.followed.info.title), "Playhall"])

    def back(self) -> None:
        followed, session = self.followed, self._session
        info, others = followed.info, {each.player for each in followed.info.entrants}
        entered = followed.mine and (info.phase == "waiting" or {*followed.mine} & {*info.still_in})
        if entered and others - {None, followed.player}:
            text = gettext(
                "You stay entered. If you are away for two minutes of a match, you forfeit it."
            )
            choices = [Choice(gettext("Stay")), Choice(gettext("Leave"), session.leave_tournament)]
            self._context.show(Notice(gettext("Leave the tournament?"), text, choices))
        else:
            session.leave_tournament()

    def draw(self, ui: Ui, stage: Stage) -> None:
        draw_backdrop(ui, stage)
        info, online = self.followed.info, not self._session.offline
        waiting = info.phase == "waiting"
        area = page(ui).centred(720) if waiting and not online else page(ui)
        self._draw_header(ui, area.cut_top(44, 14))
        views = {"entrants": self._entrants.draw} if waiting else self._views()
        if not waiting and ui.narrow:
            self._status.draw(ui, area)
            views = {"matches": self._matches.draw} | views
        elif not waiting:
            side = area.cut_left(_SIDE, theme.MARGIN)
            self._status.draw(ui, side)
            self._matches.draw(ui, ui.panel(side, 12))
        roomy = ui.window.w >= _THREE_COLUMNS and len(info.entrants) <= _FEW_ENTRANTS
        beside = online and not ui.narrow and (waiting or roomy)
        if beside:
            self._draw_chat(ui, area.cut_right(_CHAT, theme.MARGIN))
        tab = self._draw_tabs(ui, area, [*views, *["chat"] * (online and not beside)])
        if tab == "chat":
            self._draw_chat(ui, area)
        else:
            views[tab](ui, ui.panel(area, 12))

    def _views(self) -> dict[str, _View]:
        followed, info = self.followed, self.followed.info
        views: dict[str, _View] = {}
        if info.tables:
            tab = "table" if len(info.tables) == 1 else "groups"
            views[tab] = lambda ui, area: draw_tables(ui, area, followed)
        if info.plan.format != "league":
            views["bracket"] = lambda ui, area: self._bracket.draw(ui, area, followed)
            if info.phase == "finished":
                views["places"] = lambda ui, area: draw_standings(ui, area, followed)
        if info.predictions and sum(not entrant.player for entrant in info.entrants) > 1:
            views["picks"] = self._draw_predictions
        return views

    def _draw_tabs(self, ui: Ui, area: Rect, tabs: list[str]) -> str:
        """Draw the tabs, if there are several. The bracket comes forward when its turn comes."""
        pairings = self.followed.info.pairings
        knockout = bool(pairings) and pairings[-1].knockout
        default = "bracket" if knockout and tabs[0] != "matches" else tabs[0]
        tab = self._tab[0] if self._tab and self._tab[1] == default else default
        tab = tab if tab in tabs else default
        if len(tabs) > 1:
            unread = self.followed.log.chats > self._chats_read
            labels = {t: _UNREAD_CHAT if t == "chat" and unread else _TABS[t] for t in tabs}
            row = area.cut_top(theme.CONTROL, theme.MARGIN)
            tab = segments(ui, "tab", row, labels, tab)
        self._tab = (tab, default)
        return tab

    def _draw_header(self, ui: Ui, row: Rect) -> None:
        followed, info, session = self.followed, self.followed.info, self._session
        delete = cut_tool(ui, row) if followed.organising else None
        label = "" if ui.narrow else gettext("Copy invite")
        invite = None if session.offline else cut_tool(ui, row, label, "link")
        if heading(ui, row, tournament_title(info.title), self._facts()):
            self.back()
        if invite and button(ui, "invite", invite, label, "link", tip=gettext("Copy an invite")):
            copy_invite(self._context, session, info.room)
        if delete and button(ui, "delete", delete, icon="trash-2", tip=gettext("Delete it")):
            choices = [
                Choice(pgettext("deletion", "Keep")),
                Choice(gettext("Delete"), partial(followed.ask, Tournament.cancel), DANGER),
            ]
            text = gettext("Its results will be gone for everyone, and its matches end now.")
            self._context.show(Notice(gettext("Delete the tournament?"), text, choices))

    def _facts(self) -> str:
        info, plan = self.followed.info, self.followed.info.plan
        facts = [] if self._session.offline else [info.room]
        if len(plan.games) > 1:
            facts.append(", ".join(game_title(size.game) for size in plan.games))
        else:
            entrants = ngettext("{count} entrant", "{count} entrants", len(info.entrants))
            facts += [FORMATS[plan.format], entrants]
        if plan.best_of > 1:
            facts.append(gettext("Best of {count}", count=plan.best_of))
        return joined(" · ", [*facts, gettext("Private") if info.private else ""])

    def _draw_predictions(self, ui: Ui, area: Rect) -> None:
        assert self.followed.info.predictions
        name = partial(side_name, self.followed.info.plan.games[0].game)
        with ui.scroll("points", area.centred(560), keys=True) as column:
            ui.paint.paragraph(column, _RULES, theme.SMALL, theme.MUTED, gap=12)
            draw_points(ui, column, self.followed.info.predictions, self.followed.own, name)

    def _draw_chat(self, ui: Ui, rect: Rect) -> None:
        self._chats_read = self.followed.log.chats
        chat_panel(ui, rect, self.followed.log.talk(), self._chat)
