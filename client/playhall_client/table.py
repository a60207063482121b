"""A room as the window knows it. Scenes read it and act through it, and never see the network."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Concatenate, ParamSpec, Protocol

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.protocol.messages import Frame, RoomInfo, Snapshot, Update, Welcome
from playhall.remote import Room
from playhall_client.base.colour import Colour
from playhall_client.base.log import Line, Log
from playhall_client.look import Cast, find_installed

P = ParamSpec("P")

Answered = Callable[[PlayhallError | None], None]
RoomRequest = Callable[[Room], Awaitable[object]]


class RoomTransport(Protocol):
    """Carries a table's requests. Nothing here waits."""

    @property
    def welcome(self) -> Welcome: ...

    @property
    def offline(self) -> bool: ...

    def submit(
        self, room: str, action: Data, seat: int | None, turn: int, answered: Answered
    ) -> None: ...

    def ask_room(
        self, room: str, request: RoomRequest, answered: Answered | None = None
    ) -> None: ...

    def say(self, room: str, text: str, refused: Callable[[], None]) -> None: ...

    def show_error(self, text: str) -> None: ...


class Listener(Protocol):
    def hear(self, update: Update) -> None: ...

    def see(self, frame: Frame) -> None: ...


class Table:
    def __init__(self, info: RoomInfo, courier: RoomTransport, log: Log | None = None) -> None:
        """Raises `Refused` if the room's game is not installed, as `hear_info` does."""
        self.info = info
        self.connection = courier.welcome.connection
        """The one that reaches this room."""
        self.game, self.look = find_installed(info.game)
        self.update: Update | None = None
        """The match as it stands."""
        self.frame: Frame | None = None
        self.buffered: float | None = None
        """The seconds of poses that are waiting to be shown, if the scene has said."""
        self.hint: Data | None = None
        """The action that was suggested for this step, for a scene to point out."""
        self.log = log or Log()
        self.follower: Listener | None = None
        """Gets each step and pose as it comes."""
        self.cast = Cast([])
        self._courier = courier
        self._choices: list[Data] = []
        """Of options: those that the server has not answered, the oldest first."""
        self._clock: tuple[float, float] | None = None
        """The seconds that were left of the turn, and when that was."""

    @property
    def player(self) -> str:
        return self._courier.welcome.player

    @property
    def replaying(self) -> bool:
        return not self.info.room

    @property
    def offline(self) -> bool:
        return self._courier.offline

    @property
    def view(self) -> Data:
        """The match as it stands; empty before one has begun."""
        return self.update.view if self.update else {}

    @property
    def options(self) -> Data:
        """The room's, as they will be once this window's choices have been answered."""
        return reduce(or_, self._choices, self.info.options)

    @property
    def mine(self) -> list[int]:
        """The seats that are played from this window."""
        return [n for n, seat in enumerate(self.info.seats) if seat.connection == self.connection]

    @property
    def owned(self) -> bool:
        return self.info.owner == self.player

    @property
    def owner_name(self) -> str:
        """Fit to begin a sentence."""
        info = self.info
        names = [seat.name for seat in info.seats if seat.player == info.owner]
        names += [person.name for person in info.spectators if person.player == info.owner]
        return names[0] if info.owner and names else "The owner"

    @property
    def arranging(self) -> bool:
        """Whether this player can change the room's game, options and seats now."""
        return self.owned and not (
            self.info.quick or (self.info.phase == "playing" and self.info.seats)
        )

    @property
    def ratings_kept(self) -> bool:
        return any(game.rated for game in self._courier.welcome.games if game.key == self.game.key)

    @property
    def my_move(self) -> bool:
        return bool(self.update and self.update.to_move in self.mine and not self.info.paused)

    @property
    def bots(self) -> list[str]:
        """The levels that the server has for this game."""
        return next((g.bots for g in self._courier.welcome.games if g.key == self.game.key), [])

    @property
    def seconds_left(self) -> float | None:
        """Of this turn, if a person's clock is on it."""
        if not (self._clock and self.update and self.update.to_move is not None):
            return None
        if self.info.seats[self.update.to_move].level:
            return None
        left, since = self._clock
        return left if self.info.paused else max(left - (time.perf_counter() - since), 0.0)

    def colour(self, seat: int) -> Colour:
        colours = self.look.colours(self.info.options)
        return colours[seat % len(colours)]

    def act(self, action: Data, answered: Answered | None = None) -> None:
        """Act for the seat to move, or the owner. A refusal is shown, or given to `answered`."""
        update = self.update
        if update and (update.to_move is not None or not self.info.seats):
            answered = answered or self._warn_if_refused
            self._courier.submit(self.info.room, action, update.to_move, update.turn, answered)

    def ask(
        self,
        request: Callable[Concatenate[Room, P], Awaitable[object]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Call a method of `playhall.Room`, as in `table.ask(Room.pace, speed=2)`."""
        self._courier.ask_room(self.info.room, lambda room: request(room, *args, **kwargs))

    def choose(self, options: Data) -> None:
        """Change some options. `options` has them at once, and loses them if they are refused."""
        choices = self._choices

        def answered(refusal: PlayhallError | None) -> None:
            choices.remove(options)
            self._warn_if_refused(refusal)

        choices.append(options)
        self._courier.ask_room(
            self.info.room, lambda room: room.configure(options=options), answered
        )

    def say(self, text: str, refused: Callable[[], None]) -> None:
        self._courier.say(self.info.room, text, refused)

    def warn(self, text: str) -> None:
        """Tell this player why something did not happen."""
        self.log.add(Line(text, "warning"))
        self._courier.show_error(text)

    def follow(self, follower: Listener | None) -> None:
        self.follower = follower
        if follower and self.frame:
            follower.see(self.frame)

    def hear_info(self, info: RoomInfo) -> None:
        self.game, self.look = find_installed(info.game)
        if info.paused != self.info.paused and (left := self.seconds_left) is not None:
            self._clock = (left, time.perf_counter())
        if info.game != self.info.game:
            self._choices = []
        self.info = info
        if self.update and (info.match is None or info.match.number != self.update.match):
            self.update = self.frame = self.follower = self.buffered = None
            self.log.forget_match()

    def hear_update(self, update: Update) -> None:
        last, self.update, self.hint = self.update, update, None
        self._clock = None if update.clock is None else (update.clock, time.perf_counter())
        if last is None and self.info.match:
            mine = self.mine
            self.cast = Cast(self.info.match.names, mine[0] if len(mine) == 1 else None)
        if last is None or not isinstance(update, Snapshot):
            for line in self.look.lines(update, self.cast):
                self.log.add(replace(line, step=update.step))
        elif last.step != update.step:
            self.log.add(Line("Play went on while the link was down.", "notice"))
        if self.follower:
            self.follower.hear(update)

    def hear_frame(self, frame: Frame) -> None:
        self.frame = frame
        if self.follower:
            self.follower.see(frame)

    def _warn_if_refused(self, refusal: PlayhallError | None) -> None:
        if refusal:
            self.warn(str(refusal))
