"""What every screen can reach: the settings, the hall that is being visited, dialogs and toasts."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.replay import Replay
from playhall_client.gl.window import Window
from playhall_client.profile.preferences import Preferences
from playhall_client.scenes.sound import Speaker
from playhall_client.session.replay_player import ReplayPlayer
from playhall_client.session.servers import ServerTarget
from playhall_client.session.session import Session
from playhall_client.session.trio_thread import TrioThread
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.toasts import Toasts

T = TypeVar("T")


class AppContext:
    def __init__(self, window: Window, trio_thread: TrioThread, name: str | None = None) -> None:
        """A `name` is for this run alone."""
        self.window = window
        self.toasts = Toasts()
        self.dialogs: list[Dialog] = []
        self.session: Session | None = None
        self.replay_player: ReplayPlayer | None = None
        """The replay that is being shown, over whatever else is going on."""
        self.running = True
        self.preferences, fault = Preferences.load()
        self.name = name or self.preferences.name
        self.muted = set(self.preferences.muted)
        self.speaker = Speaker(self.preferences)
        self._trio_thread = trio_thread
        if fault:
            self.toasts.add(fault, bad=True)

    def show(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog)

    def remember(self, **changes: Any) -> None:
        try:
            self.preferences.change(**changes)
        except PlayhallError as error:
            self._complain(error)

    def recall(self, game: str) -> Data:
        return self.preferences.games.get(game, {})

    def memorise(self, game: str, **changes: object) -> None:
        self.remember(games=self.preferences.games | {game: self.recall(game) | changes})

    def fetch(
        self,
        job: Callable[[], Awaitable[T]],
        take: Callable[[T], None],
        otherwise: Callable[[PlayhallError], None] | None = None,
    ) -> None:
        """Run something slow on trio's thread, and hand its value to `take` on this one."""
        trio_thread = self._trio_thread

        async def run() -> None:
            try:
                trio_thread.to_window(partial(take, await job()))
            except PlayhallError as error:
                trio_thread.to_window(partial(otherwise or self._complain, error))

        trio_thread.to_trio(partial(trio_thread.nursery.start_soon, run))

    def play_replay(self, replay: Replay) -> None:
        try:
            self.replay_player, self.dialogs = ReplayPlayer(replay), []
        except PlayhallError as error:
            self._complain(error)

    def enter(self, target: ServerTarget) -> Session:
        self.leave()
        self.session = Session(self._trio_thread, target, self.name, self.toasts, self.muted)
        return self.session

    def leave(self) -> None:
        if self.session:
            self.session.close()
            self.session = None

    def quit(self) -> None:
        self.running = False

    def _complain(self, error: PlayhallError) -> None:
        self.toasts.add(str(error), bad=True)
