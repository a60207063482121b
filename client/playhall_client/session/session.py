"""The window's session with one hall.

The connection runs on the trio thread. The window's thread keeps its own copy of the hall's state,
built from immutable messages.
"""

import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol, TypeVar

from playhall.errors import ErrorCode, PlayhallError, Refused
from playhall.game import Data
from playhall.i18n import gettext
from playhall.protocol.messages import (
    Frame,
    Left,
    Playhead,
    RoomInfo,
    RoomPage,
    Said,
    Update,
    Welcome,
)
from playhall.protocol.people import ChallengeInfo, Challenges
from playhall.protocol.predictions import OwnPredictions
from playhall.protocol.tournaments import TournamentInfo
from playhall.remote import Hall, Status
from playhall_client.base.log import Log
from playhall_client.session.connection import Connection, Incoming
from playhall_client.session.followed_tournament import FollowedTournament
from playhall_client.session.intents import Intent
from playhall_client.session.replay.shared import SharedReplay
from playhall_client.session.servers import ServerTarget
from playhall_client.session.trio_thread import TrioThread
from playhall_client.table import Answered, RoomRequest, Table

T = TypeVar("T")

SLOW_SECONDS = 0.7
"""How long a request may go unanswered before the player is told that the server is slow."""
MOVE_SECONDS = 5.0
"""How long a quick room stays in the window while the player is being moved to a better one."""


class Notifier(Protocol):
    """A place to show short messages to the player."""

    def add(self, text: str, *, bad: bool = False) -> None: ...


class Session:
    """One connection to a hall, as the window sees it.

    Its attributes and public methods may be used only on the window's thread.
    """

    welcome: Welcome
    """The server's greeting. It exists only once `welcomed` is true."""

    def __init__(
        self,
        trio_thread: TrioThread,
        target: ServerTarget,
        name: str,
        notifier: Notifier,
        muted: set[str],
    ) -> None:
        self.target, self.offline, self.muted = target, target.offline, muted
        self.asked_name, self.welcomed = name, False
        self.link = Status(online=True)
        self.failure: PlayhallError | None = None
        """The error that ended the session, if one has."""
        self.lobby: RoomPage | None = None
        self.lobby_log = Log(muted)
        self.tournament: FollowedTournament | None = None
        self.last_game: str | None = None
        """The key of the game whose match was last played or watched."""
        self.pending = 0
        """The number of intents that have not finished."""
        self._unanswered: list[float] = []
        """The time at which each unanswered request was made, the oldest first."""
        self._tables: dict[str, Table] = {}
        self._shared_replays: dict[str, SharedReplay] = {}
        """The replay of each room in `_tables` that watches one together."""
        self._leaving: set[str] = set()
        """The rooms that the player has left, until the server confirms it."""
        self._challenges: list[ChallengeInfo] = []
        self._moved_from: Table | None = None
        self._moving_until = 0.0
        """Until this time, quick play is moving the player from `_moved_from` to another room.

        If they leave meanwhile, the new room is left as soon as it arrives.
        """
        self._trio_thread = trio_thread
        self._notifier = notifier
        self._connection = Connection(trio_thread, self._on_message)
        trio_thread.start(partial(self._connection.run, target, name))

    @property
    def table(self) -> Table | None:
        """The table of the room that was entered last, or None if the player is in no room.

        A tournament's room counts only once its match has begun.
        """
        shown = (t for t in reversed(self._tables.values()) if t.info.match or not t.info.fixture)
        return next(shown, self._moved_from if time.perf_counter() < self._moving_until else None)

    @property
    def has_people(self) -> bool:
        """Whether the hall has profiles, challenges and reports, and other people can come."""
        return self.welcomed and not self.offline and "people" in self.welcome.features

    @property
    def shared_replay(self) -> SharedReplay | None:
        """The replay that the player's room is watching together, if it is such a room."""
        return self._shared_replays.get(table.info.room) if (table := self.table) else None

    @property
    def shares_replays(self) -> bool:
        """Whether the hall's finished matches can be watched together with others."""
        return self.welcomed and not self.offline and "together" in self.welcome.features

    @property
    def challenges(self) -> list[ChallengeInfo]:
        """The challenges that wait for the player's answer, except those of muted players."""
        return [each for each in self._challenges if each.player not in self.muted]

    @property
    def wait_message(self) -> str | None:
        """The message to show while the server is slow, unreachable or unable to save, or None."""
        if self.link.online:
            overdue = self._unanswered and time.perf_counter() > self._unanswered[0] + SLOW_SECONDS
            return gettext("Waiting for the server…") if overdue and not self.offline else None
        if self.link.reason:
            return gettext("The server cannot save. Play is held until it can…")
        if self.link.stopped:
            return gettext("The server stopped. Waiting for it…")
        return gettext("The link is down. Reconnecting…")

    def ask(self, intent: Intent, answered: Answered | None = None) -> None:
        """Run an intent on the trio thread.

        `answered` is called on the window's thread with the error, or with None on success. Without
        `answered`, an error is shown to the player.
        """

        def finish(refusal: PlayhallError | None) -> None:
            self.pending -= 1
            if answered:
                answered(refusal)
            elif refusal and not self.failure:
                self.show_error(refusal.translatable)

        self.pending += 1
        self._trio_thread.to_trio(partial(self._connection.ask, intent, self._track(finish)))

    def fetch(
        self,
        intent: Callable[[Hall], Awaitable[T]],
        on_result: Callable[[T], None],
        on_error: Callable[[PlayhallError], None] | None = None,
    ) -> None:
        """Run an intent, and pass its result to `on_result` on the window's thread.

        An error goes to `on_error` if that is given, and is shown to the player if not.
        """

        async def run(hall: Hall) -> None:
            self._trio_thread.to_window(partial(on_result, await intent(hall)))

        def answered(error: PlayhallError | None) -> None:
            if error and on_error:
                on_error(error)

        self.ask(run, answered if on_error else None)

    def ask_room(self, room: str, request: RoomRequest, answered: Answered | None = None) -> None:
        self.ask(lambda hall: request(hall.room(room)), answered)

    def say(self, room: str | None, text: str, refused: Callable[[], None]) -> None:
        """Send a chat line to a room, or to the lobby if `room` is None."""

        def answered(refusal: PlayhallError | None) -> None:
            if refusal:
                self.show_error(refusal.translatable)
                refused()

        if self.tournament and room and room == self.tournament.info.room:
            self.ask(lambda hall: hall.followed(room).chat(text), answered)
        else:
            self.ask(lambda hall: (hall.room(room) if room else hall).chat(text), answered)

    def submit(
        self, room: str, action: Data, seat: int | None, turn: int, answered: Answered
    ) -> None:
        answered = self._track(answered)
        self._trio_thread.to_trio(
            partial(self._connection.submit, room, action, seat, turn, answered)
        )

    def show_error(self, text: str) -> None:
        self._notifier.add(text, bad=True)

    def leave_room(self, room: str) -> None:
        """Leave a room. It disappears from the window at once, even while the link is down."""
        self._drop(room)
        self._moved_from = None
        self._leaving.add(room)
        self.ask(lambda hall: hall.room(room).leave(), lambda _: self._leaving.discard(room))

    def leave_rooms(self, *, but: str) -> None:
        for code in [code for code in self._tables if code != but]:
            self.leave_room(code)

    def decline(self, challenge: ChallengeInfo) -> None:
        """Turn a challenge down. It disappears at once, even while the link is down."""
        self._challenges = [each for each in self._challenges if each != challenge]
        self.ask(lambda hall: hall.decline(challenge.room), lambda _: None)

    def follow(self, code: str) -> None:
        """Follow a tournament, unless the window does already."""
        if not (self.tournament and self.tournament.info.room == code):
            self.ask(lambda hall: hall.tournament(code))

    def leave_tournament(self) -> None:
        """Stop following the tournament, and leave its rooms."""
        if self.tournament:
            code, self.tournament = self.tournament.info.room, None
            self._leave_rooms_of(code)
            self._leaving.add(code)
            self.ask(
                lambda hall: hall.followed(code).leave(), lambda _: self._leaving.discard(code)
            )

    def go_to_next_match(self, *, busy: bool) -> bool:
        """Enter the tournament's match that is due, if any is, and return whether one was."""
        followed = self.tournament
        live = followed and followed.next_match(self.table, busy=busy, alone=self.offline)
        if followed and live:
            self._leave_rooms_of(followed.info.room, but=live.room)
            followed.enter(live)
        return bool(live)

    def close(self) -> None:
        self._trio_thread.to_trio(self._connection.close)

    def _drop(self, room: str) -> Table | None:
        self._shared_replays.pop(room, None)
        return self._tables.pop(room, None)

    def _leave_rooms_of(self, tournament: str, but: str | None = None) -> None:
        for code, table in list(self._tables.items()):
            if table.info.fixture and table.info.fixture.tournament == tournament and code != but:
                self.leave_room(code)

    def _track(self, answered: Answered) -> Answered:
        """Record a request as unanswered until the returned callback is called."""
        self._unanswered.append(asked := time.perf_counter())

        def finish(refusal: PlayhallError | None) -> None:
            self._unanswered.remove(asked)
            answered(refusal)

        return finish

    def _on_message(self, message: Incoming, connection: int) -> None:
        match message:
            case Frame() | Update() if message.room in self._shared_replays:
                pass  # The API makes these up for scripts. The window plays the replay itself.
            case Playhead() if shared := self._shared_replays.get(message.room):
                shared.follow(message)
            case Frame() if table := self._tables.get(message.room):
                table.apply_frame(message)
            case Update() if table := self._tables.get(message.room):
                table.apply_update(message)
            case RoomInfo() if message.room not in self._leaving:
                self._on_room_info(message, connection)
            case Said(room=None):
                self.lobby_log.hear(message)
            case Said(room=str(room)) if table := self._tables.get(room):
                table.log.hear(message, table.update.match if table.update else 0)
            case OwnPredictions() if table := self._tables.get(message.room):
                table.own_predictions = message
            case Left(code=ErrorCode.MOVED):
                self._moved_from = self._drop(message.room)
                self._moving_until = time.perf_counter() + MOVE_SECONDS
            case Left() if table := self._drop(message.room):
                if message.code != ErrorCode.LEFT:
                    round_over = table.info.fixture and message.code == ErrorCode.CLOSED
                    ordinary = round_over or message.code == ErrorCode.DECLINED
                    self._notifier.add(message.translatable, bad=not ordinary)
            case TournamentInfo() | OwnPredictions() | Said() | Left():
                self._on_tournament_message(message)
            case RoomPage():
                self.lobby = message
            case Challenges():
                self._challenges = message.challenges
            case Welcome():
                self.welcome, self.welcomed = message, True
            case Status():
                self.link = message
            case PlayhallError():
                self.failure = message

    def _on_tournament_message(
        self, message: TournamentInfo | OwnPredictions | Said | Left
    ) -> None:
        followed = self.tournament
        if not (followed and followed.info.room == message.room):
            if isinstance(message, TournamentInfo) and message.room not in self._leaving:
                self.leave_tournament()
                player, log = self.welcome.player, Log(self.muted)
                self.tournament = FollowedTournament(message, player, log, self.ask)
        elif isinstance(message, TournamentInfo):
            followed.apply(message)
        elif isinstance(message, OwnPredictions):
            followed.own = message
        elif isinstance(message, Said):
            followed.log.hear(message)
        else:
            self.tournament = None
            if not followed.organising:
                self.show_error(message.translatable)

    def _on_room_info(self, info: RoomInfo, connection: int) -> None:
        new = info.room not in self._tables
        if new and info.quick and time.perf_counter() < self._moving_until:
            self._moving_until = 0.0
            if not self._moved_from:
                self.leave_room(info.room)
                return
        try:
            if table := self._tables.get(info.room):
                table.apply_info(info)
            else:
                table = self._tables[info.room] = Table(info, self, Log(self.muted))
                if info.replay:
                    self._shared_replays[info.room] = shared = SharedReplay(table, self.ask_room)
                    self.fetch(lambda hall: hall.room(info.room).replay(), shared.load, shared.fail)
            table.connection = connection
            self.last_game = info.game if info.match else self.last_game
            if new and info.fixture and (table.mine or not info.match):
                self.follow(info.fixture.tournament)  # It leads the player to their next match.
        except Refused as refusal:
            self.show_error(refusal.translatable)
            self.leave_room(info.room)
