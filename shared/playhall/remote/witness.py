"""A client's part in fair dice: it adds randomness of its own, and remembers what it was shown."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import replace

import msgpack

from playhall.dice import KEY_BYTES
from playhall.fairness import Seal, Share, commit
from playhall.game import Data, Event
from playhall.protocol import requests
from playhall.protocol.messages import Draw, Snapshot, Update
from playhall.replay import Replay
from playhall.verify import Verdict


class Witness:
    """Of one match."""

    def __init__(self, player: str) -> None:
        self._player = player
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

    def saw(self, seal: Seal, update: Update) -> None:
        self._seal = self._seal or seal
        if not isinstance(update, Snapshot):
            self._seen[update.step] = _digest(update.seat, update.events)

    def sent(self, step: int, seat: int, action: Data) -> None:
        self._sent[step] = (seat, action)

    def weigh(self, replay: Replay, verdict: Verdict) -> Verdict:
        """A replay can be sound in itself, and still not be the match that was played."""
        if verdict.sound and (fault := self._contradiction(replay)):
            return Verdict("failed", fault)
        if verdict.status == "verified" and self._value is None:
            note = " None of that randomness was this window's."
            return replace(verdict, status="consistent", message=verdict.message + note)
        if verdict.sound and self._value and not self._has_our_share(replay.header.seal):
            note = "Your own randomness was left out of the dice, as happens on a very slow link."
            return replace(verdict, status="consistent", message=note)
        return verdict

    def _has_our_share(self, seal: Seal) -> bool:
        return any((s.player, s.value) == (self._player, self._value) for s in seal.shares)

    def _contradiction(self, replay: Replay) -> str | None:
        seal, steps = replay.header.seal, replay.steps
        if seal != self._seal or self._commitment not in (None, seal.commitment):
            return "The server's commitment is not the one that it showed before the match."
        if self._promised not in (None, [replace(share, value=None) for share in seal.shares]):
            return "The players' commitments changed after yours was revealed."
        for step, digest in self._seen.items():
            if step >= len(steps) or digest != _digest(steps[step].seat, steps[step].events):
                return f"Step {step} of the server's record is not what you were shown."
        for step, sent in self._sent.items():
            if step >= len(steps) or (steps[step].seat, steps[step].action) != sent:
                return f"Step {step} of the server's record is not the action that you sent."
        return None


def _digest(seat: int | None, events: Sequence[Event]) -> bytes:
    return hashlib.blake2b(msgpack.packb([seat, events]), digest_size=16).digest()
