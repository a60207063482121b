"""Challenges: the form that sends one, and the strip across the window that shows one to you."""

from functools import partial

from playhall.catalog import find_game
from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext, ngettext
from playhall.protocol.ladder import SLOW_CLOCK
from playhall.protocol.people import ChallengeInfo
from playhall.remote import Hall, Room
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.scenes.sound import TURN_CHIME
from playhall_client.screens.context import AppContext
from playhall_client.screens.forms import shared_games
from playhall_client.screens.people.request_form import RequestForm
from playhall_client.screens.room.confirm_leave import after_leaving_match
from playhall_client.screens.words import duration, game_title, terms
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Mention, Ui
from playhall_client.ui.widgets.controls import PRIMARY, button, caption, toggle
from playhall_client.ui.widgets.fields import Select
from playhall_client.ui.widgets.name_link import name_link

LONGER_CLOCKS = (300.0, 600.0, SLOW_CLOCK, 8 * 3600.0, 86400.0)
GUARD_SECONDS = 0.6
"""A new challenge takes no input for this long, since a click may have been meant for what was
there before."""
_WIDEST = 760
_ACCEPT, _DECLINE = gettext("Accept"), gettext("Decline")


def duel_games(session: Session) -> dict[str, str]:
    """Return the titles, by key, of the games that two people can play in this hall."""
    shared = shared_games(session)
    return {key: shared[key] for key in shared if 2 in find_game(key).seat_counts}


class ChallengeForm(RequestForm):
    def __init__(self, context: AppContext, session: Session, other: Mention) -> None:
        super().__init__(
            session, gettext("Challenge {name}", name=other.name), gettext("Send the challenge")
        )
        self._context, self._other, self._games = context, other, duel_games(session)
        last = session.last_game
        self._game = last if last and last in self._games else next(iter(self._games))
        self._clock: float | None = None
        """The seconds for a turn, or None for the game's usual clock."""
        self._rated = True
        self._game_select, self._clock_select = Select[str](), Select[float | None]()

    def fields(self, ui: Ui, column: Rect) -> None:
        caption(ui, column, gettext("Game"))
        row = column.cut_top(theme.CONTROL, 14)
        self._game = self._game_select.draw(ui, "game", row, self._games, self._game)
        usual = find_game(self._game).turn_seconds
        clocks: dict[float | None, str] = {None: duration(usual)}
        clocks |= {seconds: duration(seconds) for seconds in LONGER_CLOCKS if seconds > usual}
        caption(ui, column, gettext("Time for a turn"))
        row, chosen = column.cut_top(theme.CONTROL, 6), self._clock
        chosen = chosen if chosen in clocks else None
        self._clock = self._clock_select.draw(ui, "clock", row, clocks, chosen)
        note = gettext("With an hour or more, you can come and go between moves.")
        ui.paint.paragraph(column, note, theme.TINY, theme.MUTED, gap=10)
        if any(game.rated for game in self.session.welcome.games if game.key == self._game):
            note, row = gettext("Counts for the leaderboard. No hints."), column.cut_top(44, 10)
            self._rated = toggle(ui, "rated", row, gettext("Rated"), self._rated, note)

    def submit(self) -> None:
        player, game, rated = self._other.player, self._game, self._rated
        clock = self._clock or find_game(game).turn_seconds

        async def challenge(hall: Hall) -> Room:
            try:
                return await hall.challenge(player, game, clock=clock, rated=rated, wait=False)
            except Refused as refusal:
                if refusal.code != ErrorCode.NO_PLAYER:
                    raise
                gone = gettext("{name} is no longer online.", name=self._other.name)
                raise Refused(refusal.code, gone) from None

        def sent(room: Room) -> None:
            self.session.leave_rooms(but=room.code)
            self._context.uncover_room()
            self._context.toasts.add(gettext("You have challenged {name}.", name=self._other.name))

        after_leaving_match(self._context, self.session, partial(self.send, challenge, sent))


class ChallengeStrip:
    """Shows the oldest challenge to the player, above whatever screen the window has."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._waiting: list[ChallengeInfo] = []
        self._shown_for = 0.0

    def update(self) -> None:
        """Take the session's challenges, and announce any that is new."""
        context, before = self._context, self._waiting
        self._waiting = context.session.challenges if context.session else []
        if self._waiting[:1] != before[:1]:
            self._shown_for = 0.0
        if {each.room for each in self._waiting} - {each.room for each in before}:
            context.speaker.play(TURN_CHIME)
            if context.window.visible and not context.window.focused:
                context.window.flash()

    def height(self, ui: Ui) -> float:
        return (66 if ui.narrow else 52) if self._waiting else 0

    def draw(self, ui: Ui) -> None:
        if not (self._waiting and (session := self._context.session)):
            return
        challenge, rect = self._waiting[0], ui.window.cut_top(self.height(ui))
        self._shown_for += ui.dt
        ui.restless |= self._shown_for <= GUARD_SECONDS
        ui.paint.fill(rect, theme.NAVY.lighter(0.05))
        ui.paint.fill(rect.copy().cut_bottom(2), theme.GOLD)
        ui.block(rect)
        row = rect.inset(theme.MARGIN, 0).centred(_WIDEST).moved(0, -1)
        least = 70 if ui.narrow else 96
        decline, accept = (
            row.cut_right(max(least, ui.paint.width(label, theme.SMALL_STRONG) + 16), 6).centred(
                h=theme.SMALL_CONTROL
            )
            for label in (_DECLINE, _ACCEPT)
        )
        with ui.inert(self._shown_for < GUARD_SECONDS):
            self._describe(ui, row, challenge)
            playable = challenge.game in shared_games(session)
            if button(ui, "challenge:accept", accept, _ACCEPT, finish=PRIMARY, enabled=playable):
                after_leaving_match(
                    self._context, session, partial(self._accept, session, challenge)
                )
            if button(ui, "challenge:decline", decline, _DECLINE):
                session.decline(challenge)

    def _describe(self, ui: Ui, row: Rect, challenge: ChallengeInfo) -> None:
        paint, more = ui.paint, len(self._waiting) - 1
        waiting = ngettext("{count} more waiting", "{count} more waiting", more) if more else ""
        game = game_title(challenge.game)
        rules = terms(clock=challenge.clock, rated=challenge.rated)
        if ui.narrow:
            facts = [joined(" · ", [game, waiting]), rules]
        else:
            paint.icon(row.cut_left(24, 12).centre, "swords", 22, theme.GOLD)
            facts = [joined(" · ", [game, rules, waiting])]
        lines, name = row.centred(h=20 + 17 * len(facts)), challenge.name
        line, style = lines.cut_top(20), theme.SMALL_STRONG if ui.narrow else theme.STRONG
        width = paint.text(line, gettext("{name} challenges you", name=name), style, theme.GOLD)
        link = line.cut_left(width).centred(h=style.size + 2)
        name_link(ui, f"challenger:{name}", link, Mention(challenge.player, name))
        for fact in facts:
            paint.text(lines.cut_top(17), fact, theme.TINY)

    def _accept(self, session: Session, challenge: ChallengeInfo) -> None:
        self._context.uncover_room()
        session.fetch(
            lambda hall: hall.join(challenge.room), lambda room: session.leave_rooms(but=room.code)
        )
