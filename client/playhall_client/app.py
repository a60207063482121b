"""The window's main loop, and the choice of which screen it shows."""

import contextlib
import signal
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pygame
import trio

from playhall.errors import Invalid, PlayhallError
from playhall.i18n import gettext
from playhall.processes import release_memory
from playhall.protocol.address import Address
from playhall_client.gl import capture
from playhall_client.gl.quality import QUALITIES, AutoQuality, Quality
from playhall_client.gl.renderer import Stage
from playhall_client.gl.window import CLOSE_EVENTS, SMALLEST_SIZE, Size, Window
from playhall_client.profile.bug_log import BugLog
from playhall_client.recovery import abandon_frame, renderer_name, serve_without_drawing
from playhall_client.screens.bug import BugScreen
from playhall_client.screens.connecting import ConnectingDialog
from playhall_client.screens.context import AppContext
from playhall_client.screens.debug_overlay import DebugOverlay
from playhall_client.screens.home.offer import JoinOffer, open_dropped
from playhall_client.screens.home.screen import HomeScreen
from playhall_client.screens.lobby.screen import LobbyScreen
from playhall_client.screens.match_call import MatchCall
from playhall_client.screens.notices import Notice
from playhall_client.screens.people.challenges import ChallengeStrip
from playhall_client.screens.people.profile import open_profile
from playhall_client.screens.replay.screen import ReplayScreen
from playhall_client.screens.replay.together import DownloadScreen, TogetherScreen
from playhall_client.screens.room.confirm_leave import GuestWarning, warn_of_guests
from playhall_client.screens.room.screen import RoomScreen
from playhall_client.screens.screen import Screen
from playhall_client.screens.starting import StartingScreen
from playhall_client.screens.tournament.screen import TournamentScreen
from playhall_client.session.intents import Intent
from playhall_client.session.replay.shared import SharedReplay
from playhall_client.session.servers import LinkedServer, RemoteServer, ServerTarget
from playhall_client.session.session import Session
from playhall_client.session.trio_thread import TrioThread
from playhall_client.ui import clipboard
from playhall_client.ui.context import Ui

FRAME_SECONDS = 1 / 60
IDLE_POLL_SECONDS, MINIMISED_POLL_SECONDS = 1 / 30, 1 / 5
"""How often the loop polls for events while it is idle, and while the window is minimised."""
IDLE_AFTER_SECONDS = 6 * FRAME_SECONDS
"""How long drawing continues after the last event, so that the layout has some frames to settle."""
REDRAW_AFTER_SECONDS = 20.0
"""An idle window is still drawn now and then, so that the time left on a slow clock is current."""
MAX_STEP_SECONDS = 0.25
"""The most that animations advance in one frame, so that they do not jump after a stall."""
MAX_BUGS_IN_A_FRAME = 100
"""So many messages that meet a bug are passed over in one frame, so that they do not pile up."""
DESIGN_SIZE = (1440, 810)
"""The window size above which the interface is scaled up."""


@dataclass(frozen=True)
class Screenshot:
    """A request to save one frame to `file` and exit, once `after` seconds have passed."""

    file: Path
    after: float


class App:
    """The client application, which runs in a window. The caller must `close` it at the end."""

    def __init__(
        self, window: Window, name: str | None = None, *, best_quality: bool = False
    ) -> None:
        self._window = window
        self.stage = Stage()
        self._auto_quality = AutoQuality(
            "low" if self.stage.software and not best_quality else "high"
        )
        self._debug_overlay = DebugOverlay()
        self.ui = Ui(self.stage)
        self._trio_thread = TrioThread()
        self.context = AppContext(window, self._trio_thread, name)
        clipboard.connect_text_fields(partial(self.context.toasts.add, bad=True))
        self._match_call = MatchCall(self.context)
        self._challenges = ChallengeStrip(self.context)
        self._home = HomeScreen(self.context)
        self.screen: Screen = self._home
        self._tournament: TournamentScreen | None = None
        """It is kept while the player is in one of its matches, so that they come back to it as
        they left it."""
        self._minimised = False
        self._quiet_for = 0.0
        self.survives_bugs = False
        """Whether a bug is logged and shown, as it is in `run`. If not, it is raised."""
        self._bug_log = BugLog(renderer_name())
        self._first_connection: ConnectingDialog | None = None

    def go(self, target: ServerTarget, intent: Intent | None) -> None:
        """Connect to a server at start-up. If that fails, `run` raises the error.

        The server of a link is only offered.
        """
        if isinstance(target, LinkedServer):
            self.context.show(JoinOffer(self.context, target.address))
        else:
            self._first_connection = ConnectingDialog(self.context, target, intent, fatal=True)
            self.context.show(self._first_connection)
            self.screen = StartingScreen()

    def go_back_to_seat(self) -> None:
        """Go back to the server, if the last run ended in the middle of a match there."""
        if server := self.context.preferences.seated_at:
            self.context.remember(seated_at=None)
            with contextlib.suppress(Invalid):
                target = RemoteServer(Address.parse(server))
                self.context.show(ConnectingDialog(self.context, target, None, only_if_seated=True))

    def run(self, screenshot: Screenshot | None = None) -> None:
        """Run the main loop until the player quits, or until the screenshot has been saved."""
        # SDL would turn SIGTERM into a close event, which may open a confirmation dialog.
        signal.signal(signal.SIGTERM, lambda *_: self.context.quit())
        self.survives_bugs = not screenshot
        started = last = time.perf_counter()
        while self.context.running:
            self._wait(last)
            now = time.perf_counter()
            dt, last, was_moving = now - last, now, self.ui.restless
            self._advance(dt)
            if self._idle and not screenshot:
                self.ui.skip_frame(dt)
                continue
            if not self._guard(partial(self._draw, dt), drawing=True):
                continue
            if screenshot and now - started >= screenshot.after and not self._connecting():
                self.step(MAX_STEP_SECONDS)  # This lets opening animations finish.
                capture.save(capture.capture(self._window.pixels), screenshot.file)
                return
            self._guard(self._window.flip, drawing=True)
            self._debug_overlay.record_frame(dt, time.perf_counter() - now)
            if was_moving and self.context.preferences.quality == "auto" and not screenshot:
                self._auto_quality.record_frame(dt)

    def step(self, dt: float) -> None:
        """Run one iteration of the loop, for a caller that supplies the time and the events."""
        self._advance(dt)
        if not self._minimised:
            self._guard(partial(self._draw, dt), drawing=True)

    @property
    def _idle(self) -> bool:
        """Whether there is nothing new to draw, or nowhere to draw it."""
        still = self._quiet_for > IDLE_AFTER_SECONDS and not (
            self.ui.restless or self._wait_message()
        )
        return still or self._minimised

    def _advance(self, dt: float) -> None:
        """Process what has arrived from the trio thread, and update the screen to match."""
        self._quiet_for = (self._quiet_for + min(dt, FRAME_SECONDS)) % REDRAW_AFTER_SECONDS
        for _ in range(MAX_BUGS_IN_A_FRAME):
            if self._guard(self._pump):
                break
        self._guard(self._update)

    def _pump(self) -> None:
        if self._trio_thread.pump():
            self._quiet_for = 0

    def _update(self) -> None:
        if isinstance(self.screen, BugScreen) and not self.screen.dismissed:
            return
        self._choose_screen()
        if not self._connecting():
            self._match_call.update()
            self._challenges.update()
        self.screen.update()
        self.ui.paint.language = language = self.context.language(self.screen.game)
        self._window.set_title(language.translate(self.screen.title))

    def _draw(self, dt: float) -> None:
        ui, context, pixels = self.ui, self.context, self._window.pixels
        scale = self._scale(self._window.size)
        ui.input.units_a_point, ui.paint.marks = 1 / scale, context.preferences.marks
        self.stage.begin(pixels, self._quality())
        ui.begin(pixels, scale * pixels[0] / self._window.size[0], min(dt, MAX_STEP_SECONDS))
        session = None if self._connecting() else context.session
        ui.names_open = bool(session and session.has_people)
        plain = isinstance(self.screen, BugScreen)
        strip = 0 if plain else self._challenges.height(ui)
        # The strip is part of the top layer, so that it takes no focus and Tab still comes to it.
        with ui.layer("screen", live=not context.dialogs):
            with ui.below(strip):
                self.screen.draw(ui, self.stage)
            if ui.live and not plain:
                self._challenges.draw(ui)
        if context.dialogs:
            with ui.layer(f"dialog:{len(context.dialogs)}"):
                with ui.below(strip):
                    context.dialogs[-1].draw(ui)
                if not plain:
                    self._challenges.draw(ui)
        context.dialogs = [dialog for dialog in context.dialogs if not dialog.closed]
        if ui.mention and context.session:
            open_profile(context, context.session, ui.mention)
        ui.mention = None
        awaited = self._wait_message()
        if awaited or context.toasts.showing or self._debug_overlay.shown:
            with ui.overlay("toasts"), ui.below(strip):
                self._debug_overlay.draw(ui, self.stage.quality, context.session)
                context.toasts.draw(ui, awaited)
        self.stage.present()
        ui.end()

    def feed(self, event: pygame.Event) -> None:
        """Handle a window event or a global key, and pass any other event to the interface."""
        self._quiet_for = 0
        if not self._guard(partial(self._handle, event)) and event.type in CLOSE_EVENTS:
            self.context.quit()

    def _handle(self, event: pygame.Event) -> None:
        if event.type in CLOSE_EVENTS:
            self._ask_to_quit()
        elif event.type == pygame.DROPFILE:
            open_dropped(self.context, event.file)
        elif event.type == pygame.DROPTEXT:
            open_dropped(self.context, event.text)
        elif event.type in (pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED, pygame.WINDOWEXPOSED):
            self._minimised = event.type == pygame.WINDOWMINIMIZED
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self._go_back()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
            self._window.toggle_fullscreen()
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F3:
            self._debug_overlay.shown = not self._debug_overlay.shown
        elif event.type == pygame.WINDOWSIZECHANGED:
            self._auto_quality.reset()
        else:
            self.ui.input.feed(event)

    def close(self) -> None:
        if isinstance(self.screen, ReplayScreen):
            self.screen.leave()  # This ends the review's process.
        self._trio_thread.close()
        self.ui.close()

    def _wait(self, last_frame: float) -> None:
        """Sleep until the next frame is due, and then handle the window's events."""
        period = IDLE_POLL_SECONDS if self._idle else FRAME_SECONDS
        due = last_frame + (MINIMISED_POLL_SECONDS if self._minimised else period)
        time.sleep(max(0, due - time.perf_counter()))
        for event in self._window.events():
            self.feed(event)

    def _guard(self, work: Callable[[], object], *, drawing: bool = False) -> bool:
        """Call `work`, and return whether it finished. After a bug, go to the bug's screen."""
        try:
            work()
        except Exception as error:
            first = self._first_connection
            refused = isinstance(error, PlayhallError) and first and not first.closed
            if refused or not self.survives_bugs:
                raise
            log = self._bug_log.record(error, self.context)
            shown = isinstance(self.screen, BugScreen) and not self.screen.dismissed
            if isinstance(error, trio.RunFinishedError) or (shown and drawing):
                serve_without_drawing(self.context, self._trio_thread, log)
            elif not shown:
                self._show_bug(log)
            return False
        return True

    def _show_bug(self, log: Path | None) -> None:
        """Discard whatever may be half done, but keep the session, and so the hall and the seat."""
        context = self.context
        steps: list[Callable[[], None]] = [partial(abandon_frame, self.ui), self.screen.leave]
        for tidy in steps + [dialog.close for dialog in context.dialogs if not dialog.closed]:
            with contextlib.suppress(Exception):  # The bug that matters has been logged.
                tidy()
        context.dialogs, self._tournament, self._debug_overlay.shown = [], None, False
        context.toasts.clear()
        self.screen, self._quiet_for = BugScreen(context, log), 0

    def _ask_to_quit(self) -> None:
        """Quit, after a warning if that would disconnect guests. A second close confirms it."""
        if any(isinstance(dialog, GuestWarning) for dialog in self.context.dialogs):
            self.context.quit()
        else:
            warn_of_guests(self.context, self.context.quit)

    def _go_back(self) -> None:
        """Handle Escape, by leaving the innermost popup, dialog, keyboard focus or screen."""
        context = self.context
        if self.ui.popup:
            self.ui.popup = None
        elif context.dialogs:
            context.dialogs.pop().close()
        elif self.ui.typing:
            self.ui.stop_typing()
        elif not self.ui.stop_tabbing():
            self.screen.back()

    def _wait_message(self) -> str | None:
        """Return a message that says what the player is waiting for, or None."""
        session = None if self._connecting() or self.context.replay_player else self.context.session
        return (session and session.wait_message) or self.screen.wait_message

    def _connecting(self) -> bool:
        return any(isinstance(dialog, ConnectingDialog) for dialog in self.context.dialogs)

    def _choose_screen(self) -> None:
        """End a session that is over, and switch to the screen that fits.

        In order of priority, that is the replay, the room, the tournament, the lobby or home.
        The starting screen stays until its connection has succeeded or ended.
        """
        context, session = self.context, self.context.session
        if session and not self._connecting():
            if session.failure:
                context.leave()
                context.dialogs = [Notice(gettext("Disconnected"), session.failure.translatable)]
            elif session.target.offline and not (session.table or session.tournament):
                context.leave()
            elif session.go_to_next_match(busy=bool(context.replay_player)):
                context.replay_player = None
        session = context.session
        if context.replay_player:
            if not (
                isinstance(self.screen, ReplayScreen)
                and self.screen.replay_player is context.replay_player
            ):
                self._switch(ReplayScreen(context, context.replay_player))
        elif session and (shared := session.shared_replay):
            self._show_shared_replay(session, shared)
        elif session and session.table:
            if not (isinstance(self.screen, RoomScreen) and self.screen.table is session.table):
                reviewed = isinstance(self.screen, ReplayScreen)
                self._switch(RoomScreen(context, session, session.table, at_result=reviewed))
        elif session and session.tournament:
            if not (self._tournament and self._tournament.followed is session.tournament):
                self._tournament = TournamentScreen(context, session, session.tournament)
            if self.screen is not self._tournament:
                self._switch(self._tournament)
        elif session and not self._connecting():
            if not isinstance(self.screen, LobbyScreen):
                self._switch(LobbyScreen(context, session))
        elif isinstance(self.screen, StartingScreen) and self._connecting():
            return
        elif self.screen is not self._home:
            self._switch(self._home)
            self._home.refresh()

    def _show_shared_replay(self, session: Session, shared: SharedReplay) -> None:
        screen = self.screen
        if not shared.player:
            if not (isinstance(screen, DownloadScreen) and screen.shared is shared):
                self._switch(DownloadScreen(session, shared))
        elif not (isinstance(screen, TogetherScreen) and screen.shared is shared):
            self._switch(TogetherScreen(self.context, session, shared, shared.player))

    def _switch(self, screen: Screen) -> None:
        self.screen.leave()
        self.screen, self._quiet_for = screen, 0
        self._auto_quality.reset()
        self.ui.paint.fonts.clear_caches()  # Few of the last screen's texts will be drawn again.
        release_memory()

    def _scale(self, size: Size) -> float:
        """Return the interface scale from the settings, limited so that every layout still fits."""
        fit = max(1.0, min(size[0] / DESIGN_SIZE[0], size[1] / DESIGN_SIZE[1]))
        largest = min(size[0] / SMALLEST_SIZE[0], size[1] / SMALLEST_SIZE[1])
        return min(round(fit * 4) / 4 * self.context.preferences.scale, largest)

    def _quality(self) -> Quality:
        chosen = self.context.preferences.quality
        return self._auto_quality.quality if chosen == "auto" else QUALITIES[chosen]
