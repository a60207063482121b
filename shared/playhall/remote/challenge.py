"""The challenges that a client receives."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from playhall.errors import PlayhallError
from playhall.protocol.people import ChallengeInfo, Challenges
from playhall.remote.broadcast import Publisher
from playhall.remote.room import Room

_MAX_QUEUED = 100


@dataclass(frozen=True, kw_only=True)
class Challenge(ChallengeInfo):
    """A challenge to you. Both answers raise `Refused` if it has been withdrawn or has lapsed."""

    _accept: Callable[[], Awaitable[Room]] = field(repr=False)
    _decline: Callable[[], Awaitable[None]] = field(repr=False)

    async def accept(self) -> Room:
        """Take the seat, and return the room once its match has begun."""
        return await self._accept()

    async def decline(self) -> None:
        await self._decline()


class ChallengeInbox:
    """Turns the server's lists of challenges into a stream in which each comes once."""

    def __init__(
        self, accept: Callable[[str], Awaitable[Room]], decline: Callable[[str], Awaitable[None]]
    ) -> None:
        self._accept, self._decline = accept, decline
        self._waiting: dict[str, Challenge] = {}
        self._seen: deque[str] = deque(maxlen=_MAX_QUEUED)
        """The rooms of the latest challenges. A node that lags may list an ended one again."""
        self._new = Publisher[Challenge](_MAX_QUEUED)

    def receive(self, message: Challenges) -> None:
        self._waiting = {}
        for info in message.challenges:
            answers = partial(self._accept, info.room), partial(self._decline, info.room)
            challenge = Challenge(**vars(info), _accept=answers[0], _decline=answers[1])
            self._waiting[info.room] = challenge
            if info.room not in self._seen:
                self._seen.append(info.room)
                self._new.publish(challenge)

    def subscribe(self, failure: PlayhallError | None) -> AsyncIterator[Challenge]:
        subscription = self._new.subscribe()
        for challenge in self._waiting.values():
            subscription.put(challenge)
        if failure:
            subscription.end(failure)
        return subscription

    def close(self, reason: PlayhallError) -> None:
        self._new.end(reason)
