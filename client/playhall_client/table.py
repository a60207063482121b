"""The client's model of a room. Scenes read it and act through it, and never use the network."""

import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import groupby
from operator import itemgetter, or_
from typing import Concatenate, ParamSpec, Protocol

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.i18n import gettext
from playhall.protocol.ladder import SLOW_CLOCK
from playhall.protocol.messages import Frame, GameInfo, RoomInfo, Snapshot, Update, Welcome
from playhall.protocol.predictions import OwnPredictions
from playhall.remote import Room
from playhall.variants import feature
from playhall_client.base.colour import Colour
from playhall_client.base.log import Line, Log
from playhall_client.hot_seat import HotSeat
from playhall_client.look import Cast, find_installed

P = ParamSpec("P")

Answered = Callable[[PlayhallError | None], None]
"""A callback for the outcome of a request. It is given the error, or None on success."""
RoomRequest = Callable[[Room], Awaitable[object]]


class RoomTransport(Protocol):
    """The route by which a table's requests reach the server. None of its methods blocks."""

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
    """A receiver of a table's steps (`hear`) and poses (`see`), which is usually a scene."""

    def hear(self, update: Update) -> None: ...

    def see(self, frame: Frame) -> None: ...


class Table:
    """The client's model of one room: its seats, its options, its match and its log."""

    def __init__(self, info: RoomInfo, transport: RoomTransport, log: Log | None = None) -> None:
        """Raise `Refused` if the room's game is not installed."""
        self.info = info
        """The room's settings, seats and members, as the server last described them."""
        self.connection = transport.welcome.connection
        """The number of the connection by which this window reaches the room."""
        self.game, self.look = find_installed(info.game)
        self.update: Update | None = None
        """The latest step of the match, or None if there is no match."""
        self.viewer: int | None = None
        """The seat whose hand `view` shows, or None if it is the spectators' view.

        In a hidden game, a new scene is created whenever this changes.
        """
        self._hot_seat: HotSeat | None = None
        self.frame: Frame | None = None
        """The latest pose, or None if there has been none."""
        self.buffered: float | None = None
        """How many seconds of poses are waiting to be shown, if the scene reports that."""
        self.hint: Data | None = None
        """The action that was suggested for this step, for a scene to point out."""
        self.better: Sequence[Data] = ()
        """In a review, the `Decision.best` of this position, for a scene to draw on its board."""
        self.steered = True
        """In a replay, whether this player controls it. A guest who watches together does not."""
        self.log = log or Log()
        """The `Log` of the match's events and the room's chat."""
        self.follower: Listener | None = None
        """The listener that is given each step and pose as it arrives."""
        self.cast = Cast([])
        """The match's names, as a `Cast`."""
        self._players: list[str | None] = []
        """The player or the bot's level in each seat of the match, even after they have left."""
        self.own_predictions = OwnPredictions(room=info.room)
        self.to_tournament: Callable[[], None] = lambda: None
        """In a room with an `info.fixture`, this leaves for the screen of its tournament."""
        self.rematch_declined = False
        """Whether this player's latest offer of a rematch was turned down."""
        self._withdrawing = False
        self._mine: tuple[object, list[int]] = (None, [])
        self._transport = transport
        self._pending_options: list[Data] = []
        """The changes of options that the server has not answered yet, the oldest first."""
        self._clock: tuple[float, float] | None = None
        """The seconds that were left in the turn, and the time at which that was so."""

    @property
    def player(self) -> str:
        """This player's public id."""
        return self._transport.welcome.player

    @property
    def replaying(self) -> bool:
        """Whether this is a replay, in which nobody can act or chat."""
        return not self.info.room

    @property
    def offline(self) -> bool:
        """Whether this is offline play, which nobody else can join."""
        return self._transport.offline

    @property
    def has_people(self) -> bool:
        """Whether the server has profiles, offers of a rematch and today's rules for ratings."""
        return "people" in self._transport.welcome.features

    @property
    def view(self) -> Data:
        """The current view of the match. It is empty before a match has begun."""
        return self.update.view if self.update else {}

    @property
    def options(self) -> Data:
        """The room's options, including this window's changes that are not yet confirmed."""
        return reduce(or_, self._pending_options, self.info.options)

    @property
    def mine(self) -> list[int]:
        """The seats that are played from this window."""
        if (seats := self.info.seats) is not self._mine[0]:  # A frame asks dozens of times.
            self._mine = seats, [n for n, s in enumerate(seats) if s.connection == self.connection]
        return self._mine[1].copy()

    @property
    def owned(self) -> bool:
        """Whether this player owns the room."""
        return self.info.owner == self.player

    @property
    def paces(self) -> bool:
        """Whether this player may change the match's speed, and pause it if pauses are free."""
        info = self.info
        if info.quick and info.pauses:
            return False
        return self.owned or bool(info.fixture and info.fixture.pacer == self.player)

    @property
    def pauses_left(self) -> int | None:
        """How many pauses this player has left, or None if the match does not limit them."""
        return sum(self.info.pauses[seat] for seat in self.mine) if self.info.pauses else None

    @property
    def may_pause(self) -> bool:
        """Whether this player may pause the match now."""
        return self.paces if self.pauses_left is None else self.pauses_left > 0

    @property
    def may_resume(self) -> bool:
        """Whether this player may end a pause."""
        info = self.info
        at_stake = info.quick or bool(info.match and info.match.rated)
        if self.replaying:
            return self.steered
        return self.paces or bool(self.mine and at_stake and not info.fixture)

    @property
    def slow(self) -> bool:
        """Whether a turn is so long that players may leave and come back at no cost."""
        return self.has_people and self.info.clock >= SLOW_CLOCK

    def missing(self, seat: int) -> bool:
        """Return whether a seat's player is away from a match that expects them to be present."""
        held = self.info.seats[seat]
        return held.connection is None and not (held.level or self.slow or self.replaying)

    def player_at(self, seat: int) -> str | None:
        """Return the id of the match's player in a seat, or its bot's level, if that is known."""
        return self._players[seat] if seat < len(self._players) else None

    @property
    def owner_name(self) -> str:
        """The owner's name, or "The owner" if it is not known. Either can begin a sentence."""
        info = self.info
        names = [seat.name for seat in info.seats if seat.player == info.owner]
        names += [person.name for person in info.spectators if person.player == info.owner]
        return names[0] if info.owner and names else gettext("The owner")

    @property
    def arranging(self) -> bool:
        """Whether this player can change the room's game, options and seats now."""
        info = self.info
        playing = info.phase == "playing" and info.seats
        return self.owned and not (info.quick or info.invited or playing)

    @property
    def rematch_by_offer(self) -> bool:
        """Whether the players can now agree on a rematch. If not, only the owner can start one."""
        info = self.info
        if not self.has_people or info.phase != "finished" or info.fixture or info.repeat:
            return False
        others = any(seat.player not in (None, self.player) for seat in info.seats)
        return bool(self.mine and others) if self.owned else bool(self.mine or others)

    @property
    def rematch_offers(self) -> list[str]:
        """The players who have offered or accepted a rematch, except those who are muted."""
        return [player for player in self.info.rematch if player not in self.log.muted]

    @property
    def rematch_awaits(self) -> bool:
        """Whether someone has offered a rematch that this player has yet to answer."""
        offers = self.rematch_offers
        return bool(self.mine and offers) and self.player not in offers

    def decline_rematch(self) -> None:
        """Turn down the others' offer of a rematch, or withdraw this player's own."""
        self._withdrawing = self.player in self.info.rematch
        self.ask(Room.decline_rematch)

    def offers(self, option: str) -> bool:
        """Return whether the server knows this option, which an old one may not for a variant."""
        features = self._transport.welcome.features
        return option not in self.game.variants or feature(self.game, option) in features

    def may_choose(self, option: str) -> bool:
        """Return whether this player can set an option now. A seat's own option is its player's."""
        info, names = self.info, self.game.seat_options
        if option in names and "seat_options" in self._transport.welcome.features:
            seat = names.index(option)
            if info.seats[seat].player:
                fixed = info.phase == "playing" or info.fixture or info.invited
                return seat in self.mine and not fixed
        return self.arranging and self.offers(option)

    @property
    def ratings_kept(self) -> bool:
        """Whether the server keeps ratings for this game."""
        return bool(self._served_game and self._served_game.rated)

    @property
    def rules_version(self) -> int:
        """The version of the game's rules that the server has, which may be older than ours."""
        return (self._served_game or self.game).version

    @property
    def my_move(self) -> bool:
        """Whether this window can act now. In hot-seat play, that waits for the cover to lift."""
        mine = self.update and self.update.to_move in self.mine
        return bool(mine and not self.info.paused and self.awaited is None)

    @property
    def hot_seat(self) -> bool:
        """Whether several people play a hidden game here, so that the window covers their hands."""
        return self._hot_seat is not None

    @property
    def awaited(self) -> int | None:
        """In hot-seat play, the seat to move while its hand is still covered."""
        return self._hot_seat.mover if self._hot_seat and self.viewer is None else None

    @property
    def blank(self) -> bool:
        """Whether the hands are covered and the server sends no public view. No scene is shown."""
        return bool(self._hot_seat and self.viewer is None and not self._hot_seat.has_public_view)

    @property
    def bots(self) -> list[str]:
        """The bot levels that the server has for this game."""
        return self._served_game.bots if self._served_game else []

    @property
    def seconds_left(self) -> float | None:
        """The time left in this turn, or None if there is no clock or a bot is to move."""
        if not (self._clock and self.update and self.update.to_move is not None):
            return None
        if self.info.seats[self.update.to_move].level:
            return None
        left, since = self._clock
        return left if self.info.paused else max(left - (time.perf_counter() - since), 0.0)

    def colour(self, seat: int) -> Colour:
        """Return the colour of a seat or a side, from `Look.colours`."""
        colours = self.look.colours(self.info.options)
        return colours[seat % len(colours)]

    def panel_colour(self, seat: int) -> Colour:
        """Return the seat's colour for marks and text on a panel, which a dark kit needs."""
        return self.colour(seat).legible

    def act(self, action: Data, answered: Answered | None = None) -> None:
        """Submit an action for the seat to move, or as the owner in a game without seats.

        `answered` is called with the refusal, or with None on success. Without `answered`, a
        refusal is shown to the player.
        """
        update = self.update if self.awaited is None else None
        if update and (update.to_move is not None or not self.info.seats):
            answered = answered or self._warn_if_refused
            self._transport.submit(self.info.room, action, update.to_move, update.turn, answered)

    def ask(
        self,
        request: Callable[Concatenate[Room, P], Awaitable[object]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """Call a method of `playhall.Room`, as in `table.ask(Room.pace, speed=2)`."""
        self._transport.ask_room(self.info.room, lambda room: request(room, *args, **kwargs))

    def choose(self, options: Data) -> None:
        """Change some options. They show in `self.options` at once, and are undone if refused."""
        pending = self._pending_options

        def answered(refusal: PlayhallError | None) -> None:
            pending.remove(options)
            self._warn_if_refused(refusal)

        pending.append(options)
        self._transport.ask_room(
            self.info.room, lambda room: room.configure(options=options), answered
        )

    def say(self, text: str, refused: Callable[[], None]) -> None:
        """Send a chat line to the room, and call `refused` if it is not accepted."""
        self._transport.say(self.info.room, text, refused)

    def warn(self, text: str) -> None:
        """Tell this player why something did not happen."""
        if not self.hot_seat:  # The others read the same log, and a refusal can give a hand away.
            self.log.add(Line(text, "warning"))
        self._transport.show_error(text)

    def show_hand(self) -> None:
        """Lift the cover from the `awaited` seat's hand. The window does this, and no scene."""
        if (hot_seat := self._hot_seat) and self.awaited is not None:
            hot_seat.viewer = self.viewer = hot_seat.mover
            self.update, self.follower = hot_seat.shown, None

    def follow(self, follower: Listener | None) -> None:
        """Set the listener, and give it the latest pose if there is one."""
        self.follower = follower
        if follower and self.frame:
            follower.see(self.frame)

    def apply_info(self, info: RoomInfo) -> None:
        """Apply a new description of the room. Raise `Refused` if its game is not installed."""
        self.game, self.look = find_installed(info.game)
        if info.paused != self.info.paused and (left := self.seconds_left) is not None:
            self._clock = (left, time.perf_counter())
        if info.game != self.info.game:
            self._pending_options = []
        self._note_rematch_answer(info)
        self.info = info
        if self.update and (info.match is None or info.match.number != self.update.match):
            self.update = self.frame = self.follower = self.buffered = None
            self.viewer = self._hot_seat = None
            self.log.forget_match()

    def apply_update(self, update: Update) -> None:
        last, self.hint, self.better = self.update, None, ()
        self.update = shown = self._conceal(update)
        self._clock = None if update.clock is None else (update.clock, time.perf_counter())
        if last is None and self.info.match:
            mine = self.mine
            names = self.info.match.names
            self.cast = Cast(
                names if self.info.seats else [*map(self.look.side_name, names)],
                mine[0] if len(mine) == 1 else None,
            )
            self._players = [
                seat.player or seat.level if seat.name == name or not update.result else None
                for seat, name in zip(self.info.seats, self.cast.names, strict=False)
            ]
        if last is None or not isinstance(update, Snapshot):
            self._narrate(update)
        elif last.step != update.step:
            self.log.add(Line(gettext("Play went on while the link was down."), "notice"))
        if self.follower:
            self.follower.hear(shown)

    def apply_frame(self, frame: Frame) -> None:
        self.frame = frame
        if self.follower:
            self.follower.see(frame)

    @property
    def _served_game(self) -> GameInfo | None:
        """What the server says of the room's game. A replay has no server."""
        return next((g for g in self._transport.welcome.games if g.key == self.game.key), None)

    def _conceal(self, update: Update) -> Update:
        """Set `viewer`, and return as much of an update as this window may show."""
        mine, before = self.mine, self.viewer
        if self.game.hidden and (len(mine) > 1 or update.public_view is not None):
            self._hot_seat = HotSeat(self.game, update, mine, self._hot_seat)
            self.viewer, update = self._hot_seat.viewer, self._hot_seat.shown
        elif not self.replaying:
            self.viewer, self._hot_seat = mine[0] if len(mine) == 1 else None, None
        if self.game.hidden and (self.viewer != before or self.blank):
            self.follower = None  # A scene that lags behind the match still holds the last hand.
        return update

    def _narrate(self, update: Update) -> None:
        """Add an update's lines to the log, which in hot-seat play is written for everyone."""
        if self._hot_seat:
            if not self._hot_seat.has_public_view:
                return
            update = self._hot_seat.public
        for step, part in _by_step(update):
            for line in self.look.lines(part, self.cast):
                self.log.add(replace(line, step=step))

    def _note_rematch_answer(self, info: RoomInfo) -> None:
        """Note whether this description of the room turns down the player's offer of a rematch."""
        if info.rematch or info.phase != "finished" or info.starting:
            self.rematch_declined = False
        elif self.player in self.info.rematch:
            self.rematch_declined = not self._withdrawing
        self._withdrawing &= self.player in info.rematch

    def _warn_if_refused(self, refusal: PlayhallError | None) -> None:
        if refusal:
            self.warn(refusal.translatable)


def _by_step(update: Update) -> Iterator[tuple[int, Update]]:
    """Split a snapshot into one for each step that has events, so that chat can go between them."""
    if not (isinstance(update, Snapshot) and update.step and update.event_steps):
        yield update.step, update
        return
    for step, pairs in groupby(zip(update.event_steps, update.events, strict=False), itemgetter(0)):
        yield step, replace(update, events=[event for _, event in pairs])
