"""A viewer that prints a match in the terminal, with the same lines as the window's log."""

from contextlib import suppress
from dataclasses import replace

import trio

from playhall.errors import ErrorCode, Refused, ungrouped
from playhall.protocol.messages import Left, Message, RoomInfo, Said, Snapshot, Update
from playhall.protocol.tournaments import TournamentInfo
from playhall.remote import Hall, Room, Status
from playhall.text import printable
from playhall.tournament import summary
from playhall.tournament.model import Pairing
from playhall_client.base.log import Line, line_of
from playhall_client.look import Cast, find_installed, language_for
from playhall_client.profile.preferences import Preferences
from playhall_client.session.intents import Intent
from playhall_client.session.servers import ServerTarget, join


async def watch_as_text(
    target: ServerTarget, name: str, intent: Intent, *, once: bool = False
) -> None:
    """Run the intent and print one match after another, or only the first if `once` is set."""
    printer = _MessagePrinter()
    with ungrouped():
        async with join(target, name) as hall, trio.open_nursery() as nursery:
            messages, viewer = hall.messages(), _LiveMatchViewer(hall)
            nursery.start_soon(intent, hall)
            async for message in messages:
                printer.handle(message)
                if once and isinstance(message, Update) and message.result:
                    break
                if isinstance(message, TournamentInfo):
                    if message.phase == "finished" and message.organiser:
                        break
                    await viewer.follow(message)
            nursery.cancel_scope.cancel()


class _LiveMatchViewer:
    """Keeps a tournament's follower in the room of one live match at a time."""

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._room: Room | None = None

    async def follow(self, info: TournamentInfo) -> None:
        codes = [each.room for each in info.live]
        if codes and not (self._room and self._room.code in codes):
            with suppress(Refused):  # Either room may have closed meanwhile.
                if self._room:
                    await self._room.leave()
                self._room = await self._hall.watch(codes[0])


class _MessagePrinter:
    """A printer that turns a hall's messages into lines of text."""

    def __init__(self) -> None:
        self._rooms: dict[str, RoomInfo] = {}
        self._announced: tuple[str, int] | None = None
        preferences, _ = Preferences.load()
        self._remembered, self._muted = preferences.games, preferences.muted
        self._last_chat_numbers: dict[str | None, int] = {}
        self._reported: dict[int, Pairing] = {}
        self._held: Line | None = None

    def handle(self, message: Message | Status) -> None:
        match message:
            case RoomInfo():
                find_installed(message.game)
                if (
                    message.room not in self._rooms
                    and message.phase == "waiting"
                    and message.seats
                    and not (message.drawing or message.fixture)
                ):
                    self._print(Line(f"Room {message.room} is waiting for a match.", "notice"))
                self._rooms[message.room] = message
            case Update():
                self._handle_update(self._rooms[message.room], message)
            case Said() if (
                message.number > self._last_chat_numbers.get(message.room, 0)
                and message.player not in self._muted
            ):
                self._last_chat_numbers[message.room] = message.number
                self._print(line_of(message))
            case Status(reason=str(reason)):
                self._print(Line(reason, "notice"))
            case Status(stopped=True):
                self._print(Line("The server stopped. Waiting for it…", "notice"))
            case Status(online=online):
                self._print(Line("The link is back." if online else "The link is down.", "notice"))
            case Left(code=ErrorCode.LEFT):
                del self._rooms[message.room]
            case Left() if message.room in self._rooms and self._rooms[message.room].fixture:
                self._print(Line(message.message, "notice"))
            case TournamentInfo():
                self._handle_tournament(message)
            case Left():
                raise Refused(message.code, message.message)

    def _handle_tournament(self, info: TournamentInfo) -> None:
        """Print the result of each pairing that has been decided, and at the end the winner."""
        for pairing in info.pairings:
            if pairing.places[1:] and self._reported.get(pairing.number) != pairing:
                self._reported[pairing.number] = pairing
                scores = zip(pairing.sides, summary.score_of(pairing), strict=True)
                sides = ", ".join(f"{info.names[side]} {score}" for side, score in scores)
                winner = info.names[pairing.sides[pairing.places.index(1)]]
                won = f" {winner} wins." if pairing.knockout else ""
                self._print(Line(f"{pairing.stage.capitalize()}: {sides}.{won}", "highlight"))
        if info.phase == "finished" and self._announced != (info.room, 0):
            self._announced = (info.room, 0)
            winner = info.names[info.ranks.index(1)]
            self._print(Line(f"== {info.title}: {winner} wins ==", "highlight"))

    def _handle_update(self, info: RoomInfo, update: Update) -> None:
        game, look = find_installed(info.game)
        cast = Cast(
            info.match.names if info.match else [], None, self._remembered.get(game.key, {})
        )
        if self._announced != (info.room, update.match):
            self._announced = (info.room, update.match)
            self._print(Line(f"== {game.title}: {', '.join(cast.names)} ==", "highlight"))
        elif isinstance(update, Snapshot):
            return
        language = language_for(look, cast.remembered)
        for line in look.lines(update, cast):
            self._print(replace(line, text=language.translate(line.text)))

    def _print(self, line: Line) -> None:
        """Print a line. An ordinary event is held until the next line, so that repeats merge."""
        if self._held and (both := self._held.merged(line)):
            self._held = both
            return
        due = [self._held] if self._held else []
        self._held = line if line.tone == "event" else None
        for each in due if self._held else [*due, line]:
            print(printable(str(each)), flush=True)
