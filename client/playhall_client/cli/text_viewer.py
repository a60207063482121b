"""A viewer that prints a match in the terminal, with the same lines as the window's log."""

import trio

from playhall.errors import ErrorCode, Refused, ungrouped
from playhall.protocol.messages import Left, Message, RoomInfo, Said, Snapshot, Update
from playhall.remote import Status
from playhall.text import printable
from playhall_client.base.log import Line, line_of
from playhall_client.look import Cast, find_installed
from playhall_client.profile.preferences import Preferences
from playhall_client.session.intents import Intent
from playhall_client.session.servers import ServerTarget


async def watch_as_text(
    target: ServerTarget, name: str, intent: Intent, *, once: bool = False
) -> None:
    """Run the intent and print one match after another, or only the first if `once` is set."""
    printer = _MessagePrinter()
    with ungrouped():
        async with target.enter(name) as hall, trio.open_nursery() as nursery:
            messages = hall.messages()
            nursery.start_soon(intent, hall)
            async for message in messages:
                printer.handle(message)
                if once and isinstance(message, Update) and message.result:
                    break
            nursery.cancel_scope.cancel()


class _MessagePrinter:
    """A printer that turns a hall's messages into lines of text."""

    def __init__(self) -> None:
        self._rooms: dict[str, RoomInfo] = {}
        self._announced: tuple[str, int] | None = None
        preferences, _ = Preferences.load()
        self._remembered, self._muted = preferences.games, preferences.muted
        self._last_chat_number = 0
        self._held: Line | None = None

    def handle(self, message: Message | Status) -> None:
        match message:
            case RoomInfo():
                find_installed(message.game)
                if (
                    message.room not in self._rooms
                    and message.phase == "waiting"
                    and message.seats
                    and not message.drawing
                ):
                    self._print(Line(f"Room {message.room} is waiting for a match.", "notice"))
                self._rooms[message.room] = message
            case Update():
                self._handle_update(self._rooms[message.room], message)
            case Said() if (
                message.number > self._last_chat_number and message.player not in self._muted
            ):
                self._last_chat_number = message.number
                self._print(line_of(message))
            case Status(reason=str(reason)):
                self._print(Line(reason, "notice"))
            case Status(stopped=True):
                self._print(Line("The server stopped. Waiting for it…", "notice"))
            case Status(online=online):
                self._print(Line("The link is back." if online else "The link is down.", "notice"))
            case Left(code=ErrorCode.LEFT):
                del self._rooms[message.room]
            case Left():
                raise Refused(message.code, message.message)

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
        for line in look.lines(update, cast):
            self._print(line)

    def _print(self, line: Line) -> None:
        """Print a line. An ordinary event is held until the next line, so that repeats merge."""
        if self._held and (both := self._held.merged(line)):
            self._held = both
            return
        due = [self._held] if self._held else []
        self._held = line if line.tone == "event" else None
        for each in due if self._held else [*due, line]:
            print(printable(str(each)), flush=True)
