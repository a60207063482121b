"""A connection to a hall, and the way into its rooms."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager
from typing import Any

import trio

from playhall.errors import ErrorCode, PlayhallError, Refused, Unreachable, quote, ungrouped
from playhall.protocol import requests
from playhall.protocol.address import Address, Node
from playhall.protocol.limits import PROTOCOL
from playhall.protocol.messages import (
    Answer,
    Done,
    Draw,
    Error,
    Frame,
    GameInfo,
    History,
    Leaderboard,
    Left,
    Listing,
    Lobby,
    Message,
    PastMatch,
    RoomInfo,
    Rung,
    Update,
    Welcome,
)
from playhall.remote.broadcast import Publisher
from playhall.remote.connection_pool import ConnectionPool, Status
from playhall.remote.connector import Connector
from playhall.remote.dial import Dial
from playhall.remote.dice_audit import Draws
from playhall.remote.pending import plain
from playhall.remote.room import Room
from playhall.replay import Replay


class Hall:
    """Made by `connect`. Its coroutines raise `Refused` when the server says no."""

    _welcome: Welcome

    def __init__(self, operator: Connector, patience: float) -> None:
        self._operator = operator
        self._routes = ConnectionPool(operator, patience, self._receive, self._way_back)
        self._replies = self._routes.replies
        self._rooms: dict[str, Room] = {}
        self._passwords: dict[str, str | None] = {}
        self._following = False
        self._messages = Publisher[Message | Status]()
        self.draws: Draws = set[str]()
        """Replace it with something that lasts, for "verified" to outlast this connection."""
        self.listener: Callable[[Message | Status], None] | None = None
        """Gets what `messages` gives, the moment that it comes. It must not block or raise."""

    @property
    def token(self) -> str:
        """A secret. A later `connect` that shows it is the same player."""
        return self._welcome.token

    @property
    def player(self) -> str:
        """Your public id, as seats and chat lines give it."""
        return self._welcome.player

    @property
    def name(self) -> str:
        """Your name here. It has a number added if someone else was using it."""
        return self._welcome.name

    @property
    def games(self) -> list[GameInfo]:
        return self._welcome.games

    @property
    def welcome(self) -> Welcome:
        return self._welcome

    @property
    def entry_node(self) -> Node | None:
        """The node of the address that let you in. It is the one that issued `token`."""
        return self._operator.entry

    @property
    def online(self) -> bool:
        """False while the link is down and being redialled, or a room is being found again."""
        return self._routes.status.online and not self._replies.failure

    async def ping(self) -> float:
        """Measure the time to the server and back, in seconds."""
        sent = trio.current_time()
        await self._replies.ask(requests.Ping())
        return trio.current_time() - sent

    def messages(self) -> AsyncIterator[Message | Status]:
        """Everything that the server sends from now on, and each time the link drops or returns."""
        feed = self._messages.subscribe()
        if self._replies.failure:
            feed.end(self._replies.failure)
        return feed

    async def wait_closed(self) -> None:
        """Raises the reason, once the link has been given up or the server has turned you out."""
        async for _ in self.messages():
            pass

    def room(self, code: str) -> Room:
        """A room that you are in."""
        if code not in self._rooms:
            raise Refused(ErrorCode.NOT_IN_ROOM, f"You are not in room {quote(code)}.")
        return self._rooms[code]

    async def rooms(self) -> list[Listing]:
        """The public rooms."""
        return [room for room in (await self.lobby()).rooms if not room.private]

    async def lobby(self, *, follow: bool | None = None) -> Lobby:
        """Rooms and people. With `follow`, each change and chat line also comes to `messages`."""
        if follow is not None:
            self._following = follow
        lobby = await self._replies.ask(requests.GetLobby.checked(follow=follow))
        assert isinstance(lobby, Lobby)
        return lobby

    async def history(self) -> list[PastMatch]:
        """The latest finished matches that you may see."""
        history = await self._replies.ask(requests.GetHistory())
        assert isinstance(history, History)
        return history.matches

    async def leaderboard(self, game: str) -> list[Rung]:
        """The best players of a game; and wherever they stand, you and the server's bots."""
        ladder = await self._replies.ask(requests.GetLeaderboard.checked(game=game))
        assert isinstance(ladder, Leaderboard)
        return ladder.rungs

    async def replay(self, match: str) -> Replay:
        """Of a `PastMatch.match`."""
        return await self._replies.download(match)

    async def chat(self, text: str) -> None:
        """Say something in the lobby."""
        await self._replies.ask(requests.Chat.checked(text=text))

    async def create(
        self,
        game: str,
        seats: Iterable[str] = (),
        options: Mapping[str, Any] | None = None,
        password: str | None = None,
        seed: int | None = None,
        *,
        start: bool = True,
        repeat: bool = False,
        clock: float | None = None,
        rated: bool = True,
    ) -> Room:
        """Make a room, and own it. Play starts once no seat is `open`.

        With `start=False` it waits for `room.start()`. With `repeat`, match follows match.
        `clock` is the seconds for a turn, or 0 for no limit.
        """
        return await self._enter(
            requests.Create.checked(
                game=game,
                seats=plain(seats),
                options=plain(options or {}),
                password=password,
                seed=seed,
                start=start,
                repeat=repeat,
                clock=clock,
                rated=rated,
            )
        )

    async def quick_play(self, game: str) -> Room:
        """Take a seat with others who are waiting. Play starts once there are enough of them."""
        return await self._enter(requests.QuickPlay.checked(game=game))

    async def join(self, code: str, password: str | None = None) -> Room:
        """Take your own seats again, or else an open one."""
        return await self._enter(requests.Join.checked(room=_code(code), password=password))

    async def watch(self, code: str, password: str | None = None) -> Room:
        return await self._enter(requests.Watch.checked(room=_code(code), password=password))

    async def _enter(self, request: requests.Request) -> Room:
        done = await self._routes.enter(request)
        assert isinstance(done, Done)
        if done.room not in self._rooms:
            raise Refused(ErrorCode.NO_ROOM, "The room closed as you entered it.")
        self._passwords[done.room] = getattr(request, "password", None)
        room = self._rooms[done.room]
        await room._drawn()
        return room

    def _receive(self, message: Message | Status, connection: int = 0) -> None:
        match message:
            case Frame() if room := self._rooms.get(message.room):
                room._receive_frame(message)
            case Update() if room := self._rooms.get(message.room):
                room._receive_update(message)
            case Draw() if room := self._rooms.get(message.room):
                room._receive_draw(message)
            case _ if isinstance(message, Answer | Error):
                self._replies.answer(message)
            case RoomInfo() if room := self._rooms.get(message.room):
                room._receive_info(message, connection)
            case RoomInfo():
                self._rooms[message.room] = Room(
                    message, self.player, connection, self._replies, self.draws
                )
            case Left() if room := self._rooms.pop(message.room, None):
                self._passwords.pop(message.room, None)
                room._close(Refused(message.code, message.message))
            case Welcome():
                self._welcome = message
                if self._following:
                    self._replies.ask(requests.GetLobby.checked(follow=True))
        self._messages.publish(message)
        if self.listener:
            self.listener(message)

    def _way_back(self, code: str) -> requests.Request:
        """A connection that lost its seats to a newer one must not claim them back."""
        password = self._passwords.get(code)
        if self._rooms[code].mine:
            return requests.Join.checked(room=code, password=password, resume=True)
        return requests.Watch.checked(room=code, password=password)

    async def _run(self, task_status: trio.TaskStatus[None]) -> None:
        await self._routes.open()
        try:
            with ungrouped():
                await self._routes.run(task_status.started)
        except PlayhallError as error:
            self._close(error)

    def _close(self, reason: PlayhallError) -> None:
        if self._replies.failure is None:
            self._replies.fail(reason)
            for room in self._rooms.values():
                room._close(reason)
            self._messages.end(reason)


def _code(text: str) -> str:
    """People paste a whole invite where its code is asked for."""
    return (Address.parse(text).code or text) if isinstance(text, str) and "/" in text else text


@asynccontextmanager
async def connect(
    address: str | Address | Dial,
    *,
    name: str,
    token: str | None = None,
    password: str | None = None,
    bot: bool = False,
    patience: float = 120.0,
) -> AsyncIterator[Hall]:
    """Enter a hall, for the length of an `async with` block.

    Raises `Unreachable`, `Untrusted` or `Refused` if that fails. A link that drops later is
    redialled, and your rooms and seats regained; after `patience` seconds without success,
    whatever is waiting on the hall raises `Unreachable`.
    """
    if isinstance(address, str):
        address = Address.parse(address)
    if isinstance(address, Address):
        password = password or address.password
    hello = requests.Hello.checked(
        protocol=PROTOCOL, name=name, token=token, password=password, bot=bot, draws=True
    )
    hall = Hall(Connector(address, hello), patience)
    try:
        with ungrouped():
            async with trio.open_nursery() as nursery:
                await nursery.start(hall._run)
                yield hall
                nursery.cancel_scope.cancel()
    finally:
        hall._close(Unreachable(ErrorCode.CLOSED, "The connection to the hall has been closed."))
