"""Any order of joining, leaving, dropping, resuming, timing out and restarting."""

import math

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from playhall.games.domination import Domination
from playhall.protocol.framing import Decoder
from playhall.protocol.parsing import parse_request
from playhall_server.bots.registry import BotRegistry
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.room.storage import Summary
from playhall_server.runtime.handlers import HANDLERS
from playhall_server.store import SqliteStore, StoredRoom

GAMES, BOTS = {"domination": Domination()}, BotRegistry()
SETTINGS = Settings(exhibitions=False, stand_in_after=30, bot_delay=1)
CONNECTIONS = st.sampled_from(["ada", "ada again", "bo", "cy"])


class Transport:
    congested, ip = False, None

    def __init__(self):
        self.seats, self.step, self.connection = [], (0, 0), None
        self._decoder = Decoder(math.inf)

    def write(self, data):
        """It keeps what a client would believe."""
        for message in self._decoder.feed(data):
            match message["type"]:
                case "welcome":
                    self.connection = message["connection"]
                case "room":
                    self.seats = [
                        n
                        for n, s in enumerate(message["seats"])
                        if s["connection"] == self.connection
                    ]
                case "left":
                    self.seats = []
                case "update" | "snapshot":
                    self.step = (message["match"], message["step"])


class RoomMachine(RuleBasedStateMachine):
    @initialize(
        seats=st.sampled_from([["me", "open"], ["open", "open"], ["me", "normal"], ["me", "me"]]),
        clock=st.sampled_from([0, 20]),
        draws=st.booleans(),
    )
    def create(self, seats, clock, draws):
        self.store, self.now, self.clients, self.told = SqliteStore(None), 0.0, {}, (0, 0)
        self.hall, self.draws = Hall(SETTINGS, GAMES, BOTS), draws
        self.send(
            "ada",
            type="create",
            game="domination",
            seats=seats,
            clock=clock,
            seed=None if draws else 1,
        )
        (self.code,) = self.hall.rooms
        self.commit()

    def teardown(self):
        if hasattr(self, "store"):
            self.store.close()

    @property
    def room(self):
        return self.hall.rooms.get(self.code)

    def send(self, who, **request):
        if who not in self.clients:
            name = who.split()[0]
            hello = {
                "type": "hello",
                "protocol": 1,
                "name": name,
                "token": name.ljust(43, "-"),
                "draws": self.draws,
            }
            self.clients[who] = self.hall.connect(Transport(), parse_request(hello), self.now)
        request = parse_request(request)
        self.hall.handle(HANDLERS[type(request)].command, self.clients[who], request, self.now)

    @rule()
    def commit(self):
        batch = self.hall.writes.take()
        self.store.write(batch)
        self.hall.batch_stored(batch, self.now)
        self.told = max([self.told, *(client.transport.step for client in self.clients.values())])
        held = [seat for client in self.clients.values() for seat in client.transport.seats]
        assert len(held) == len(set(held)), "two connections believe that they hold one seat"

    @rule(
        who=CONNECTIONS,
        how=st.sampled_from(
            [{"type": "join"}, {"type": "join", "resume": True}, {"type": "watch"}]
        ),
    )
    def enter(self, who, how):
        if self.code in self.hall.unloaded_rooms:
            row = self.store.claim_room(self.code)
            stored = StoredRoom(row, row.match and self.store.match(row.match, 9))
            self.hall.lifecycle.load(self.code, {self.code: stored}, self.now)
        self.send(who, room=self.code, **how)

    @rule(who=CONNECTIONS, kind=st.sampled_from(["leave", "start", "fill", "sit"]))
    def ask(self, who, kind):
        self.send(who, type=kind, room=self.code)

    @rule(resign=st.booleans())
    def play(self, resign):
        if self.room and self.room.phase == "playing":
            play = self.room.runner
            seat = play.match.to_move
            for who, client in self.clients.items():
                if self.room.seating[seat].connection is client:
                    where = {"room": self.code, "match": play.info.number, "seat": seat}
                    action = {"turn": play.match.turn, "action": {"type": "end_turn"}}
                    return self.send(who, type="resign" if resign else "act", **where, **action)
        return None

    @rule(who=CONNECTIONS)
    def drop(self, who):
        if client := self.clients.pop(who, None):
            self.hall.disconnect(client, self.now)

    @rule(seconds=st.sampled_from([1, 6, 31]))
    def wait(self, seconds):
        end = self.now + seconds
        while self.hall.due <= end:
            self.now = max(self.now, self.hall.due)
            self.hall.wake(self.now)
            self.commit()
        self.now = end

    @rule()
    def crash(self):
        self.hall, self.clients = Hall(SETTINGS, GAMES, BOTS), {}
        for code, summary in self.store.summaries().items():
            self.hall.lifecycle.add_unloaded(code, Summary.read(summary), self.now)

    @invariant()
    def nothing_that_was_told_is_lost(self):
        assert self.hall.counters.errors == 0
        if self.room and self.room.runner:
            assert (self.room.runner.info.number, self.room.runner.match.step) >= self.told

    @invariant()
    def no_room_is_stuck(self):
        """Either something is due, or someone who is here can move it on."""
        room = self.room
        if not room:
            assert self.code not in self.hall.unloaded_rooms or self.hall.due < math.inf
            return
        due = self.hall.lifecycle.due_of(room)
        assert self.hall.due <= due
        assert all(seat.connection in (None, *room.members) for seat in room.seating)
        if due == math.inf and room.phase == "playing":
            assert room.seating[room.runner.match.to_move].connection
        elif due == math.inf:
            assert any(client.player == room.owner for client in room.members)
            assert not (room.starting and not room.seating.open_seats())
            assert all(seat.connection or not seat.player for seat in room.seating)


TestRoomMachine = RoomMachine.TestCase
TestRoomMachine.settings = settings(max_examples=150, stateful_step_count=40)
