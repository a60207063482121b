"""Hashes rooms' passwords in a thread, because a hash is slow on purpose."""

from weakref import WeakValueDictionary

import trio

from playhall_server.effects.outbox import Client
from playhall_server.passwords import PasswordHash


class PasswordHasher:
    """Hashes one password at a time. Addresses take turns, so that one cannot delay all others."""

    def __init__(self, *, in_thread: bool) -> None:
        self._limiter = trio.CapacityLimiter(1) if in_thread else None
        self._locks = WeakValueDictionary[str | None, trio.Lock]()

    async def hash(
        self, client: Client, password: str, like: PasswordHash | None = None
    ) -> PasswordHash:
        """Return the hash, with the salt and the cost of `like` if that is given."""
        if self._limiter is None:
            return PasswordHash.of(password, like)
        async with self._locks.setdefault(client.ip, trio.Lock()):
            return await trio.to_thread.run_sync(
                PasswordHash.of, password, like, limiter=self._limiter
            )
