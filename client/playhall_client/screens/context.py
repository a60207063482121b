"""The state that every screen shares: the preferences, the session, the dialogs and the toasts."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

import trio

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.i18n import Language
from playhall.replay import Replay
from playhall_client.gl.window import Window, system_languages
from playhall_client.i18n import languages
from playhall_client.look import catalogue_folders, language_for, looks
from playhall_client.profile.preferences import Preferences
from playhall_client.scenes.sound import Speaker
from playhall_client.session.replay.player import ReplayPlayer, check_replay
from playhall_client.session.servers import ServerTarget
from playhall_client.session.session import Session
from playhall_client.session.trio_thread import TrioThread
from playhall_client.ui.widgets.dialog import Dialog
from playhall_client.ui.widgets.toasts import Toasts

T = TypeVar("T")


class AppContext:
    """The application's shared state, which is passed to every screen and dialog."""

    def __init__(self, window: Window, trio_thread: TrioThread, name: str | None = None) -> None:
        """Load the preferences. A `name` overrides the saved one for this run only."""
        self.window = window
        self.toasts = Toasts()
        self.dialogs: list[Dialog] = []
        self.session: Session | None = None
        self.replay_player: ReplayPlayer | None = None
        """The replay that is being shown. It takes priority over every other screen."""
        self.running = True
        self.preferences, fault = Preferences.load()
        self.name = name or self.preferences.name
        self._window_language = languages.choose(self.preferences.language, system_languages)
        self.muted = set(self.preferences.muted)
        self.speaker = Speaker(self.preferences)
        self._trio_thread = trio_thread
        if fault:
            self.toasts.add(fault, bad=True)

    def language(self, game: str | None = None) -> Language:
        """Return the window's language, or that of a game's screen if the game has its own."""
        if game and game in looks():
            return language_for(looks()[game], self.recall(game), self._window_language)
        return languages.load(self._window_language, catalogue_folders())

    def show(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog)

    def uncover_room(self) -> None:
        """Close the replay and the dialogs, which would hide the player's room."""
        self.replay_player = None
        for dialog in self.dialogs:
            dialog.close()

    def remember(self, **changes: Any) -> None:
        """Save changes to the preferences. A failure to save is shown as a toast."""
        try:
            self.preferences.change(**changes)
        except PlayhallError as error:
            self.show_error(error)
        self._window_language = languages.choose(self.preferences.language, system_languages)

    def toggle_mute(self, player: str) -> None:
        """Hide a player's chat, challenges and offers, or show them again."""
        self.muted ^= {player}
        self.remember(muted=sorted(self.muted))

    def recall(self, game: str) -> Data:
        """Return the settings that a game's scene has saved."""
        return self.preferences.games.get(game, {})

    def memorise(self, game: str, **changes: object) -> None:
        """Save changes to the settings of a game's scene."""
        self.remember(games=self.preferences.games | {game: self.recall(game) | changes})

    def fetch(
        self,
        job: Callable[[], Awaitable[T]],
        on_result: Callable[[T], None],
        on_error: Callable[[PlayhallError], None] | None = None,
    ) -> None:
        """Run a job on the trio thread, and pass its result to `on_result` on the window's.

        An error goes to `on_error` if that is given, and is shown as a toast if not.
        """
        trio_thread = self._trio_thread

        async def run() -> None:
            try:
                trio_thread.to_window(partial(on_result, await job()))
            except Exception as error:
                known = error if isinstance(error, PlayhallError) else trio_thread.report(error)
                trio_thread.to_window(partial(on_error or self.show_error, known))

        trio_thread.start(run)

    def play_replay(self, replay: Replay, *, reviewing: bool = False) -> None:
        """Show a replay at once, and check it in the background."""
        try:
            player = ReplayPlayer(replay)
        except PlayhallError as error:
            self.show_error(error)
            return
        self.replay_player, self.dialogs, player.reviewing = player, [], reviewing
        self.check_replay(player, partial(self.close_replay, player))

    def check_replay(self, player: ReplayPlayer, altered: Callable[[PlayhallError], None]) -> None:
        """Check a replay in the background, and then set its player's `verdict`."""
        check = partial(
            trio.to_thread.run_sync, check_replay, player.replay, abandon_on_cancel=True
        )
        self.fetch(check, partial(setattr, player, "verdict"), altered)

    def close_replay(self, player: ReplayPlayer, error: PlayhallError) -> None:
        """Say why a replay cannot be shown, and close it unless the player already has."""
        if self.replay_player is player:
            self.replay_player = None
            self.show_error(error)

    def enter(self, target: ServerTarget) -> Session:
        """Close the current session, if there is one, and open one with this server."""
        self.leave()
        self.session = Session(self._trio_thread, target, self.name, self.toasts, self.muted)
        return self.session

    def leave(self) -> None:
        if self.session:
            self.session.close()
            self.session = None

    def quit(self) -> None:
        self.running = False

    def show_error(self, error: PlayhallError) -> None:
        self.toasts.add(error.translatable, bad=True)
