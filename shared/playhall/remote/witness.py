"""A client's part in fair dice: it adds randomness of its own, and remembers what it was shown."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import msgpack

from playhall.dice import KEY_BYTES
from playhall.fairness import Seal, Share, commit
from playhall.game import Data, Event
from playhall.protocol import requests
from playhall.protocol.messages import Draw, MatchInfo, Snapshot, Update
from playhall.replay import Replay
from playhall.verify import Verdict


class Draws(Protocol):
    """Digests of the sound draws that a client took part in. A `set` will do."""

    def add(self, digest: str, /) -> None: ...

    def __contains__(self, digest: object, /) -> bool: ...


class Witness:
    """Of one match."""

    def __init__(self, player: str, draws: Draws) -> None:
        self._player, self._draws = player, draws
        self._remembered = False
        """Whether it was an earlier run of this client that took part in the draw."""
        self._value: bytes | None = None
        self._commitment: str | None = None
        self._promised: list[Share] | None = None
        """Everyone's commitments, as they stood when ours was revealed."""
        self._seal: Seal | None = None
        self._seen: dict[int, bytes] = {}
        self._sent: dict[int, tuple[int, Data]] = {}

    def answer(self, draw: Draw) -> requests.Request | None:
        """Our share is revealed only to the draw that it was made for, and only once."""
        if draw.shares is None:
            self._value, self._commitment, self._promised = (
                secrets.token_bytes(KEY_BYTES),
                draw.commitment,
                None,
            )
            return requests.Commit(room=draw.room, commitment=commit(self._value))
        if self._value is None or draw.commitment != self._commitment or self._promised is not None:
            return None
        self._promised = draw.shares
        return requests.Reveal(room=draw.room, value=self._value)

    def saw(self, match: MatchInfo, update: Update, *, found_running: bool) -> None:
        if self._seal is None:
            self._seal = seal = match.seal
            digest = commit(msgpack.packb(match, default=vars))
            if self._has_our_share(seal) and not self._broken_promise(seal):
                self._draws.add(digest)
            self._remembered = found_running and digest in self._draws
        if not isinstance(update, Snapshot):
            self._seen[update.step] = _digest(update.seat, update.events)

    def sent(self, step: int, seat: int, action: Data) -> None:
        self._sent[step] = (seat, action)

    def weigh(self, replay: Replay, verdict: Verdict) -> Verdict:
        """A replay can be sound in itself, and still not be the match that was played."""
        if verdict.sound and (fault := self._contradiction(replay)):
            return Verdict("failed", fault)
        if verdict.status == "verified" and self._value is None and not self._remembered:
            note = " None of that randomness was this client's."
            return replace(verdict, status="consistent", message=verdict.message + note)
        if verdict.sound and self._value and not self._has_our_share(replay.header.seal):
            note = "Your own randomness was left out of the dice, as happens on a very slow link."
            return replace(verdict, status="consistent", message=note)
        return verdict

    def _has_our_share(self, seal: Seal) -> bool:
        ours = (self._player, self._value)
        return self._value is not None and any((s.player, s.value) == ours for s in seal.shares)

    def _broken_promise(self, seal: Seal) -> str | None:
        if seal != self._seal or self._commitment not in (None, seal.commitment):
            return "The server's commitment is not the one that it showed before the match."
        if self._promised not in (None, [replace(share, value=None) for share in seal.shares]):
            return "The players' commitments changed after yours was revealed."
        return None

    def _contradiction(self, replay: Replay) -> str | None:
        steps = replay.steps
        if broken := self._broken_promise(replay.header.seal):
            return broken
        for step, digest in self._seen.items():
            if step >= len(steps) or digest != _digest(steps[step].seat, steps[step].events):
                return f"Step {step} of the server's record is not what you were shown."
        for step, sent in self._sent.items():
            if step >= len(steps) or (steps[step].seat, steps[step].action) != sent:
                return f"Step {step} of the server's record is not the action that you sent."
        return None


def _digest(seat: int | None, events: Sequence[Event]) -> bytes:
    return hashlib.blake2b(msgpack.packb([seat, events]), digest_size=16).digest()
