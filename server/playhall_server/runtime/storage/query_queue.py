"""Answers one connection's queries in order, beside its moves and pings."""

from collections import deque

import trio

from playhall.errors import Refused
from playhall_server.net.connection import Connection
from playhall_server.runtime.handlers import Call, Query

MOST_WAITING = 256
BYTES_PER_SECOND = 2_000_000
"""The most that one connection is sent in answers to queries."""
_SHORTEST_SLEEP = 0.05


class QueryQueue:
    """One connection's waiting queries. A task runs to answer them only while there are some."""

    def __init__(self, connection: Connection, nursery: trio.Nursery) -> None:
        self._connection, self._nursery = connection, nursery
        self._waiting: deque[tuple[Query, Call]] | None = None
        self._next_at = 0.0

    @property
    def full(self) -> bool:
        return len(self._waiting or ()) >= MOST_WAITING

    def add(self, query: Query, call: Call) -> None:
        if self._waiting is None:
            self._waiting = deque()
            self._nursery.start_soon(self._answer_all, self._waiting)
        self._waiting.append((query, call))

    async def answer(self, query: Query, call: Call) -> None:
        """Answer a query once the client has taken the last answer, so that none piles up."""
        hall, client = call.services.hall, call.client
        if self._next_at > trio.current_time() + _SHORTEST_SLEEP:
            await trio.sleep_until(self._next_at)
        await self._connection.wait_until_sent()
        try:
            answer = await query.encoded_answer(call)
        except Refused as refusal:
            hall.refuse(client, call.request, refusal)
            return
        # There is no checkpoint before this, so a page is sent ahead of any changes to it.
        with hall.transaction():
            hall.outbox.send_encoded({client: answer})
        self._next_at = max(self._next_at, trio.current_time()) + len(answer) / BYTES_PER_SECOND

    async def _answer_all(self, waiting: deque[tuple[Query, Call]]) -> None:
        while waiting:
            await self.answer(*waiting.popleft())
        self._waiting = None
