"""The made-up people of one room."""

import math
import random
import selectors
import time
from collections.abc import Iterable
from typing import Any

from playhall.game import Data
from playhall.protocol.limits import FRAME_SECONDS, PROTOCOL
from playhall_server.loadtest.connection import Destination, Line
from playhall_server.loadtest.plan import Plan
from playhall_server.loadtest.stats import Tally
from playhall_server.match.runner import MOST_LATE_SECONDS


class Party:
    """Its first guest makes the room. It acts only once every player has seen the last action."""

    def __init__(self, plan: Plan, tally: Tally) -> None:
        self.plan, self.tally = plan, tally
        self.code: str | None = None
        self.guests: list[Guest] = []
        frames_a_tick = round((plan.game.tick_seconds or 0) / FRAME_SECONDS) or 1
        self.frame_seconds = frames_a_tick * FRAME_SECONDS
        self.unseen_by = 0
        """How many players have yet to see the last action."""
        self.epoch = math.inf
        """When frame 0 would have come, going by the promptest frame so far."""
        self._newest = 0

    def lateness(self, frame: int, now: float) -> float:
        epoch = now - frame * self.frame_seconds
        late, first = epoch - self.epoch, frame > self._newest
        if first:
            self._newest = frame
        # A server that has stalled puts its ticks off, and those after the stall are on time.
        if late < 0 or (first and late > MOST_LATE_SECONDS):
            self.epoch = epoch
        return max(late, 0.0)

    def new_match(self) -> None:
        self.epoch, self._newest = math.inf, 0

    def act(self) -> None:
        mover = next((guest for guest in self.guests[: self.plan.players] if guest.legal), None)
        if mover and not self.unseen_by:
            self.unseen_by = self.plan.players
            mover.act()
        else:
            self.tally.skipped += 1


class Guest:
    def __init__(
        self,
        party: Party,
        name: str,
        password: str | None,
        to: Destination,
        selector: selectors.BaseSelector,
    ) -> None:
        self.arrived = False
        self.legal: list[Data] = []
        self.spoke_at = time.perf_counter()
        self.line = Line(to, selector, self._greet, self._hear, self._lose)
        self._party, self._tally, self._name, self._password = party, party.tally, name, password
        self._leads = not party.guests
        self._plays = len(party.guests) < party.plan.players
        self._update: Data = {}
        self._serial = self._last_frame = 0
        self._acted_at = 0.0
        self._seat: int | None = None
        self._connection = None
        self._leaving = False
        party.guests.append(self)

    def act(self) -> None:
        update, action, self.legal = self._update, random.choice(self.legal), []
        self._serial, self._acted_at = self._serial + 1, time.perf_counter()
        self._ask(
            "act",
            match=update["match"],
            turn=update["turn"],
            seat=update["to_move"],
            serial=self._serial,
            action=action,
        )

    def ping(self) -> None:
        self.line.send(type="ping", id="ping")

    def leave(self) -> None:
        """A match with a player still in it would be kept for days."""
        self._leaving = True
        if self._seat is not None and self._update:
            self._ask("resign", match=self._update["match"], seat=self._seat)
        self._ask("leave")

    def _ask(self, kind: str, **fields: object) -> None:
        self.spoke_at = time.perf_counter()
        self.line.send(type=kind, id=kind, room=self._party.code, **fields)

    def _greet(self) -> None:
        self.line.send(
            type="hello", protocol=PROTOCOL, name=self._name, password=self._password, bot=True
        )

    def _enter(self) -> None:
        plan = self._party.plan
        if self._leads:
            # A lasting game's room would be kept for days, unless it is one of a series.
            seats = ["me", *["open"] * plan.players][: plan.players]
            self._ask(
                "create",
                game=plan.game.key,
                seats=seats,
                clock=0,
                rated=False,
                repeat=plan.game.lasting,
            )
        else:
            self._ask("join" if self._plays else "watch")

    def _hear(self, messages: Iterable[Any]) -> None:
        now, party, tally = time.perf_counter(), self._party, self._tally
        for message in messages:
            if type(message) is not list:
                self._read(message)
                continue
            number = message[2]
            tally.lateness.add(party.lateness(number, now))
            if number > self._last_frame + 1 and self._last_frame:
                tally.missed += number - self._last_frame - 1
            self._last_frame = number

    def _read(self, message: Data) -> None:
        match message["type"], message.get("id"):
            case _, "leave":
                self.line.close()
            case _ if self._leaving:
                pass
            case "update" | "snapshot", _:
                self._follow(message)
            case "done", "act":
                self._tally.answers.add(time.perf_counter() - self._acted_at)
            case "done", "create" | "join" | "watch":
                self._party.code, self.arrived = message["room"], True
            case "error", asked:
                self._tally.errors[message["message"]] += 1
                if asked == "act":
                    self._party.unseen_by, self.legal = 0, self._update["legal"]
            case "room", _ if self._plays:
                holders = [seat["connection"] for seat in message["seats"]]
                self._seat = holders.index(self._connection)
            case "welcome", _:
                self._connection = message["connection"]
                self._enter()

    def _follow(self, update: Data) -> None:
        party, tally = self._party, self._tally
        if self._update and update["match"] != self._update["match"]:
            self._last_frame = 0
            party.new_match()
        self._update, self.legal = update, update["legal"]
        if update["type"] == "update":
            tally.updates += 1
            if self._plays and party.unseen_by:
                party.unseen_by -= 1
                tally.actions += not party.unseen_by
        if update["result"] and self._leads:
            self._ask("start")

    def _lose(self, reason: str) -> None:
        if not self._leaving:
            self._tally.errors[f"A connection was lost: {reason}."] += 1
