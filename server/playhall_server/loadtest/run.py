"""Brings the guests in, keeps them busy for a time, and takes them out again."""

import gc
import itertools
import selectors
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace

import trio

from playhall.errors import PlayhallError
from playhall.game import Data
from playhall.protocol.address import Address
from playhall.protocol.limits import HANDSHAKE_SECONDS, QUIET_PING_SECONDS
from playhall_server.loadtest.connection import Destination
from playhall_server.loadtest.plan import Plan
from playhall_server.loadtest.room import Guest, Party
from playhall_server.loadtest.stats import Tally
from playhall_server.runtime.process import allow_many_files

ARRIVING_AT_ONCE = 32
_POLL_SECONDS = 0.001


class Load:
    """`run` raises `PlayhallError` if the server cannot be reached, or turns a guest away."""

    def __init__(self, address: Address, plan: Plan, say: Callable[[str], None]) -> None:
        """`say` is told as each stage begins."""
        self._address, self._plan, self._say = address, plan, say
        self._tally = Tally()
        self._parties = [Party(plan, self._tally) for _ in range(plan.rooms)]
        self._guests: deque[Guest] = deque()
        """In the order in which they are next due to ping."""
        self._selector = selectors.DefaultSelector()
        self._pings_owed, self._pumped_at = 0.0, time.perf_counter()

    def run(self) -> Data:
        """Returns the report."""
        allow_many_files()
        address, plan = self._address, self._plan
        nodes = [trio.run(Destination.of, replace(address, nodes=(n,))) for n in address.nodes]
        try:
            self._say(f"Opening {plan.connections:,} connections")
            self._gather(nodes)
            gc.disable()  # A collection would show as a delay of the server's.
            self._say("Warming up")
            self._play(plan.warm_up)
            self._say("Measuring")
            return self._measure()
        finally:
            gc.enable()
            self._say("Leaving")
            self._disperse()

    def _gather(self, nodes: list[Destination]) -> None:
        """Every room's first guest, then every second one, and so on. Rooms are dealt to nodes."""
        size, names = self._plan.players + self._plan.spectators, itertools.count(1)
        arriving: list[Guest] = []
        places = zip(self._parties, itertools.cycle(nodes))
        for _, (party, node) in itertools.product(range(size), places):
            while len(arriving) >= ARRIVING_AT_ONCE or (party.guests and not party.code):
                arriving = self._await_arrivals(arriving)
            name, password = f"Load {next(names)}", self._address.password
            try:
                arriving.append(Guest(party, name, password, node, self._selector))
            except OSError as error:
                raise self._short(f"{error.strerror}.") from None
            self._guests.append(arriving[-1])
        while arriving:
            arriving = self._await_arrivals(arriving)

    def _await_arrivals(self, arriving: list[Guest]) -> list[Guest]:
        self._pump()
        if self._tally.errors:
            raise self._short(next(iter(self._tally.errors)))
        if arriving and time.perf_counter() > arriving[0].spoke_at + HANDSHAKE_SECONDS:
            raise self._short(f"The server did not answer in {HANDSHAKE_SECONDS:.0f} s.")
        return [guest for guest in arriving if not guest.arrived]

    def _short(self, reason: str) -> PlayhallError:
        arrived = sum(guest.arrived for guest in self._guests)
        return PlayhallError(
            "load_refused", f"Only {arrived:,} of {self._plan.connections:,} got in. {reason}"
        )

    def _measure(self) -> Data:
        self._tally.restart()
        started, cpu, received = time.perf_counter(), time.process_time(), self._received()
        self._play(self._plan.seconds)
        seconds = time.perf_counter() - started
        busy = (time.process_time() - cpu) / seconds
        return self._tally.report(len(self._guests), seconds, self._received() - received, busy)

    def _received(self) -> int:
        return sum(guest.line.received for guest in self._guests)

    def _play(self, seconds: float) -> None:
        rate = self._plan.rate if self._plan.players else 0
        started, issued = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - started) < seconds:
            while issued < elapsed * rate:
                self._parties[issued % len(self._parties)].act()
                issued += 1
            self._pump()

    def _pump(self) -> None:
        if not self._selector.get_map():  # All are lost, and Windows cannot select on none.
            time.sleep(_POLL_SECONDS)
            return
        for key, _ in self._selector.select(_POLL_SECONDS):
            key.data()
        now = time.perf_counter()
        self._pings_owed += (now - self._pumped_at) * len(self._guests) / QUIET_PING_SECONDS
        self._pumped_at = now
        while self._pings_owed >= 1:
            self._pings_owed -= 1
            self._guests.rotate(-1)
            if (guest := self._guests[-1]).arrived:
                guest.ping()

    def _disperse(self) -> None:
        give_up_at = time.perf_counter() + HANDSHAKE_SECONDS
        for guest in list(self._guests):
            if guest.arrived:
                guest.leave()
            else:
                guest.line.close()
        while self._selector.get_map() and time.perf_counter() < give_up_at:
            self._pump()
        for guest in self._guests:
            guest.line.close()
        self._selector.close()
