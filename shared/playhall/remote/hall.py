"""The client's session with a hall: the lobby, the people, and entering rooms."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import trio

from playhall.errors import ErrorCode, PlayhallError, Refused, quote, ungrouped
from playhall.i18n import gettext, pgettext
from playhall.positions import position_for
from playhall.protocol import requests
from playhall.protocol.address import Address, Node
from playhall.protocol.limits import PAGE_ROOMS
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
    PageChanges,
    PastMatch,
    Playhead,
    RoomInfo,
    RoomPage,
    Rung,
    Update,
    Welcome,
)
from playhall.protocol.people import Challenges, Identity, Profile, TransferCode
from playhall.protocol.predictions import OwnPredictions
from playhall.protocol.tournaments import (
    TournamentChanges,
    TournamentInfo,
    TournamentListing,
    Tournaments,
)
from playhall.remote.broadcast import Publisher
from playhall.remote.challenge import Challenge, ChallengeInbox
from playhall.remote.dice_audit import SeedExchanges
from playhall.remote.lobby import LobbyFeed
from playhall.remote.node_selection import Connector
from playhall.remote.pending import expect, to_plain
from playhall.remote.quick_play import QuickPlaySearch
from playhall.remote.reconnecting_pool import ConnectionPool, Status
from playhall.remote.replay_feed import ReplayFeed
from playhall.remote.room import Room
from playhall.remote.tournament import Tournament
from playhall.replay import Replay
from playhall.tournament.model import Format


class Hall:
    """A session with a hall, made by `connect`.

    Its coroutines raise `Refused` if the server rejects the request.
    """

    _welcome: Welcome

    def __init__(self, connector: Connector, patience: float) -> None:
        self._connector = connector
        self._pool = ConnectionPool(connector, patience, self._receive, self._rejoin_request)
        self._pending = self._pool.pending
        self._rooms: dict[str, Room] = {}
        self._tournaments: dict[str, Tournament] = {}
        self._passwords: dict[str, str | None] = {}
        self._lobby = LobbyFeed(self._pending)
        self._search = QuickPlaySearch(self._pending, self._enter)
        self._challenges = ChallengeInbox(self.join, self.decline)
        self._messages = Publisher[Message | Status]()
        self.draws: SeedExchanges = set[str]()
        """The seed exchanges that this client took part in. Replace it with persistent storage, so
        that a match can still be "verified" in a later session.
        """
        self.listener: Callable[[Message | Status], None] | None = None
        """A callback that gets each item of `messages` as it arrives. It must not block or raise.
        """

    @property
    def token(self) -> str:
        """Your secret token. Pass it to a later `connect` to be the same player."""
        return self._welcome.token

    @property
    def player(self) -> str:
        """Your public id, as seats and chat lines give it."""
        return self._welcome.player

    @property
    def name(self) -> str:
        """Your name in this hall. It has a number added if someone else was using it."""
        return self._welcome.name

    @property
    def games(self) -> list[GameInfo]:
        return self._welcome.games

    @property
    def welcome(self) -> Welcome:
        return self._welcome

    @property
    def entry_node(self) -> Node | None:
        """The node of the address that accepted you. It is the one that issued `token`."""
        return self._connector.entry

    @property
    def online(self) -> bool:
        """Whether the client is connected. It is false while reconnecting or rejoining a room."""
        return self._pool.status.online and not self._pending.failure

    async def ping(self) -> float:
        """Return the round-trip time to the server, in seconds."""
        sent = trio.current_time()
        await self._pending.ask(requests.Ping())
        return trio.current_time() - sent

    def messages(self) -> AsyncIterator[Message | Status]:
        """Iterate over every later message from the server, and every change of `Status`."""
        subscription = self._messages.subscribe()
        if self._pending.failure:
            subscription.end(self._pending.failure)
        return subscription

    async def wait_closed(self) -> None:
        """Wait until reconnecting fails or the server ends the session, and raise the reason."""
        async for _ in self.messages():
            pass

    def room(self, code: str) -> Room:
        """Return a room that you are in, or raise `Refused`."""
        if code not in self._rooms:
            raise Refused(
                ErrorCode.NOT_IN_ROOM, gettext("You are not in room {code}.", code=quote(code))
            )
        return self._rooms[code]

    async def rooms(self) -> list[Listing]:
        """Return the public rooms."""
        return [room for room in (await self.lobby()).rooms if not room.private]

    async def lobby(self, *, follow: bool | None = None) -> Lobby:
        """Return the rooms and people. With `follow`, changes and chat also come to `messages`."""
        return await self._lobby.lobby(follow)

    async def browse(
        self,
        game: str | None = None,
        *,
        open_seats: bool = False,
        search: str = "",
        offset: int = 0,
        limit: int = PAGE_ROOMS,
        follow: bool | None = None,
    ) -> RoomPage:
        """Return a page of the rooms. With `follow`, it comes to `messages` again at each change.

        `search` looks in the rooms' codes and their players' names.
        """
        return await self._lobby.browse(
            requests.Browse.checked(
                game=game,
                open_seats=open_seats,
                search=search,
                offset=offset,
                limit=limit,
                follow=follow,
            )
        )

    async def history(
        self, player: str | None = None, game: str | None = None, before: str | None = None
    ) -> list[PastMatch]:
        """Return up to 50 finished matches that you may see, the latest first.

        They can be only those of a `player` or a `game`, and older than the match `before`.
        """
        if player or game or before:
            self._require("people", pgettext("feature", "filters and pages of past matches"))
        request = requests.GetHistory.checked(player=player, game=game, before=before)
        return expect(History, await self._pending.ask(request)).matches

    async def leaderboard(self, game: str) -> list[Rung]:
        """Return a game's best players, and also you and the server's bots, whatever the rank."""
        request = requests.GetLeaderboard.checked(game=game)
        return expect(Leaderboard, await self._pending.ask(request)).rungs

    async def profile(self, player: str | None = None) -> Profile:
        """Return the profile of a player, given by id or by name, or else your own."""
        self._require("people", pgettext("feature", "profiles"))
        return expect(Profile, await self._pending.ask(requests.GetProfile.checked(player=player)))

    async def transfer_code(self) -> str:
        """Return a code with which another computer becomes you. It works once, for ten minutes."""
        self._require("people", pgettext("feature", "transfer codes"))
        return expect(TransferCode, await self._pending.ask(requests.Transfer())).code

    async def redeem(self, code: str) -> Identity:
        """Use a `transfer_code`. Connect again with the name and the token that this returns."""
        self._require("people", pgettext("feature", "transfer codes"))
        return expect(Identity, await self._pending.ask(requests.Redeem.checked(code=code)))

    async def delete_profile(self) -> None:
        """Delete your name, ratings, record and trophies. Results and bans stand."""
        self._require("people", pgettext("feature", "profiles"))
        await self._pending.ask(requests.DeleteProfile())

    async def report(
        self, player: str, reason: str = "", *, room: str | None = None, line: int | None = None
    ) -> None:
        """Tell the host about a player's name, or about a `line` of a chat."""
        self._require("people", pgettext("feature", "reports"))
        request = requests.Report.checked(player=player, reason=reason, room=room, line=line)
        await self._pending.ask(request)

    async def replay(self, match: str) -> Replay:
        """Download the replay of a match, given its `PastMatch.match`."""
        return await self._pending.download(match)

    async def chat(self, text: str) -> None:
        """Say something in the lobby."""
        await self._pending.ask(requests.Chat.checked(text=text))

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
        """Create a room that you own. Play starts once no seat is `open`.

        With `start=False` it waits for `room.start()`. With `repeat`, each match is followed by
        another. `clock` is the seconds for a turn, or 0 for no limit.
        """
        return await self._enter(
            requests.Create.checked(
                game=game,
                seats=to_plain(seats),
                options=to_plain(options or {}),
                password=password,
                seed=seed,
                start=start,
                repeat=repeat,
                clock=clock,
                rated=rated,
            )
        )

    async def play_on(self, replay: Replay, step: int, seats: Iterable[str]) -> Room:
        """Try a finished match again from after a step, unrated and with new dice.

        `seats` are as in `create`. Only the window's offline server takes this.
        """
        if "positions" not in self._welcome.features:
            raise Refused(
                ErrorCode.BAD_POSITION, gettext("A position can be tried again only offline.")
            )
        header, seats = replay.header, list(seats)
        position = await trio.to_thread.run_sync(position_for, replay, step, seats)
        return await self._enter(
            requests.Create.checked(
                game=header.game, seats=seats, options=header.options, position=position
            )
        )

    async def watch_together(
        self,
        match: str | PastMatch,
        password: str | None = None,
        *,
        step: int = 0,
        paused: bool = False,
    ) -> Room:
        """Open a room that plays a finished match, which others `watch`.

        You move everyone with its `pace` and `seek`. A private match can be shared only by one of
        its players, and its room is not listed.
        """
        self._require("together", pgettext("feature", "watching a match together"))
        match = match.match if isinstance(match, PastMatch) else match
        return await self._enter(
            requests.WatchTogether.checked(match=match, password=password, step=step, paused=paused)
        )

    async def quick_play(self, game: str, choice: str | None = None) -> Room:
        """Take a seat with others who are waiting. Play starts once there are enough of them.

        `choice` is your wish for your seat's own option, such as your club in Mini Kale.
        While you wait you may be moved to opponents of like strength, and the room's code changes.
        """
        request = requests.QuickPlay.checked(game=game, choice=choice, patient=True)
        room = await self._enter(request)
        if "people" in self._welcome.features:
            self._pool.start_soon(self._search.run, room, request)
        return room

    async def challenge(
        self,
        player: str,
        game: str,
        *,
        options: Mapping[str, Any] | None = None,
        clock: float | None = None,
        rated: bool = True,
        wait: bool = True,
    ) -> Room:
        """Challenge a player who is online, and return the room once they have accepted.

        It raises `Refused` if they decline, or do not answer in two minutes. To cancel the call
        withdraws the challenge. With `wait=False` it returns at once, and `room.leave` withdraws.
        """
        self._require("people", pgettext("feature", "challenges"))
        room = await self._enter(
            requests.Challenge.checked(
                player=player, game=game, options=to_plain(options or {}), clock=clock, rated=rated
            )
        )
        try:
            if wait:
                await room.next_match()
        except trio.Cancelled:
            with suppress(PlayhallError):
                self._pending.ask(requests.Leave(room=room.code))
            raise
        return room

    def challenges(self) -> AsyncIterator[Challenge]:
        """Yield each challenge to you: those that are waiting now, and then new ones."""
        return self._challenges.subscribe(self._pending.failure)

    async def decline(self, code: str) -> None:
        """Turn down the challenge that has this room."""
        await self._pool.enter(requests.Decline.checked(room=code))

    async def join(self, code: str, password: str | None = None) -> Room:
        """Enter a room, and take back your own seats, or else take an open one."""
        return await self._enter(requests.Join.checked(room=_room_code(code), password=password))

    async def watch(self, code: str, password: str | None = None) -> Room:
        """Enter a room as a spectator."""
        return await self._enter(requests.Watch.checked(room=_room_code(code), password=password))

    async def create_tournament(
        self,
        game: str | Iterable[str],
        *,
        format: Format | None = None,
        entrants: Iterable[str] = (),
        preset: str | None = None,
        best_of: int = 1,
        options: Mapping[str, Any] | None = None,
        password: str | None = None,
        seed: int | None = None,
        break_seconds: float | None = 0,
    ) -> Tournament:
        """Create a tournament that you organise. Others can enter it until you `start` it.

        The format is a knockout by default, but a preset has groups, and several games make a game
        night, which is a league. `break_seconds` is the time before each round for predictions,
        and `None` makes each break last until you `skip` it.
        """
        return await self._follow(
            requests.CreateTournament.checked(
                games=game.split(",") if isinstance(game, str) else to_plain(game),
                format=format,
                entrants=to_plain(entrants),
                preset=preset,
                best_of=best_of,
                options=to_plain(options or {}),
                password=password,
                seed=seed,
                break_seconds=break_seconds,
            )
        )

    async def tournaments(self) -> list[TournamentListing]:
        """Return the public tournaments, and your own. A server of release 1.0 has none."""
        if "tournaments" not in self._welcome.features:
            return []
        return expect(Tournaments, await self._pending.ask(requests.GetTournaments())).tournaments

    async def tournament(self, code: str, password: str | None = None) -> Tournament:
        """Follow a tournament, which you can then enter."""
        return await self._follow(requests.Follow.checked(room=_room_code(code), password=password))

    def followed(self, code: str) -> Tournament:
        """Return a tournament that you follow, or raise `Refused`."""
        if code not in self._tournaments:
            raise Refused(
                ErrorCode.NOT_IN_ROOM,
                gettext("You do not follow tournament {code}.", code=quote(code)),
            )
        return self._tournaments[code]

    async def _follow(self, request: requests.CreateTournament | requests.Follow) -> Tournament:
        self._require("tournaments", pgettext("feature", "tournaments"))
        tournament = self.followed(expect(Done, await self._pool.enter(request)).room or "")
        self._passwords[tournament.code] = request.password
        return tournament

    def _require(self, feature: str, what: str) -> None:
        if feature not in self._welcome.features:
            raise Refused(
                ErrorCode.UNKNOWN_TYPE,
                gettext("That server is too old for {feature}.", feature=what),
            )

    async def _take_seat(self, code: str) -> Room:
        return await self._enter(requests.Join.checked(room=code, resume=True))

    async def _enter(self, request: requests.Request) -> Room:
        done = expect(Done, await self._pool.enter(request))
        if done.room not in self._rooms:
            raise Refused(ErrorCode.NO_ROOM, gettext("The room closed as you entered it."))
        self._passwords[done.room] = getattr(request, "password", None)
        room = self._rooms[done.room]
        await room._wait_for_start()
        if room._feed and room._close_reason:  # Its replay could not be downloaded.
            raise room._close_reason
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
                self._pending.answer(message)
            case RoomInfo() if room := self._rooms.get(message.room):
                room._receive_info(message, connection)
            case RoomInfo() if room := self._search.moved_room(message):
                self._rooms[message.room] = room
                room._receive_info(message, connection)
            case RoomInfo():
                room = Room(message, self.player, connection, self._pending, self.draws)
                self._rooms[message.room] = room
                if message.replay:
                    room._feed = ReplayFeed(message, self._pending, self._receive)
                    self._pool.start_soon(room._feed.run)
            case Playhead() if (room := self._rooms.get(message.room)) and room._feed:
                room._feed.follow(message)
            case Left() if room := self._rooms.pop(message.room, None):
                self._passwords.pop(message.room, None)
                if (why := Refused(message.code, message.translatable)).code == ErrorCode.MOVED:
                    self._search.left(room, why)
                else:
                    room._close(why)
            case Challenges():
                self._challenges.receive(message)
            case TournamentInfo() | TournamentChanges() if each := self._tournaments.get(
                message.room
            ):
                message = each._receive(message)  # Listeners always get the whole.
            case TournamentInfo():
                self._tournaments[message.room] = Tournament(
                    message, self.player, self._pending, self._take_seat
                )
            case OwnPredictions() if of := (self._rooms | self._tournaments).get(message.room):
                of.own_predictions = message
            case Left() if tournament := self._tournaments.pop(message.room, None):
                self._passwords.pop(message.room, None)
                tournament._close(Refused(message.code, message.translatable))
            case Welcome():
                self._welcome = message
                self._lobby.welcomed(message)
        if isinstance(message, Lobby | RoomPage | PageChanges):
            if not (whole := self._lobby.for_listeners(message)):
                return
            message = whole
        self._messages.publish(message)
        if self.listener:
            self.listener(message)

    def _rejoin_request(self, code: str) -> requests.Request:
        """Return the request that re-enters a room after its connection dropped.

        A client that lost its seats to a newer connection only watches, so it cannot take them
        back.
        """
        password = self._passwords.get(code)
        if code in self._tournaments:
            return requests.Follow.checked(room=code, password=password)
        if self._rooms[code].mine:
            return requests.Join.checked(room=code, password=password, resume=True)
        return requests.Watch.checked(room=code, password=password)

    async def _run(self, task_status: trio.TaskStatus[None]) -> None:
        await self._pool.open()
        try:
            with ungrouped():
                await self._pool.run(task_status.started)
        except PlayhallError as error:
            self._close(error)

    def _close(self, reason: PlayhallError) -> None:
        if self._pending.failure is None:
            self._pending.fail(reason)
            for room in (self._rooms | self._tournaments).values():
                room._close(reason)
            self._challenges.close(reason)
            self._messages.end(reason)


def _room_code(text: str) -> str:
    """Return the room code, even if someone pasted a whole invite in its place."""
    return (Address.parse(text).code or text) if isinstance(text, str) and "/" in text else text
