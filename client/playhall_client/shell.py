"""What every screen can reach: the settings, the hall that is being visited, dialogs and toasts."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.replay import Replay
from playhall_client.network import Network
from playhall_client.preferences import Preferences
from playhall_client.reel import Reel
from playhall_client.sound import Speaker
from playhall_client.ui.dialog import Dialog
from playhall_client.ui.toasts import Toasts
from playhall_client.venue import Venue
from playhall_client.visit import Visit
from playhall_client.window import Window

T = TypeVar("T")


class Shell:
    def __init__(self, window: Window, network: Network, name: str | None = None) -> None:
        """A `name` is for this run alone."""
        self.window = window
        self.toasts = Toasts()
        self.dialogs: list[Dialog] = []
        self.visit: Visit | None = None
        self.reel: Reel | None = None
        """The replay that is being shown, over whatever else is going on."""
        self.running = True
        self.preferences, fault = Preferences.load()
        self.name = name or self.preferences.name
        self.muted = set(self.preferences.muted)
        self.speaker = Speaker(self.preferences)
        self._network = network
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
        network = self._network

        async def run() -> None:
            try:
                network.to_window(partial(take, await job()))
            except PlayhallError as error:
                network.to_window(partial(otherwise or self._complain, error))

        network.to_trio(partial(network.nursery.start_soon, run))

    def play_replay(self, replay: Replay) -> None:
        try:
            self.reel, self.dialogs = Reel(replay), []
        except PlayhallError as error:
            self._complain(error)

    def enter(self, venue: Venue) -> Visit:
        self.leave()
        self.visit = Visit(self._network, venue, self.name, self.toasts, self.muted)
        return self.visit

    def leave(self) -> None:
        if self.visit:
            self.visit.close()
            self.visit = None

    def quit(self) -> None:
        self.running = False

    def _complain(self, error: PlayhallError) -> None:
        self.toasts.add(str(error), bad=True)
