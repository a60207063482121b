"""The profile of a player or a bot, which a click on any name opens."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from playhall.errors import ErrorCode, PlayhallError
from playhall.i18n import gettext, pgettext
from playhall.protocol.messages import PastMatch
from playhall.protocol.people import Profile
from playhall.remote import Hall
from playhall_client.base.rect import Rect
from playhall_client.i18n.bots import bot_name
from playhall_client.i18n.formats import date
from playhall_client.screens.connecting import name_taken
from playhall_client.screens.context import AppContext
from playhall_client.screens.people import achievements
from playhall_client.screens.people.challenges import ChallengeForm, duel_games
from playhall_client.screens.people.history import HallHistory
from playhall_client.screens.people.identity import RedeemForm, TransferDialog, confirm_deletion
from playhall_client.screens.people.match_rows import Finished, draw_finished
from playhall_client.screens.people.report import ReportForm
from playhall_client.session.servers import RemoteServer
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.controls import (
    DANGER,
    PLAIN,
    PRIMARY,
    QUIET,
    ButtonStyle,
    button,
    caption,
    pill,
    spinner,
)
from playhall_client.ui.widgets.dialog import Dialog

RECENT_MATCHES = 5


class _Action(NamedTuple):
    widget: str
    label: str
    icon: str
    do: Callable[[], object]
    finish: ButtonStyle = PLAIN


def open_profile(context: AppContext, session: Session, mention: Mention) -> None:
    """Show a profile, unless it is the one that is open. Escape leads back to what was before."""
    top = context.dialogs[-1] if context.dialogs else None
    if not (isinstance(top, ProfileDialog) and top.mention.player == mention.player):
        context.show(ProfileDialog(context, session, mention))


class ProfileDialog(Dialog):
    width = 620.0

    def __init__(self, context: AppContext, session: Session, mention: Mention) -> None:
        super().__init__(mention.name)
        self.mention = mention
        self._context, self._session = context, session
        self._own = mention.player == session.welcome.player
        self._bot = any(mention.player in game.bots for game in session.welcome.games)
        self._profile: Profile | None = None
        self._matches: list[Finished] = []
        self._fault = ""
        session.fetch(self._read, self._show, self._fail)

    async def _read(self, hall: Hall) -> tuple[Profile, list[PastMatch]]:
        """Return the profile and its latest matches. A bot's are those that it played with you."""
        player = self.mention.player
        profile = await hall.profile(player)
        matches = await hall.history(hall.player if self._bot else player)
        return profile, [past for past in matches if not self._bot or player in past.players]

    def _show(self, found: tuple[Profile, list[PastMatch]]) -> None:
        self._profile, matches = found
        self._matches = [Finished.in_hall(self._session, past) for past in matches]
        if self._profile.kind == "bot":
            self.title = bot_name(self._profile.player)
        else:
            self.title = self._session.welcome.name if self._own else self._profile.name

    def _fail(self, error: PlayhallError) -> None:
        gone = error.code == ErrorCode.NO_PLAYER
        self._fault = (
            gettext("This hall keeps no profile for them.") if gone else error.translatable
        )

    def content(self, ui: Ui, column: Rect) -> None:
        if self._fault:
            ui.paint.paragraph(column, self._fault, colour=theme.MUTED, gap=14)
            self._draw_actions(ui, column)
        elif profile := self._profile:
            self._draw_status(ui, column, profile)
            self._draw_actions(ui, column)
            achievements.draw_records(ui, column, profile, own=self._own)
            achievements.draw_ratings(ui, column, profile)
            achievements.draw_trophies(ui, column, profile.trophies)
            self._draw_matches(ui, column)
        else:
            spinner(ui, column.cut_top(60).centre)

    def _draw_status(self, ui: Ui, column: Rect, profile: Profile) -> None:
        row = column.cut_top(24, 12)
        if profile.kind == "bot":
            pill(ui, row, gettext("The hall’s bot"), theme.LAVENDER, "bot")
        elif self._own or profile.online:
            pill(ui, row, gettext("You") if self._own else gettext("Online"), theme.ACCENT)
        else:
            pill(ui, row, gettext("Offline"))
        if profile.kind == "program":
            pill(ui, row, gettext("A player’s bot"), theme.LAVENDER, "code")
        if profile.since:
            since = gettext("Here since {month}", month=date(profile.since, "yMMM"))
            ui.paint.text(row.inset(4, 0), since, theme.SMALL, theme.MUTED)
        if self._own and (note := name_taken(self._session)):
            ui.paint.paragraph(column, note, theme.SMALL, theme.GOLD, gap=12)

    def _draw_actions(self, ui: Ui, column: Rect) -> None:
        actions = [] if self._bot else self._own_actions() if self._own else self._other_actions()
        needed = sum(ui.paint.width(action.label, theme.STRONG) + 24 for action in actions)
        crowded = needed > column.w or (ui.narrow and len(actions) > 2)
        rows = [actions[:1], actions[1:]] if crowded else [actions]
        for shown in filter(None, rows):
            row = column.cut_top(theme.CONTROL, theme.GAP)
            shares = [ui.paint.width(action.label, theme.STRONG) + 60 for action in shown]
            unit = (row.w - theme.GAP * (len(shown) - 1)) / sum(shares)
            for action, share in zip(shown, shares, strict=True):
                cell = row.cut_left(share * unit, theme.GAP)
                if button(ui, action.widget, cell, action.label, action.icon, action.finish):
                    action.do()
        column.cut_top(6 * bool(actions))

    def _own_actions(self) -> list[_Action]:
        transfer, redeem = self._opener(TransferDialog), self._opener(RedeemForm)
        delete = self._opener(partial(confirm_deletion, profile=self))
        remote = isinstance(self._session.target, RemoteServer)
        return [
            _Action("transfer", gettext("Use on another computer"), "monitor-smartphone", transfer),
            *[_Action("redeem", gettext("I have a code"), "key-round", redeem)] * remote,
            _Action("delete_profile", gettext("Delete profile"), "trash-2", delete),
        ]

    def _other_actions(self) -> list[_Action]:
        mention, context = self.mention, self._context
        challenge = self._opener(partial(ChallengeForm, other=mention._replace(name=self.title)))
        report = self._opener(partial(ReportForm, mention=mention))
        mute = partial(context.toggle_mute, mention.player)
        reachable = bool(self._profile and self._profile.online and duel_games(self._session))
        return [
            *[_Action("challenge", pgettext("verb", "Challenge"), "swords", challenge, PRIMARY)]
            * reachable,
            _Action("mute", gettext("Unmute"), "volume-x", mute, DANGER)
            if mention.player in context.muted
            else _Action("mute", gettext("Mute"), "volume-2", mute),
            _Action("report", pgettext("verb", "Report"), "flag", report),
        ]

    def _opener(self, dialog: Callable[[AppContext, Session], Dialog]) -> Callable[[], None]:
        return lambda: self._context.show(dialog(self._context, self._session))

    def _draw_matches(self, ui: Ui, column: Rect) -> None:
        if self._matches:
            caption(
                ui,
                column,
                gettext("Recent matches with you") if self._bot else gettext("Recent matches"),
            )
        for number, match in enumerate(self._matches[:RECENT_MATCHES]):
            draw_finished(ui, column, self._context, number, match)
        if len(self._matches) > RECENT_MATCHES and not self._bot:
            row = column.cut_top(theme.SMALL_CONTROL)
            if button(ui, "all_matches", row, gettext("All matches"), "history", QUIET):
                whose = Mention(self.mention.player, self.title)
                self._context.show(HallHistory(self._context, self._session, whose))
