"""A room: people, seats and chat, around one match after another.

It is synchronous. A request or a wake-up goes in, with the time, and messages come out by post.
"""

import math
import secrets

from playhall.dice import KEY_BYTES, Dice, key_from_seed
from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame, Data, Occasion, Options
from playhall.protocol.messages import Left, Phase, Speed
from playhall_server.effects.outbox import Client
from playhall_server.match.context import MatchContext, ServerContext
from playhall_server.match.runner import MatchRunner
from playhall_server.match.seats import Seating
from playhall_server.passwords import PasswordHash
from playhall_server.room import rating
from playhall_server.room.access import RoomAccess
from playhall_server.room.chat import ChatLog
from playhall_server.room.describe import describe
from playhall_server.room.quick_wait import QuickWait
from playhall_server.room.seed_exchange import SeedExchange

INTERMISSION_SECONDS = 10.0
REST_AFTER_SECONDS = 5.0
"""An empty room stays in memory this long, in case it was only a link that dropped."""
CROWD_REFRESH_SECONDS = 2.0


class Room:
    def __init__(
        self,
        code: str,
        game: AnyGame,
        seats: int,
        server: ServerContext,
        *,
        owner: str | None = None,
        password: PasswordHash | None = None,
        seed: int | None = None,
        repeat: bool = False,
    ) -> None:
        """A room made with no owner is one of the server's exhibitions."""
        self.code = code
        self.game = game
        self.server = server
        self.owner = owner
        self.exhibition = owner is None
        self.origin: str | None = None
        """The address that it counts against: that of whoever made it, or last woke it."""
        self.door = RoomAccess(password)
        self.seating = Seating(seats)
        self.chosen: Data = {}
        """The options that were asked for. The others follow the occasion."""
        self.members: dict[Client, None] = {}
        """Everyone here, seated or not, in the order in which they came."""
        self.chat = ChatLog(code, self.members, server.outbox)
        self.play: MatchRunner | None = None
        self.phase: Phase = "waiting"
        self.starting = False
        self.speed: Speed = 1
        self.closed = False
        self.listing_changed = self.unsaved = True
        self.chosen_clock: float | None = None
        self.draw: SeedExchange | None = None
        self.recovering = False
        """Whether its match could not be loaded, and the next is to take its place."""
        self.seed = seed
        self.repeat = repeat
        self.rated = False
        """Whether its matches are, where its game and its seats allow it."""
        self.quick: QuickWait | None = None
        self.matches = 0
        self.absent_since: dict[str, float] = {}
        """The players whose seats, or whose ownership, are being kept for them."""
        self.empty_since = 0.0
        self._next_match_at = math.inf
        self._refresh_at = math.inf

    # Who is here, and who is awaited.

    def stop_waiting_for(self, player: str) -> None:
        """Hand what a missing player held to a stand-in, or to whoever wants it."""
        self.absent_since.pop(player, None)
        if self.phase != "playing":
            self.seating.release(player)
        elif seats := self.seating.unheld(player):
            self.seating.stand_in(player)
            self.chat.notice(f"A bot stands in for {', '.join(seat.name for seat in seats)}.")
        self.find_owner()

    def close(self, why: str) -> None:
        self.server.outbox.broadcast(
            self.members, Left(room=self.code, code=ErrorCode.CLOSED, message=why)
        )
        for client in self.members:
            client.rooms.discard(self.code)
        self.members.clear()
        self.closed = True

    def find_owner(self) -> None:
        """Replace one who has gone. A spectator cannot take over a match that people are in."""
        if self.owner is None or self.owner in self.absent_since or self._is_here(self.owner):
            return
        connections = [seat.connection for seat in self.seating if seat.connection]
        if heir := next(iter(connections or (() if self.at_stake else self.members)), None):
            self.owner = heir.player
            self.chat.notice(f"{heir.name} now owns the room.")

    def free_seat(self) -> int:
        if self.phase == "playing":
            raise Refused(ErrorCode.IN_PROGRESS, "A match is under way there. You can watch it.")
        if not (free := self.seating.open_seats()):
            raise Refused(ErrorCode.ROOM_FULL, "That room has no open seat. You can watch.")
        return free[0]

    def note_presence(self, player: str, now: float) -> None:
        if self.seating.unheld(player) or (player == self.owner and not self._is_here(player)):
            self.absent_since.setdefault(player, now)
        else:
            self.absent_since.pop(player, None)

    def _is_here(self, player: str) -> bool:
        return any(client.player == player for client in self.members)

    def wake_from_rest(self, now: float) -> None:
        """Time in which nobody was here counts against no one."""
        self.empty_since = math.inf
        if self.quick:
            self.quick.restart(now)
        self.absent_since = dict.fromkeys(self.absent_since, now)
        if self.play:
            self.play.resume(now)
        if self.repeat and self.phase == "finished":
            self._next_match_at = now + INTERMISSION_SECONDS

    def recovered(self, now: float) -> None:
        """It has been read from the store. Everyone who had a part in it is awaited afresh."""
        self.empty_since = now
        for player in filter(None, (*self.seating.players(), self.owner)):
            self.note_presence(player, now)
        if self.play:
            self.play.speed = self.speed

    def carry_on(self, now: float) -> None:
        """The store works again."""
        if self.members:
            self.wake_from_rest(now)
            self.chat.notice("The server can save again, and play goes on.")
            if not self.start_if_ready(now) and self.play:
                self.play.show(self.members, now)

    # Matches.

    @property
    def clock(self) -> float:
        if self.chosen_clock is not None:
            return self.chosen_clock
        return (
            self.game.turn_seconds if self.server.settings.clocks and not self.door.private else 0
        )

    @property
    def spare(self) -> bool:
        """Whether it could be closed with nobody but its owner the poorer."""
        if self.phase == "finished":
            return all(client.player == self.owner for client in self.members)
        return not (self.members or self.worth_keeping)

    @property
    def bots_offered(self) -> bool:
        waiting = self.quick and self.quick.over and self.seating.open_seats()
        return bool(waiting and self.server.bot_registry.levels(self.game))

    def table(self) -> MatchContext:
        return MatchContext(
            self.code, self.seating, self.members, self.server, self.clock,
            self.door.audience, self.chat.notice, self.announce, self.acts,
        )  # fmt: skip

    def acts(self, client: Client) -> bool:
        """Whether it has a seat here, or the owner's controls."""
        return client.player == self.owner or bool(self.seating.held_by(client))

    @property
    def at_stake(self) -> bool:
        """Whether a person can still win a match here."""
        if self.phase != "playing" or not self.play:
            return False
        out = self.play.match.out
        return any(seat.player and n not in out for n, seat in enumerate(self.seating))

    @property
    def worth_keeping(self) -> bool:
        return self.at_stake or (self.game.lasting and self.phase == "playing" and not self.repeat)

    def options(self, chosen: Data | None = None) -> Options:
        occasion: Occasion = "unattended"
        if self.seating.players() or self.seating.open_seats():
            occasion = "friendly"
        if self.recovering:
            occasion = "recovery"
        options: Options = self.game.parse_options(
            self.chosen if chosen is None else chosen, occasion
        )
        return options

    def clear_table(self) -> None:
        """Put the last match away, and wait for the next."""
        self._put_away()
        self.play, self.phase, self._next_match_at = None, "waiting", math.inf

    def start_if_ready(self, now: float, *, vary: bool = False) -> bool:
        """Returns whether a match began, in which case everyone has been shown it."""
        lacking = self.seating.open_seats() or (self.quick and self.absent_since)
        if not self.starting or lacking or self.server.writes.failure:
            if self.draw:
                self.draw = None
                self.announce()
            return False
        if not (draw := self.draw):
            secret, seeded = self._next_secret(), self.seed is not None
            self.draw = draw = SeedExchange(
                self.code,
                secret,
                self.seating.connections(),
                self.server.outbox,
                seeded=seeded,
                vary=vary,
            )
            if draw.needs_answers:
                self.announce()
                draw.ask(now)
        if not draw.advance(now):
            return False
        self.draw = None
        if draw.vary:
            self.chosen = self.game.vary(self.chosen, Dice(draw.secret).stream("options"))
        rated = rating.can_be_rated(self)
        play = MatchRunner.begin(
            self.table(), self.matches + 1, self.game, self.options(), draw.seal, draw.secret, now,
            rated=rated,
        )  # fmt: skip
        self._put_away()
        self.play = play
        self.recovering = False
        self.matches, self.play.speed = self.matches + 1, self.speed
        self.phase, self.starting, self._next_match_at = "playing", False, math.inf
        self.announce()
        self.play.show(self.members, now)
        return True

    def settle(self, now: float) -> None:
        """Call after anything that may have ended the match."""
        if self.phase != "playing" or not self.play or not (result := self.play.match.result):
            return
        self._put_away()
        self.phase = "finished"
        if result.winner is not None and len(self.seating):
            self.seating.credit_win(result.winner)
        self.seating.release_stand_ins()
        self.find_owner()
        if self.repeat:
            self._next_match_at = now + INTERMISSION_SECONDS
        self.announce()

    def _put_away(self) -> None:
        """The match has ended, or is being given up."""
        if decision := rating.decision(self):
            self.server.writes.open.decisions.append(decision)
        if self.phase == "playing":
            self.quick = None
            self.server.counters.ended += 1

    def halt(self, now: float) -> None:
        """A bug struck during a wake-up. Keep the match, and do not run into it again at once."""
        self.chat.notice("The match stopped on a server error, which has been logged.")
        self._next_match_at, self.starting, self.draw = math.inf, False, None
        if self.exhibition:
            self.clear_table()
            self._next_match_at = now + INTERMISSION_SECONDS
        elif self.play:
            self.play.pause(True, now)
        self.announce()

    def _next_secret(self) -> bytes:
        if self.seed is None:
            return secrets.token_bytes(KEY_BYTES)
        return key_from_seed(self.seed + self.matches)

    # Time.

    @property
    def due(self) -> float:
        """When `wake` next has something to do."""
        if not self.members:
            return self.empty_since + REST_AFTER_SECONDS
        if self.server.writes.failure:
            return math.inf
        return min(self.play.due, self._chores_due) if self.play else self._chores_due

    @property
    def _chores_due(self) -> float:
        due = min(self._next_match_at, self._refresh_at)
        if self.absent_since:
            first = min(self.absent_since.values())
            due = min(due, first + self.server.settings.stand_in_after)
        if self.draw:
            due = min(due, self.draw.due)
        return min(due, self.quick.due) if self.quick else due

    def wake(self, now: float) -> None:
        if not self.members or self.server.writes.failure:
            return
        if now >= self._chores_due:
            self._do_chores(now)
        if self.play:
            self.play.wake(now)
            self.settle(now)

    def _do_chores(self, now: float) -> None:
        if self.draw:
            self.start_if_ready(now)
        for player, since in list(self.absent_since.items()):
            if now >= since + self.server.settings.stand_in_after:
                self.stop_waiting_for(player)
                self.announce()
                self.start_if_ready(now)
        if now >= self._refresh_at or (self.quick and self.quick.wake(now)):
            self.announce()
        if now >= self._next_match_at:
            self._next_match_at, self.starting = math.inf, True
            self.start_if_ready(now, vary=True)

    # What others are told.

    def announce(self) -> None:
        self._refresh_at, self.listing_changed, self.unsaved = math.inf, True, True
        if self.members:
            self.server.outbox.broadcast(self.members, describe(self))

    def refresh_soon(self, now: float) -> None:
        self._refresh_at = min(self._refresh_at, now + CROWD_REFRESH_SECONDS)
