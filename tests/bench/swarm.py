"""Thousands of cheap clients in one thread, for benchmarks that a real client would slow down."""

import itertools
import selectors
import time

import trio

from playhall.protocol.address import Address
from playhall.protocol.limits import QUIET_PING_SECONDS
from playhall.remote.connection import SLOW_PING
from playhall_server.loadtest.connection import Connection, Destination
from playhall_server.runtime.process import raise_file_limit

PING_SECONDS, PATIENCE_SECONDS = SLOW_PING


class Member:
    """One client. `on_message` gets whatever is neither a frame nor an answer."""

    def __init__(self, destination, selector, name):
        self.lost, self.slowest_ping, self.on_message = False, 0.0, lambda message: None
        self.welcome, self._waiting, self._ids = None, {}, itertools.count()
        self._heard_at = self._pinged_at = time.monotonic()

        def hello():
            self.ask(lambda m: setattr(self, "welcome", m), type="hello", protocol=1, name=name)

        self.connection = Connection(destination, selector, hello, self._receive, self._lose)

    @property
    def dropped(self):
        """Whether the server hung up, or was so slow that a real client would have."""
        return self.lost or self.slowest_ping >= PATIENCE_SECONDS

    @property
    def busy(self):
        return not self.lost and bool(self._waiting or not self.welcome)

    def ask(self, then=lambda answer: None, **request):
        self._waiting[number := next(self._ids)] = then
        self.connection.send(id=number, **request)

    def keep_alive(self, now):
        """Ping when a real client would."""
        if now > min(self._heard_at + PING_SECONDS, self._pinged_at + QUIET_PING_SECONDS):
            self.ping()

    def ping(self):
        def answered(_):
            self.slowest_ping = max(self.slowest_ping, time.monotonic() - sent)

        self._heard_at = self._pinged_at = sent = time.monotonic()
        self.ask(answered, type="ping")

    def _receive(self, messages):
        self._heard_at = time.monotonic()
        for message in (each for each in messages if type(each) is dict):
            assert message["type"] != "error", message
            self._waiting.pop(message.get("id"), self.on_message)(message)

    def _lose(self, reason):
        self.lost = True


class Swarm:
    def __init__(self, invite):
        raise_file_limit()
        self.members, self._selector = [], selectors.DefaultSelector()
        self._destination = trio.run(Destination.of, Address.parse(invite))
        self._due, self._checked, self._polled_at = 0.0, 0, time.monotonic()

    def add(self, **request):
        """Connect one more member, and have it make this request, if any."""
        member = Member(self._destination, self._selector, f"Guest {len(self.members)}")
        self.run_until(lambda: not member.busy)
        self.members.append(member)
        if request:
            self.ask(member, **request)
        return member

    def ask(self, member, **request):
        answers = []
        member.ask(answers.append, **request)
        self.run_until(lambda: answers)
        return answers[0]

    def run_for(self, seconds):
        end = time.monotonic() + seconds
        self.run_until(lambda: time.monotonic() >= end)

    def run_until(self, condition):
        give_up_at = time.monotonic() + 300
        while not condition():
            for key, _ in self._selector.select(0.002):
                key.data()
            now = time.monotonic()
            assert now < give_up_at
            self._due += (now - self._polled_at) * len(self.members)  # Each one once a second.
            self._polled_at = now
            while self._due >= 1:
                self._due, self._checked = self._due - 1, self._checked + 1
                self.members[self._checked % len(self.members)].keep_alive(now)

    def close(self):
        for member in self.members:
            member.connection.close()
        self._selector.close()
