"""Runs a load test: connects the clients, plays for a set time, and disconnects them."""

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
from playhall_server.loadtest.room import SimulatedClient, SimulatedRoom
from playhall_server.loadtest.stats import Stats
from playhall_server.runtime.process import raise_file_limit

MAX_CONCURRENT_JOINS = 32
_POLL_SECONDS = 0.001


class LoadTest:
    """One run of a `Plan` against a server."""

    def __init__(self, address: Address, plan: Plan, on_stage: Callable[[str], None]) -> None:
        """Prepare the test. `on_stage` is called with a description as each stage begins."""
        self._address, self._plan, self._on_stage = address, plan, on_stage
        self._stats = Stats()
        self._rooms = [SimulatedRoom(plan, self._stats) for _ in range(plan.rooms)]
        self._clients: deque[SimulatedClient] = deque()
        """The clients, in the order in which they are next due to ping."""
        self._selector = selectors.DefaultSelector()
        self._pings_due, self._polled_at = 0.0, time.perf_counter()

    def run(self) -> Data:
        """Run the test, and return its report.

        Raises `PlayhallError` if the server cannot be reached, or refuses a client.
        """
        raise_file_limit()
        address, plan = self._address, self._plan
        nodes = [trio.run(Destination.of, replace(address, nodes=(n,))) for n in address.nodes]
        try:
            self._on_stage(f"Opening {plan.connections:,} connections")
            self._connect_all(nodes)
            gc.disable()  # A garbage collection here would look like a delay in the server.
            self._on_stage("Warming up")
            self._play(plan.warm_up)
            self._on_stage("Measuring")
            return self._measure()
        finally:
            gc.enable()
            self._on_stage("Leaving")
            self._disconnect_all()

    def _connect_all(self, nodes: list[Destination]) -> None:
        """Connect every room's first client, then every room's second client, and so on.

        Rooms are assigned to the nodes in rotation.
        """
        size, names = self._plan.players + self._plan.spectators, itertools.count(1)
        joining: list[SimulatedClient] = []
        assignments = zip(self._rooms, itertools.cycle(nodes))
        for _, (room, node) in itertools.product(range(size), assignments):
            while len(joining) >= MAX_CONCURRENT_JOINS or (room.clients and not room.code):
                joining = self._poll_joining(joining)
            name, password = f"Load {next(names)}", self._address.password
            try:
                joining.append(SimulatedClient(room, name, password, node, self._selector))
            except OSError as error:
                raise self._join_error(f"{error.strerror}.") from None
            self._clients.append(joining[-1])
        while joining:
            joining = self._poll_joining(joining)

    def _poll_joining(self, joining: list[SimulatedClient]) -> list[SimulatedClient]:
        """Poll once, and return the clients that have still not joined their rooms."""
        self._poll()
        if self._stats.errors:
            raise self._join_error(next(iter(self._stats.errors)))
        if joining and time.perf_counter() > joining[0].requested_at + HANDSHAKE_SECONDS:
            raise self._join_error(f"The server did not answer in {HANDSHAKE_SECONDS:.0f} s.")
        return [client for client in joining if not client.joined]

    def _join_error(self, reason: str) -> PlayhallError:
        joined = sum(client.joined for client in self._clients)
        return PlayhallError(
            "load_refused", f"Only {joined:,} of {self._plan.connections:,} got in. {reason}"
        )

    def _measure(self) -> Data:
        self._stats.reset()
        started, cpu, received = time.perf_counter(), time.process_time(), self._received()
        self._play(self._plan.seconds)
        seconds = time.perf_counter() - started
        busy = (time.process_time() - cpu) / seconds
        return self._stats.report(len(self._clients), seconds, self._received() - received, busy)

    def _received(self) -> int:
        return sum(client.connection.received for client in self._clients)

    def _play(self, seconds: float) -> None:
        rate = self._plan.rate if self._plan.players else 0
        started, issued = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - started) < seconds:
            while issued < elapsed * rate:
                self._rooms[issued % len(self._rooms)].act()
                issued += 1
            self._poll()

    def _poll(self) -> None:
        """Handle the sockets that are ready, and send the pings that are due."""
        # Every connection is lost, and on Windows `select` fails without a socket.
        if not self._selector.get_map():
            time.sleep(_POLL_SECONDS)
            return
        for key, _ in self._selector.select(_POLL_SECONDS):
            key.data()
        now = time.perf_counter()
        self._pings_due += (now - self._polled_at) * len(self._clients) / QUIET_PING_SECONDS
        self._polled_at = now
        while self._pings_due >= 1:
            self._pings_due -= 1
            self._clients.rotate(-1)
            if (client := self._clients[-1]).joined:
                client.ping()

    def _disconnect_all(self) -> None:
        deadline = time.perf_counter() + HANDSHAKE_SECONDS
        for client in list(self._clients):
            if client.joined:
                client.leave()
            else:
                client.connection.close()
        while self._selector.get_map() and time.perf_counter() < deadline:
            self._poll()
        for client in self._clients:
            client.connection.close()
        self._selector.close()
