"""A sore loser does anything that they can, in any order, against an honest opponent."""

from dataclasses import dataclass
from typing import Literal

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from playhall import Action, Game, Options, Result
from playhall.protocol.parsing import parse_request
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.passwords import PasswordHash
from playhall_server.room.storage import Summary
from playhall_server.runtime.handlers import HANDLERS
from playhall_server.store import SqliteStore, StoredRoom, results

LOSER, HONEST = 0, 1
TURNS, CLOCK = 8, 45


@dataclass
class Count:
    turn: int = 0
    idles: int = 0
    resigned: int | None = None


class Go(Action):
    type: Literal["go", "idle"] = "go"


class Lost(Game[Options, Count, Go]):
    """Seat 0 loses after eight turns, whatever happens. A turn may hold two idle actions."""

    key, title, turn_seconds, rated = "lost", "Lost", CLOCK, True

    def setup(self, options, seats, dice):
        return Count()

    def to_move(self, state):
        return state.turn % 2

    def turn(self, state):
        return state.turn

    def legal(self, state):
        return [Go(), Go(type="idle")]

    def apply(self, state, action, dice):
        state.idles = state.idles + 1 if action.type == "idle" and state.idles < 2 else 0
        state.turn += not state.idles
        return [{"type": action.type}]

    def resign(self, state, seat, dice):
        state.resigned = seat
        return [{"type": "resigned"}]

    def result(self, state):
        over = state.turn >= TURNS or state.resigned is not None
        return Result(int(state.resigned != HONEST), [0, 0], state.turn) if over else None


class Transport:
    congested, ip = False, None

    def write(self, data):
        pass


GAMES, BOTS = {"lost": Lost()}, BotRegistry()
SETTINGS = Settings(exhibitions=False, bot_delay=1)
PASSWORD = PasswordHash(b"salt", 1, b"digest")
ROOMS = {
    "quick": (None, CLOCK),
    "public": ({}, CLOCK),
    "private": ({}, 600),
    "slow": ({"clock": 86400}, 86400),
}


class SoreLoser(RuleBasedStateMachine):
    """The honest player moves at once, and never ends a pause. They leave once they have waited
    longer than the manual says that anyone must."""

    @initialize(kind=st.sampled_from(list(ROOMS)), opening=st.integers(0, 2))
    def create(self, kind, opening):
        self.store, self.now, self.clients = SqliteStore(None), 0.0, {}
        self.hall, self.name, self.kind = Hall(SETTINGS, GAMES, BOTS), "Loser", kind
        terms, clock = ROOMS[kind]
        self.patience = clock + min(clock, 120) + 2 * 60 + 10
        self.more = {"password": PASSWORD} if kind == "private" else {}
        for who in ("loser", "honest"):
            if kind == "quick":
                self.send(who, type="quick", game="lost")
            elif who == "loser":
                self.send(who, type="create", game="lost", **terms)
            else:
                self.send(who, type="join", room=next(iter(self.hall.rooms)))
        (self.code,) = self.hall.rooms
        self.match, self.player = self.room.runner.info.id, self.clients["loser"].player
        assert self.room.runner.info.rated
        self.waiting_since, self.real_play, self.stood_in = 0.0, False, False
        for _ in range(opening):
            self.play("go")

    @property
    def room(self):
        return self.hall.rooms.get(self.code)

    @property
    def runner(self):
        """The runner of the match in question, while it lasts."""
        runner = self.room and self.room.phase == "playing" and self.room.runner
        return runner if runner and runner.info.id == self.match else None

    def send(self, who, **request):
        if who not in self.clients:
            name = self.name if who == "loser" else who
            hello = {"type": "hello", "protocol": 1, "name": name, "token": who.ljust(43, "-")}
            self.clients[who] = self.hall.connect(Transport(), parse_request(hello), self.now)
        parsed = parse_request(request)
        more = self.more if request["type"] in ("create", "join", "watch") else {}
        command = HANDLERS[type(parsed)].command
        self.hall.handle(lambda *call: command(*call, **more), self.clients[who], parsed, self.now)
        self.commit()

    def commit(self):
        batch = self.hall.writes.take()
        self.store.write(batch)
        self.hall.batch_stored(batch, self.now)

    def enter(self, who, how):
        if self.code in self.hall.unloaded_rooms:
            row = self.store.claim_room(self.code)
            stored = StoredRoom(row, row.match and self.store.match(row.match, 9))
            self.hall.lifecycle.load(self.code, {self.code: stored}, self.now)
        self.send(who, type=how, room=self.code)

    def act(self, who, seat, action):
        runner = self.runner
        where = {"room": self.code, "match": runner.info.number, "turn": runner.match.turn}
        self.send(who, type="act", seat=seat, action={"type": action}, **where)

    def honest_turn(self):
        if not (runner := self.runner):
            return
        moved = runner.participation.moved
        self.stood_in |= LOSER not in moved and bool(self.room.seating[LOSER].level)
        if runner.match.to_move == HONEST and not runner.paused:
            self.act("honest", HONEST, "go")
            self.real_play |= LOSER in moved and not self.stood_in
            self.waiting_since = self.now
        assert self.now - self.waiting_since <= self.patience, "the honest player would give up"

    @rule(action=st.sampled_from(["go", "idle"]))
    def play(self, action):
        if self.runner:
            self.act("loser", LOSER, action)
            self.honest_turn()

    @rule(
        who=st.sampled_from(["loser", "loser", "second"]),
        request=st.sampled_from(
            [
                {"type": "pace", "paused": True},
                {"type": "pace", "paused": False},
                {"type": "leave"},
                {"type": "sit"},
                {"type": "sit", "seat": LOSER, "name": "honest"},
                {"type": "stand", "seat": LOSER},
                {"type": "start"},
                {"type": "configure", "rated": False},
                {"type": "configure", "clock": 1},
                {"type": "resign", "match": 1, "seat": LOSER},
                {"type": "resign", "match": 1, "seat": HONEST},
            ]
        ),
    )
    def ask(self, who, request):
        if self.runner:
            self.send(who, room=self.code, **request)
            self.honest_turn()

    @rule()
    def kick(self):
        if self.runner:
            self.send("loser", type="kick", room=self.code, player=self.clients["honest"].player)

    @rule(who=st.sampled_from(["loser", "loser", "second"]), how=st.sampled_from(["join", "watch"]))
    def come_back(self, who, how):
        if self.runner:
            self.enter(who, how)

    @rule(name=st.sampled_from(["Loser", "honest", "Hard bot"]))
    def drop_and_rename(self, name):
        self.name = name
        if client := self.clients.pop("loser", None):
            self.hall.disconnect(client, self.now)

    @rule(share=st.sampled_from([0.01, 0.4, 1.0]), grabbing=st.booleans())
    def stall(self, share, grabbing):
        """Let time pass. While `grabbing`, the loser takes their seat back whenever they can."""
        end = self.now + share * self.patience
        while self.runner and self.hall.due <= end:
            self.now = max(self.now + 0.25, self.hall.due)
            self.hall.wake(self.now)
            self.commit()
            self.honest_turn()
            if grabbing and self.runner:
                self.enter("loser", "join")
                self.send("loser", type="pace", room=self.code, paused=True)
        self.now = max(self.now, end)
        self.honest_turn()

    @rule(loser_first=st.booleans())
    def restart(self, loser_first):
        if not self.runner:
            return
        self.hall, self.clients = Hall(SETTINGS, GAMES, BOTS), {}
        self.hall.clock.set(self.now, self.now)
        for code, summary in self.store.summaries().items():
            self.hall.lifecycle.add_unloaded(code, Summary.read(summary), self.now)
        for who in ("loser", "honest") if loser_first else ("honest",):
            self.enter(who, "join")
        self.waiting_since = self.now  # It is the host who has cost them this time.
        self.honest_turn()

    @invariant()
    def the_loser_has_gained_nothing(self):
        assert self.hall.counters.errors == 0
        assert self.points <= 1000

    @property
    def points(self):
        found = results.ratings(self.store.database, "lost", [self.player])
        return found[0].points if found else 1000

    def teardown(self):
        if not hasattr(self, "player"):
            return
        for _ in range(TURNS):
            self.stall(1.0, grabbing=True)
        assert not self.runner
        assert self.points < 1000 if self.real_play else self.points <= 1000
        names = [name for (name,) in self.store.database.rows("SELECT name FROM ratings")]
        assert len(names) == len(set(names)) and "Hard bot" not in names
        self.store.close()


TestSoreLoser = SoreLoser.TestCase
TestSoreLoser.settings = settings(max_examples=200, stateful_step_count=25)
