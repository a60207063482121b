"""A client's part in fair dice: it adds randomness of its own, and remembers what it was shown."""

import hashlib
import secrets
from dataclasses import replace
from typing import Protocol

import msgpack

from playhall.catalog import games
from playhall.dice import KEY_BYTES
from playhall.fairness import Commitment, Share, commit
from playhall.game import Data
from playhall.protocol import requests
from playhall.protocol.messages import Draw, MatchInfo, Snapshot, Update
from playhall.replay import Replay, StepRecord
from playhall.verify import Verdict


class Draws(Protocol):
    """Digests of the sound draws that a client took part in. A `set` will do."""

    def add(self, digest: str, /) -> None: ...

    def __contains__(self, digest: object, /) -> bool: ...


class DiceAudit:
    """Of one match, from the first draw for it."""

    def __init__(self, player: str, draws: Draws) -> None:
        self._player, self._draws = player, draws
        self._value: bytes | None = None
        self._commitment: str | None = None
        self._promised: list[Share] | None = None
        """Everyone's commitments, as they stood when ours was revealed."""
        self._redrawn = False
        """Whether a draw was dropped after we had revealed, when the host could see its key."""
        self._remembered = False
        """Whether it was an earlier run of this client that took part in the draw."""
        self._seal: Commitment | None = None
        self._ended = False
        self._steps: dict[int, bytes] = {}
        self._views: dict[tuple[int, int], bytes] = {}
        """By step and tick."""
        self._sent: dict[int, tuple[int | None, Data]] = {}

    def answer(self, draw: Draw) -> requests.Request | None:
        """Our share is revealed only to the draw that it was made for, and only once."""
        if draw.shares is None:
            self._redrawn |= self._promised is not None
            self._value = secrets.token_bytes(KEY_BYTES)
            self._commitment, self._promised = draw.commitment, None
            return requests.Commit(room=draw.room, commitment=commit(self._value))
        if self._value is None or draw.commitment != self._commitment or self._promised is not None:
            return None
        self._promised = draw.shares
        return requests.Reveal(room=draw.room, value=self._value)

    def saw(self, match: MatchInfo, update: Update, *, found_running: bool) -> None:
        if self._seal is None:
            self._seal, digest = match.seal, _digest(match).hex()
            if not self._broken_promise(match.seal) and not self._doubt(match.seal):
                self._draws.add(digest)
            self._remembered = found_running and digest in self._draws
        self._ended |= update.result is not None
        self._views[update.step, update.tick] = _digest(update.view)
        if not isinstance(update, Snapshot):
            self._steps[update.step] = _step_digest(update)

    def sent(self, step: int, seat: int | None, action: Data) -> None:
        self._sent[step] = (seat, action)

    def weigh(self, replay: Replay, verdict: Verdict) -> Verdict:
        """A replay can be sound in itself, and still not be the match that was played."""
        if self._ended and replay.result is None:
            return Verdict("failed", "The match is over, but the server withholds its end.")
        if not verdict.sound:
            return verdict
        if fault := self._broken_promise(replay.header.seal) or self._contradiction(replay):
            return Verdict("failed", fault)
        doubt = None if self._remembered else self._doubt(replay.header.seal)
        if doubt and (verdict.status == "verified" or self._value):
            return replace(verdict, status="consistent", message=f"{verdict.message} {doubt}")
        return verdict

    def _doubt(self, seal: Commitment) -> str | None:
        """Why the host may have had a say in the key. Each has an innocent cause too."""
        if self._value is None:
            return "None of that randomness was this client's."
        if not any((s.player, s.value) == (self._player, self._value) for s in seal.shares):
            return "But your own randomness was left out, as happens on a very slow link."
        return "But the draw was made more than once." if self._redrawn else None

    def _broken_promise(self, seal: Commitment) -> str | None:
        if seal != self._seal:
            return "The server's commitment is not the one that it showed at the start."
        if self._value is None or all(s.commitment != commit(self._value) for s in seal.shares):
            return None  # It was drawn again, without us.
        if seal.commitment != self._commitment:
            return "The server's commitment is not the one that it showed before the match."
        if self._promised not in (None, [replace(share, value=None) for share in seal.shares]):
            return "The players' commitments changed after yours was revealed."
        return None

    def _contradiction(self, replay: Replay) -> str | None:
        steps, public = replay.steps, not games()[replay.header.game].hidden
        for (number, tick), view in self._views.items():
            if number >= len(steps):
                return f"Step {number}, which you were shown, is not in the server's record."
            step = steps[number]
            view_differs = public and tick == step.tick and view != _digest(step.view)
            if view_differs or self._steps.get(number) not in (None, _step_digest(step)):
                return f"Step {number} of the server's record is not what you were shown."
        for number, sent in self._sent.items():
            if number >= len(steps) or (steps[number].seat, steps[number].action) != sent:
                return f"Step {number} of the server's record is not the action that you sent."
        return None


def _step_digest(step: Update | StepRecord) -> bytes:
    return _digest([step.tick, step.seat, step.events, step.to_move, step.out, step.result])


def _digest(value: object) -> bytes:
    return hashlib.blake2b(msgpack.packb(value, default=vars), digest_size=16).digest()
