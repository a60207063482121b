"""The client's model of a room: its state, and the requests that its members can make."""

from collections import deque
from collections.abc import AsyncIterator, Mapping
from functools import partial
from typing import Any, Self, TypeVar

import msgpack
import trio

from playhall.catalog import games
from playhall.errors import ErrorCode, Invalid, PlayhallError, Refused
from playhall.game import Data, Event
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.framing import PREFIX_BYTES
from playhall.protocol.messages import (
    Draw,
    Frame,
    RatingChange,
    RatingChanges,
    RoomInfo,
    SeatInfo,
    Snapshot,
    Speed,
    Update,
)
from playhall.protocol.predictions import OwnPredictions
from playhall.remote.broadcast import Publisher, Subscription
from playhall.remote.dice_audit import DiceAudit, SeedExchanges
from playhall.remote.pending import PendingRequests, Reply, expect, to_plain
from playhall.remote.replay_feed import ReplayFeed
from playhall.replay import Replay
from playhall.verify import Verdict, verify

T = TypeVar("T")

_MAX_QUEUED_FRAMES = 200
"""A loop that falls further behind than this many frames misses the oldest."""
_MAX_RECENT_EVENTS = 100


class Room:
    """A room that you are in. Its attributes are kept up to date with the server.

    Its coroutines raise `Refused` if the server rejects the request.
    """

    def __init__(
        self,
        info: RoomInfo,
        player: str,
        connection: int,
        pending: PendingRequests,
        exchanges: SeedExchanges,
    ) -> None:
        self.info = info
        """Everything that the server says about the room itself."""
        self.update: Update | None = None
        """The current state of the match, or `None` while the room is waiting for one."""
        self.recent_events = deque[Event](maxlen=_MAX_RECENT_EVENTS)
        """The match's latest events, which a loop over `updates` that starts now would miss."""
        self.connection = connection
        """The value of `SeatInfo.connection` on the seats that this client holds."""
        self.own_predictions = OwnPredictions(room=info.room)
        self._new_audit = partial(DiceAudit, player, exchanges)
        self._audit, self._next_audit = self._new_audit(), self._new_audit()
        self._match_at_entry = info.match
        """The match that was under way when this client entered the room."""
        self._pending = pending
        self._feed: ReplayFeed | None = None
        """The source of the updates, if the room plays a replay."""
        self._serials: list[int] = []
        self._refusals = 0
        self._close_reason: PlayhallError | None = None
        self._changed = trio.lowlevel.ParkingLot()
        self._updates = Publisher[Update]()
        self._frames = Publisher[Frame](_MAX_QUEUED_FRAMES)

    @property
    def code(self) -> str:
        return self.info.room

    @property
    def game(self) -> str:
        return self.info.game

    @property
    def seats(self) -> list[SeatInfo]:
        return self.info.seats

    @property
    def mine(self) -> list[int]:
        """The seats that this connection holds."""
        return [i for i, seat in enumerate(self.seats) if seat.connection == self.connection]

    @property
    def step(self) -> int:
        return self.update.step if self.update else 0

    @property
    def view(self) -> Data:
        """What you can see of the match. It is empty before the match starts."""
        return self.update.view if self.update else {}

    @property
    def to_move(self) -> int | None:
        return self.update.to_move if self.update else None

    @property
    def legal(self) -> list[Data]:
        """The actions that you can play now. The list is empty when it is not your move."""
        return self.update.legal if self.update and self.to_move in self.mine else []

    @property
    def result(self) -> Data | None:
        return self.update.result if self.update else None

    def turns(self) -> AsyncIterator[Data]:
        """Yield the view each time that you are to move, until the match ends.

        It is yielded once for each step, and again after an action of yours is refused.
        """
        return _Turns(self)

    def updates(self) -> AsyncIterator[Update]:
        """Yield each step until the match ends. One `Snapshot` replaces any missed steps."""
        return self._subscribe(self._updates)

    def frames(self) -> AsyncIterator[Frame]:
        """Yield each pose frame until the match ends."""
        return self._subscribe(self._frames)

    async def next_match(self) -> None:
        """Wait until a match is under way: this one, or if it is over, the next."""
        await trio.lowlevel.checkpoint()
        while self.update is None or self.result is not None:
            if self._close_reason:
                raise self._close_reason
            await self._changed.park()

    async def bots_offered(self) -> bool:
        """In quick play, wait until bots are offered, and return `True`. Accept them with `fill`.

        Return `False` if the match starts first, or if this is not a quick play room.
        """
        await trio.lowlevel.checkpoint()
        while self.info.quick and self.info.phase == "waiting" and not self.info.bots_offered:
            if self._close_reason:
                raise self._close_reason
            await self._changed.park()
        return self.info.bots_offered

    async def act(self, action: Mapping[str, Any], seat: int | None = None) -> None:
        """Play an action. When this returns, `step` and `view` show it."""
        await self.submit(action, seat)

    def submit(
        self, action: Mapping[str, Any], seat: int | None = None, turn: int | None = None
    ) -> Reply:
        """Send an action without waiting. Actions are played in the order of these calls.

        `turn` is the turn that the action was chosen for, if that may not be the current one.
        """
        update = self._require_match()
        if self._feed:
            raise Refused(ErrorCode.IS_REPLAY, gettext("This room plays a finished match."))
        seat = self._seat(seat) if self.seats else None
        reply = self._pending.ask(
            requests.Act.checked(
                room=self.code,
                match=update.match,
                turn=update.turn if turn is None else turn,
                seat=seat,
                serial=self._serials[seat or 0] + 1,
                action=to_plain(action),
            )
        )
        self._serials[seat or 0] += 1
        reply.on_refusal = self._count_refusal
        audit, sent = self._audit, msgpack.unpackb(reply.data[PREFIX_BYTES:])["action"]
        reply.on_done = lambda done: audit.sent(done.step or 0, seat, sent)
        return reply

    async def resign(self, seat: int | None = None) -> None:
        match, seat = self._require_match().match, self._seat(seat)
        self._serials[seat] += 1
        await self._pending.ask(
            requests.Resign(room=self.code, match=match, seat=seat, serial=self._serials[seat])
        )

    async def offer_rematch(self) -> None:
        """Offer a rematch, or accept one. It starts once every player has: await `next_match`."""
        await self._ask_and_wait_for_start(requests.Rematch(room=self.code))

    async def decline_rematch(self) -> None:
        """Turn a rematch down, or take your own offer back."""
        await self._pending.ask(requests.Rematch(room=self.code, agree=False))

    async def replay(self) -> Replay:
        """Download this match so far. The replay holds the secret only once the match is over."""
        if self._feed:
            await self._wait_for_start()
        self._require_match()
        if self._feed and self._feed.replay:
            return self._feed.replay
        assert self.info.match is not None
        return await self._pending.download(self.info.match.id)

    async def verify(self) -> Verdict:
        """Run a finished match again, and compare it with what this client saw and sent."""
        audit, replay = self._audit, await self.replay()
        verdict = await trio.to_thread.run_sync(verify, replay)
        return (
            verdict if self._feed else await trio.to_thread.run_sync(audit.check, replay, verdict)
        )

    async def rating_changes(self) -> list[RatingChange]:
        """Return each seat's rating change, or an empty list unless a rated match is over."""
        self._require_match()
        assert self.info.match is not None
        request = requests.GetRatingChanges.checked(match=self.info.match.id)
        return expect(RatingChanges, await self._pending.ask(request)).changes

    async def chat(self, text: str) -> None:
        await self._pending.ask(requests.Chat.checked(room=self.code, text=text))

    async def predict(self, winner: str | int | None) -> None:
        """Predict the next match's winner, by name or by index, or a draw with `None`.

        `info.predictions` has the sides while predictions are open, and the points table.
        """
        sides = self.info.predictions.sides if self.info.predictions else []
        name = dict(enumerate(sides)).get(winner, str(winner)) if type(winner) is int else winner
        await self._pending.ask(requests.Predict.checked(room=self.code, winner=name))

    async def leave(self) -> None:
        """Leave the room. Unless the clock is slow, a bot stands in until you return."""
        if not self._close_reason:
            await self._pending.ask(requests.Leave.checked(room=self.code))

    async def sit(self, seat: int | None = None, name: str | None = None) -> None:
        """Take an open seat between matches, or give a name to one that you hold."""
        await self._ask_and_wait_for_start(
            requests.Sit.checked(room=self.code, seat=seat, name=name)
        )

    async def stand(self, seat: int) -> None:
        """Give up a seat between matches, and stay to watch."""
        await self._pending.ask(requests.Stand.checked(room=self.code, seat=seat))

    # The owner's controls.

    async def assign(self, seat: int, to: str) -> None:
        """Make a seat `me`, `open` or a bot's."""
        await self._ask_and_wait_for_start(
            requests.Assign.checked(room=self.code, seat=seat, to=to)
        )

    async def fill(self, level: str = "normal") -> None:
        """Put bots in the open seats."""
        await self._ask_and_wait_for_start(requests.Fill.checked(room=self.code, level=level))

    async def kick(self, player: str) -> None:
        """Remove someone from the room, and keep them out for as long as the room exists."""
        await self._pending.ask(requests.Kick.checked(room=self.code, player=player))

    async def configure(
        self,
        game: str | None = None,
        seats: int | None = None,
        options: Mapping[str, Any] | None = None,
        clock: float | None = None,
        rated: bool | None = None,
    ) -> None:
        """Change the game, the number of seats, some options, the clock or whether it is rated."""
        await self._ask_and_wait_for_start(
            requests.Configure.checked(
                room=self.code,
                game=game,
                seats=seats,
                clock=clock,
                options=to_plain(options or {}),
                rated=rated,
            )
        )

    async def start(self, options: Mapping[str, Any] | None = None, *, vary: bool = False) -> None:
        """Begin a match or a rematch, as soon as no seat is open."""
        await self._ask_and_wait_for_start(
            requests.Start.checked(room=self.code, options=to_plain(options or {}), vary=vary)
        )

    async def hold(self) -> None:
        """Cancel a `start` that is still waiting for players."""
        await self._pending.ask(requests.CancelStart.checked(room=self.code))

    async def pace(self, *, paused: bool | None = None, speed: Speed | None = None) -> None:
        """Pause or resume, or change the speed of bots and of a game that runs by itself."""
        await self._pending.ask(requests.Pace.checked(room=self.code, paused=paused, speed=speed))

    async def seek(self, step: int, seconds: float = 0.0, *, paused: bool | None = None) -> None:
        """In a room that plays a replay, move everyone to a step, or to some seconds after it."""
        request = requests.Seek.checked(room=self.code, step=step, seconds=seconds, paused=paused)
        if self._feed and step > (last := len((await self.replay()).steps) - 1):
            raise Invalid(
                ErrorCode.BAD_POSITION,
                gettext("That match ends at step {last}, not {step}.", last=last, step=step),
            )
        await self._pending.ask(request)

    async def _ask_and_wait_for_start(self, request: requests.Request) -> None:
        """Send a request that may start a match, and if it does, wait for the match to begin."""
        await self._pending.ask(request)
        await self._wait_for_start()

    async def _wait_for_start(self) -> None:
        """If a match is starting, wait for its seed exchange and its first update."""
        while self.info.drawing and not self._close_reason:
            await self._changed.park()
        while self.info.phase == "playing" and self.update is None and not self._close_reason:
            await self._changed.park()

    # `Hall` calls these as messages arrive.

    def _receive_draw(self, draw: Draw) -> None:
        if answer := self._next_audit.answer(draw):
            self._pending.ask(answer)

    def _receive_info(self, info: RoomInfo, connection: int) -> None:
        if info.match and (self.info.match is None or info.match.id != self.info.match.id):
            self._audit, self._next_audit = self._next_audit, self._new_audit()
        self.info, self.connection = info, connection
        if self.update and (info.match is None or info.match.number != self.update.match):
            self.update = None
            self.recent_events.clear()
            self._end_match()
        self._changed.unpark_all()

    def _receive_update(self, update: Update) -> None:
        if self.update is None and update.result is not None and self._seated_since_the_match():
            return
        last, self.update = self.update, update
        if self.info.match and not self._feed:
            found_running = self.info.match == self._match_at_entry
            hidden = bool((game := games().get(self.game)) and (game.hidden or game.hides_events))
            self._audit.saw(self.info.match, update, found_running=found_running, hidden=hidden)
        if isinstance(update, Snapshot):
            # Actions that are still in flight have used serials that the server has not seen.
            used = self._serials if last else update.serials
            self._serials = [max(pair) for pair in zip(used, update.serials, strict=True)]
            self.recent_events.clear()
        self.recent_events += update.events
        if last is None or last.step != update.step:
            self._updates.publish(update)
            if update.result is not None:
                self._end_match()
        self._changed.unpark_all()

    def _seated_since_the_match(self) -> bool:
        """Return whether we sat down after the last match, so that its result is not ours."""
        played = self.info.match.names if self.info.match else []
        return any(self.seats[seat].name not in played for seat in self.mine)

    def _receive_frame(self, frame: Frame) -> None:
        self._frames.publish(frame)

    def _close(self, reason: PlayhallError) -> None:
        self._close_reason = reason
        if self._feed:
            self._feed.stop()
        self._end_match(self._interruption)
        self._changed.unpark_all()

    @property
    def _interruption(self) -> PlayhallError | None:
        """The error that a loop over this room raises. It is `None` if you left by choice."""
        return (
            None
            if self._close_reason is None or self._close_reason.code == ErrorCode.LEFT
            else self._close_reason
        )

    def _end_match(self, error: PlayhallError | None = None) -> None:
        self._updates.end(error)
        self._frames.end(error)

    def _subscribe(self, publisher: Publisher[T]) -> Subscription[T]:
        subscription = publisher.subscribe()
        if self.result is not None:
            subscription.end()
        elif self._close_reason:
            subscription.end(self._interruption)
        return subscription

    def _count_refusal(self, _: PlayhallError) -> None:
        self._refusals += 1
        self._changed.unpark_all()

    def _require_match(self) -> Update:
        if self._close_reason:
            raise self._close_reason
        if self.update is None:
            raise Refused(ErrorCode.NO_MATCH, gettext("No match is being played yet."))
        return self.update

    def _seat(self, asked: int | None) -> int:
        mine = self.mine
        if asked is None and mine:
            return self.to_move if self.to_move is not None and self.to_move in mine else mine[0]
        if asked is None or asked not in mine:
            raise Refused(
                ErrorCode.NOT_YOUR_SEAT,
                gettext("That is not your seat.") if mine else gettext("You have no seat."),
            )
        return asked


class _Turns:
    """The iterator of `Room.turns`. Unlike a generator, it needs no closing after a `break`."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._match = room.update.match if room.update else None
        self._last_yielded: tuple[int, int] | None = None

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Data:
        room = self._room
        await trio.lowlevel.checkpoint()
        while True:
            match = room.update.match if room.update else None
            self._match = self._match or match
            if room.result is not None or match != self._match:
                raise StopAsyncIteration
            if room._close_reason:
                raise room._interruption or StopAsyncIteration
            position = (room.step, room._refusals)
            if room.legal and not room.info.paused and position != self._last_yielded:
                self._last_yielded = position
                return room.view
            await room._changed.park()
