"""The room screen, which shows the seats between matches and the game's own scene during one."""

from functools import cache

from playhall.errors import Refused
from playhall.i18n import gettext
from playhall_client.gl.renderer import Stage
from playhall_client.i18n.formats import joined
from playhall_client.look import Look, load_class
from playhall_client.scenes.backdrop import draw_backdrop
from playhall_client.scenes.base import Props, Scene, Setup
from playhall_client.scenes.rematch import RematchWords
from playhall_client.scenes.sound import TURN_CHIME
from playhall_client.screens.context import AppContext
from playhall_client.screens.match.cover import BlankScene, Cover
from playhall_client.screens.match.guided_turn import GuidedTurn
from playhall_client.screens.match.result import ResultPanel
from playhall_client.screens.match.result_footer import ResultFooter
from playhall_client.screens.match.top_bar import TopBar
from playhall_client.screens.room.confirm_leave import confirm_leave_match, confirm_leave_room
from playhall_client.screens.room.setup import RoomPanels
from playhall_client.screens.screen import Screen
from playhall_client.screens.tournament.predictions import PickRow
from playhall_client.session.servers import RemoteServer
from playhall_client.session.session import Session
from playhall_client.table import Table
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.chat import ChatBox
from playhall_client.ui.widgets.dialog import Dialog


class RoomScreen(Screen):
    def __init__(
        self, context: AppContext, session: Session, table: Table, *, at_result: bool = False
    ) -> None:
        """After a match, a player first sees the seats. With `at_result`, they see the result."""
        self.table, self._at_result = table, at_result
        self.scene: Scene | None = None
        self._context, self._session = context, session
        self._cover = Cover(context, table)
        self._props = Props(
            table,
            ChatBox(table.say),
            context.speaker,
            context,
            self._cover.show,
            context.toasts.add,
        )
        self._panels = RoomPanels(context, session, self._props, self.back)
        self._guide = GuidedTurn(context, table)
        self._bar = TopBar(context, session, self._props, self.back, self._show_room, self._guide)
        table.to_tournament = self._to_tournament
        self._setup: Setup | None = None
        self._look: Look | None = None
        self._result: Dialog | None = None
        self._match: int | None = None
        """The number of the scene's match. A hidden game has a new scene for each hand."""
        self._seated = False
        self._offered = False
        """Whether an offer of a rematch is known, so that each is announced only once."""
        self._panels_shown = False
        """Whether the room's panels are shown in place of the scene or the game's setup."""
        self._announced: tuple[int, int] | None = None
        """The player's latest match and turn, so that each turn flashes the window at most once."""

    @property
    def title(self) -> str:
        return _window_title(self.table.game.title, self._wanted)

    @property
    def game(self) -> str:
        return self.table.game.key

    @property
    def wait_message(self) -> str | None:
        return (
            gettext("Waiting for every player to shake the dice…")
            if self.table.info.drawing
            else None
        )

    def update(self) -> None:
        try:
            self._sync_with_table()
        except Refused as refusal:
            self._session.show_error(refusal.translatable)
            self._leave()

    def _sync_with_table(self) -> None:
        """Create or drop the scene and the setup to match the table, and announce a new turn."""
        table, look = self.table, self.table.look
        if look is not self._look:
            self._look, self._panels_shown = look, False
            self._setup = load_class(look.setup)(self._props) if look.setup else None
        if table.update is None:
            self.scene = None
        elif table.follower is None:
            handover = self.scene is not None and self._match == table.update.match
            scene = BlankScene if table.blank else load_class(look.scene)
            self.scene, self._match = scene(self._props, table.update), table.update.match
            table.follow(self.scene)
            if not handover:
                self._result = None
                self._panels_shown = self._between_own_matches and not self._at_result
        self._cover.update()
        self._save_seat(bool(table.mine) and table.info.phase == "playing")
        if table.update and self._wanted:
            turn, window = (table.update.match, table.update.turn), self._context.window
            if turn != self._announced and window.visible and not window.focused:
                window.flash()
                self._context.speaker.play(TURN_CHIME)
            self._announced = turn

    def draw(self, ui: Ui, stage: Stage) -> None:
        self._draw(ui, stage)
        table = self.table
        known, self._offered = self._offered, table.rematch_awaits
        if self._offered and not known:
            name = next(s.name for s in table.info.seats if s.player == table.rematch_offers[0])
            self._context.toasts.add(
                RematchWords.offered.format(names=name),
                while_true=lambda: table.rematch_awaits and "rematch" not in ui.widgets,
            )

    def _draw(self, ui: Ui, stage: Stage) -> None:
        shown = self._shown
        self._bar.follow_chat(ui, shown=shown is not None)
        if shown is None:
            draw_backdrop(ui, stage)
            if not self.table.info.drawing:  # The seed exchange is brief, and the match follows.
                self._panels.draw(ui)
            return
        area, scene = ui.window, self.scene
        bar = self._bar.cut(ui, area)
        if scene and scene.settled and self.table.info.phase == "finished" and not self._result:
            self._result = scene.result_panel() or ResultPanel(
                self.table, self._show_room, self._leave
            )
            self._result.footer = ResultFooter(self._context, self._session, self.table).draw
            self._result.header = PickRow(self.table).draw
        result = self._result if scene else None
        strip = self._guide.cut_strip(ui, area, scene)
        drawer = self._bar.cut_drawer(area)
        with ui.inert(bool(result and not result.closed)):
            if shown is scene:
                ui.keep_clear(area)
            shown.draw(ui, stage, area.copy())
            self._cover.draw(ui, area)
            if strip and scene:
                self._guide.draw(ui, strip, scene)
            if (
                self._bar.draw(ui, bar, scene, offer_result=bool(result and result.closed))
                and result
            ):
                result.closed = False
            if drawer and ui.live:
                self._bar.draw_drawer(ui, drawer)
        if result and not result.closed and ui.live:
            with ui.layer("result"):
                result.draw(ui)
                self._bar.draw_quick_chat(ui, dimmed=True)
        else:
            self._bar.draw_quick_chat(ui, dimmed=False)
        ui.restless |= scene is not None

    def back(self) -> None:
        phase, scene = self.table.info.phase, self.scene
        if self._panels_shown and (phase == "playing" or (phase == "waiting" and self._setup)):
            self._panels_shown = False
        elif self._shown is None:
            self._ask_to_leave()
        elif scene and self._result and not self._result.closed:
            self._result.close()
        elif not (self._bar.close_drawer() or (scene and scene.cancel())):
            self._ask_to_leave()

    def leave(self) -> None:
        self.table.follower = None

    @property
    def _shown(self) -> Scene | Setup | None:
        return None if self._panels_shown else self.scene or self._setup

    @property
    def _wanted(self) -> bool:
        """Whether the match waits for someone at this window, whose hand may still be covered."""
        table = self.table
        return table.my_move or (table.awaited is not None and not table.info.paused)

    @property
    def _between_own_matches(self) -> bool:
        """Whether the player keeps a seat here for a rematch, which a tournament does not have."""
        info = self.table.info
        return info.phase == "finished" and bool(self.table.mine) and not info.fixture

    def _to_tournament(self) -> None:
        if fixture := self.table.info.fixture:
            self._session.follow(fixture.tournament)
            self._ask_to_leave()

    def _save_seat(self, seated: bool) -> None:
        """Save or clear the server at which the player is seated, for rejoining after a restart."""
        target, context = self._session.target, self._context
        if (
            seated != self._seated
            and isinstance(target, RemoteServer)
            and context.name == context.preferences.name
        ):
            context.remember(seated_at=target.address.server if seated else None)
        self._seated = seated

    def _show_room(self) -> None:
        self._panels_shown, self._panels.tab = True, "seats"

    def _leave(self) -> None:
        self._save_seat(False)
        self._session.leave_room(self.table.info.room)

    def _ask_to_leave(self) -> None:
        table, in_match = self.table, isinstance(self._shown, Scene)
        if in_match and self._between_own_matches:
            self._show_room()
            return
        ask = confirm_leave_match if in_match else confirm_leave_room
        if question := ask(table, self._leave):
            self._context.show(question)
        else:
            self._leave()


@cache
def _window_title(game: str, my_turn: bool) -> str:
    return joined(" – ", (gettext("Your turn") if my_turn else "", game, "Playhall"))
