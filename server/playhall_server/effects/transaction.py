"""The rule that nobody is told of a change before it is stored.

Every change is made inside a transaction. When the transaction ends, the messages that it queued
are held until the batch with its writes is on disk. `Hall.transaction` opens one for a room.
"""

from collections.abc import Callable

from playhall_server.effects.outbox import Outbox, OutsideTransaction


class TransactionGroup:
    """A reusable context manager that delivers the messages of its transactions at its end.

    Each transaction still waits only for its own batch. Writing to sockets between them would
    evict the hall from the CPU's caches.
    """

    def __init__(self, flush: Callable[[], None]) -> None:
        self.depth = 0
        self._flush = flush

    def __enter__(self) -> None:
        self.depth += 1

    def __exit__(self, *exception: object) -> None:
        self.depth -= 1
        if not self.depth:
            self._flush()


class Transaction:
    """A reusable context manager that groups messages with the writes that they report.

    A transaction inside another is simply part of it. An exception undoes nothing, so code must
    refuse a request before it changes anything.
    """

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._depth = 0
        self._batch = 0
        """The number of the batch that the open transaction waits for, or 0."""
        self.group = TransactionGroup(self._flush)
        self._listeners: list[Callable[[], None]] = []

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Call the listener after each transaction, which may have left work for the runtime."""
        self._listeners.append(listener)

    def wait_for(self, batch: int) -> None:
        """Hold the open transaction's messages until this batch is stored."""
        if batch > self._batch:
            self._batch = batch

    def __enter__(self) -> None:
        self._depth += 1
        self._outbox.in_transaction = True

    def __exit__(self, *exception: object) -> None:
        self._depth -= 1
        if self._depth:
            return
        self._outbox.in_transaction = False
        self._outbox.hold_until(self._batch)
        self._batch = 0
        if not self.group.depth:
            self._flush()

    def _flush(self) -> None:
        self._outbox.deliver()
        for listener in self._listeners:
            listener()


class RoomChanges:
    """The dirty flags of one room, which the parts of the room set and a transaction clears."""

    def __init__(self) -> None:
        self.allowed = True
        """Whether the room may change: while it is being built, and then only in a transaction."""
        self.info = False
        """Whether the members must be sent the room's description again."""
        self.listing = False
        """Whether the room's entry in the lobby is out of date."""
        self.record = False
        """Whether the room must be stored again."""

    def require_transaction(self) -> None:
        if not self.allowed:
            raise OutsideTransaction("A room may only change inside `hall.transaction(room, now)`.")

    def mark(self) -> None:
        """Record a change that the members, the lobby and the store must all learn of."""
        self.require_transaction()
        self.info = self.listing = self.record = True
