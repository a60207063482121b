"""The simulated players and spectators of one room."""

import math
import random
import selectors
import time
from collections.abc import Iterable
from typing import Any

from playhall.game import Data
from playhall.protocol.limits import FRAME_SECONDS, PROTOCOL
from playhall_server.loadtest.connection import Connection, Destination
from playhall_server.loadtest.plan import Plan
from playhall_server.loadtest.stats import Stats
from playhall_server.match.runner import MOST_LATE_SECONDS


class SimulatedRoom:
    """The simulated clients of one room, of which the first creates the room.

    The next action is sent only after every player has seen the previous one.
    """

    def __init__(self, plan: Plan, stats: Stats) -> None:
        self.plan, self.stats = plan, stats
        self.code: str | None = None
        self.clients: list[SimulatedClient] = []
        frames_per_tick = round((plan.game.tick_seconds or 0) / FRAME_SECONDS) or 1
        self.frame_seconds = frames_per_tick * FRAME_SECONDS
        self.unseen_by = 0
        """How many players have yet to see the last action."""
        self.epoch = math.inf
        """The time at which frame 0 would have arrived, estimated from the least delayed frame."""
        self._newest_frame = 0

    def lateness(self, frame: int, now: float) -> float:
        """Return how many seconds late a frame is that arrives at `now`, and update `epoch`."""
        epoch = now - frame * self.frame_seconds
        late, first = epoch - self.epoch, frame > self._newest_frame
        if first:
            self._newest_frame = frame
        # A server postpones its ticks after a stall, so the frames that follow are on time.
        if late < 0 or (first and late > MOST_LATE_SECONDS):
            self.epoch = epoch
        return max(late, 0.0)

    def new_match(self) -> None:
        self.epoch, self._newest_frame = math.inf, 0

    def act(self) -> None:
        """Send the next action, or count it as skipped if the room is not ready for one."""
        mover = next((client for client in self.clients[: self.plan.players] if client.legal), None)
        if mover and not self.unseen_by:
            self.unseen_by = self.plan.players
            mover.act()
        else:
            self.stats.skipped += 1


class SimulatedClient:
    """One simulated player or spectator. A player picks its actions at random."""

    def __init__(
        self,
        room: SimulatedRoom,
        name: str,
        password: str | None,
        destination: Destination,
        selector: selectors.BaseSelector,
    ) -> None:
        self.joined = False
        self.legal: list[Data] = []
        self.requested_at = time.perf_counter()
        self.connection = Connection(
            destination, selector, self._send_hello, self._on_messages, self._on_lost
        )
        self._room, self._stats, self._name, self._password = room, room.stats, name, password
        self._is_owner = not room.clients
        self._is_player = len(room.clients) < room.plan.players
        self._update: Data = {}
        self._serial = self._last_frame = 0
        self._acted_at = 0.0
        self._seat: int | None = None
        self._connection_id = None
        self._leaving = False
        room.clients.append(self)

    def act(self) -> None:
        update, action, self.legal = self._update, random.choice(self.legal), []
        self._serial, self._acted_at = self._serial + 1, time.perf_counter()
        self._request(
            "act",
            match=update["match"],
            turn=update["turn"],
            seat=update["to_move"],
            serial=self._serial,
            action=action,
        )

    def ping(self) -> None:
        self.connection.send(type="ping", id="ping")

    def leave(self) -> None:
        """Resign, then leave. The server would keep an unfinished match for days."""
        self._leaving = True
        if self._seat is not None and self._update:
            self._request("resign", match=self._update["match"], seat=self._seat)
        self._request("leave")

    def _request(self, kind: str, **fields: object) -> None:
        self.requested_at = time.perf_counter()
        self.connection.send(type=kind, id=kind, room=self._room.code, **fields)

    def _send_hello(self) -> None:
        self.connection.send(
            type="hello", protocol=PROTOCOL, name=self._name, password=self._password, bot=True
        )

    def _enter_room(self) -> None:
        plan = self._room.plan
        if self._is_owner:
            # The server keeps a lasting game's room for days, unless it is set to repeat.
            seats = ["me", *["open"] * plan.players][: plan.players]
            self._request(
                "create",
                game=plan.game.key,
                seats=seats,
                clock=0,
                rated=False,
                repeat=plan.game.lasting,
            )
        else:
            self._request("join" if self._is_player else "watch")

    def _on_messages(self, messages: Iterable[Any]) -> None:
        """Handle a batch of messages. A list is a frame, and anything else is a dict."""
        now, room, stats = time.perf_counter(), self._room, self._stats
        for message in messages:
            if type(message) is not list:
                self._handle(message)
                continue
            number = message[2]
            stats.lateness.add(room.lateness(number, now))
            if number > self._last_frame + 1 and self._last_frame:
                stats.missed += number - self._last_frame - 1
            self._last_frame = number

    def _handle(self, message: Data) -> None:
        match message["type"], message.get("id"):
            case _, "leave":
                self.connection.close()
            case _ if self._leaving:
                pass
            case "update" | "snapshot", _:
                self._on_update(message)
            case "done", "act":
                self._stats.reply_delays.add(time.perf_counter() - self._acted_at)
            case "done", "create" | "join" | "watch":
                self._room.code, self.joined = message["room"], True
            case "error", request_id:
                self._stats.errors[message["message"]] += 1
                if request_id == "act":
                    self._room.unseen_by, self.legal = 0, self._update["legal"]
            case "room", _ if self._is_player:
                connection_ids = [seat["connection"] for seat in message["seats"]]
                self._seat = connection_ids.index(self._connection_id)
            case "welcome", _:
                self._connection_id = message["connection"]
                self._enter_room()

    def _on_update(self, update: Data) -> None:
        room, stats = self._room, self._stats
        if self._update and update["match"] != self._update["match"]:
            self._last_frame = 0
            room.new_match()
        self._update, self.legal = update, update["legal"]
        if update["type"] == "update":
            stats.updates += 1
            if self._is_player and room.unseen_by:
                room.unseen_by -= 1
                stats.actions += not room.unseen_by
        if update["result"] and self._is_owner:
            self._request("start")

    def _on_lost(self, reason: str) -> None:
        if not self._leaving:
            self._stats.errors[f"A connection was lost: {reason}."] += 1
