"""The client's side of fair dice: it adds its own randomness, and audits the finished match."""

import hashlib
import secrets
from copy import deepcopy
from dataclasses import replace
from typing import Protocol

from playhall.dice import KEY_BYTES
from playhall.errors import followed_by
from playhall.fairness import Commitment, Share, commit
from playhall.game import Data
from playhall.i18n import gettext
from playhall.positions import as_seen_by
from playhall.protocol import requests
from playhall.protocol.framing import pack
from playhall.protocol.messages import Draw, MatchInfo, Snapshot, Update
from playhall.replay import Replay, StepRecord
from playhall.verify import Verdict

_NOT_IN_RECORD = gettext("Step {step}, which you were shown, is not in the server's record.")
_NOT_AS_SHOWN = gettext("Step {step} of the server's record is not what you were shown.")


class SeedExchanges(Protocol):
    """The digests of the valid seed exchanges that a client took part in. A `set` will do."""

    def add(self, digest: str, /) -> None: ...

    def __contains__(self, digest: object, /) -> bool: ...


class DiceAudit:
    """A record of what a client saw and sent in one match, from its first seed exchange on."""

    def __init__(self, player: str, exchanges: SeedExchanges) -> None:
        self._player, self._exchanges = player, exchanges
        self._share: bytes | None = None
        """Our share of the seed."""
        self._commitment: str | None = None
        self._share_commitments: list[Share] | None = None
        """Everyone's commitments, as they stood when our share was revealed."""
        self._restarted = False
        """Whether an exchange was restarted after we revealed, when the host could see its key."""
        self._took_part_earlier = False
        """Whether an earlier run of this client took part in the exchange."""
        self._seal: Commitment | None = None
        self._ended = False
        self._steps: dict[int, bytes] = {}
        self._views: dict[tuple[int, int], bytes] = {}
        """The digest of each view that was received, by step and tick."""
        self._hidden: list[Update] = []
        """In a game with secrets, the updates themselves, since a replay has no seat's view."""
        self._sent: dict[int, tuple[int | None, Data]] = {}

    def answer(self, draw: Draw) -> requests.Request | None:
        """Return the request that answers a `Draw`, or `None` if it must not be answered.

        Our share is revealed only once, and only to the exchange that it was made for.
        """
        if draw.shares is None:
            self._restarted |= self._share_commitments is not None
            self._share = secrets.token_bytes(KEY_BYTES)
            self._commitment, self._share_commitments = draw.commitment, None
            return requests.Commit(room=draw.room, commitment=commit(self._share))
        if (
            self._share is None
            or draw.commitment != self._commitment
            or self._share_commitments is not None
        ):
            return None
        self._share_commitments = draw.shares
        return requests.Reveal(room=draw.room, value=self._share)

    def saw(
        self, match: MatchInfo, update: Update, *, found_running: bool, hidden: bool = False
    ) -> None:
        """Record an update. `found_running` says that the match began before the client entered."""
        if self._seal is None:
            self._seal, digest = match.seal, _digest(match).hex()
            if not self._commitment_mismatch(match.seal) and not self._caveat(match.seal):
                self._exchanges.add(digest)
            self._took_part_earlier = found_running and digest in self._exchanges
        self._ended |= update.result is not None
        if hidden:
            self._hidden.append(deepcopy(update))  # A script may change what it is given.
            return
        self._views[update.step, update.tick] = _digest(update.view)
        if not isinstance(update, Snapshot):
            self._steps[update.step] = _step_digest(update)

    def sent(self, step: int, seat: int | None, action: Data) -> None:
        """Record that an action of ours was played as this step."""
        self._sent[step] = (seat, action)

    def check(self, replay: Replay, verdict: Verdict) -> Verdict:
        """Compare a replay with what this client saw and sent, and return the revised verdict.

        A replay can be consistent in itself, and still not be the match that was played.
        """
        if self._ended and replay.result is None:
            return Verdict(
                "failed", gettext("The match is over, but the server withholds its end.")
            )
        if not verdict.sound:
            return verdict
        if fault := self._commitment_mismatch(replay.header.seal) or self._step_mismatch(replay):
            return Verdict("failed", fault)
        caveat = None if self._took_part_earlier else self._caveat(replay.header.seal)
        if caveat and (verdict.status == "verified" or self._share):
            return replace(
                verdict, status="consistent", message=followed_by(verdict.message, caveat)
            )
        return verdict

    def _caveat(self, seal: Commitment) -> str | None:
        """Return why the host may have influenced the key, if so. Each cause can be innocent."""
        if self._share is None:
            return gettext("None of that randomness was this client's.")
        if not any((s.player, s.value) == (self._player, self._share) for s in seal.shares):
            return gettext("But your own randomness was left out, as happens on a very slow link.")
        return gettext("But the draw was made more than once.") if self._restarted else None

    def _commitment_mismatch(self, seal: Commitment) -> str | None:
        """Describe how the commitments differ from those that we were shown, if they do."""
        if seal != self._seal:
            return gettext("The server's commitment is not the one that it showed at the start.")
        if self._share is None or all(s.commitment != commit(self._share) for s in seal.shares):
            return None  # The exchange was made without us.
        if seal.commitment != self._commitment:
            return gettext(
                "The server's commitment is not the one that it showed before the match."
            )
        unrevealed = [replace(share, value=None) for share in seal.shares]
        if self._share_commitments not in (None, unrevealed):
            return gettext("The players' commitments changed after yours was revealed.")
        return None

    def _step_mismatch(self, replay: Replay) -> str | None:
        """Describe the first step that differs from what we saw or sent, if any does."""
        steps = replay.steps
        if fault := self._hidden and _hidden_mismatch(replay, self._hidden):
            return fault
        for (number, tick), view in list(self._views.items()):
            if number >= len(steps):
                return _NOT_IN_RECORD.format(step=number)
            step = steps[number]
            view_differs = tick == step.tick and view != _digest(step.view)
            if view_differs or self._steps.get(number) not in (None, _step_digest(step)):
                return _NOT_AS_SHOWN.format(step=number)
        for number, sent in list(self._sent.items()):
            if number >= len(steps) or (steps[number].seat, steps[number].action) != sent:
                return gettext(
                    "Step {step} of the server's record is not the action that you sent.",
                    step=number,
                )
        return None


def _hidden_mismatch(replay: Replay, updates: list[Update]) -> str | None:
    """Describe the first update that is not what the rules show to any seat or to spectators."""
    seats = range(len(replay.header.levels))
    shown = [as_seen_by(replay, seat).steps for seat in (None, *seats)] if seats else []
    shown += [replay.steps] if shown else []  # A server of release 1.0 sends every event whole.
    for update in updates:
        if update.step >= len(replay.steps):
            return _NOT_IN_RECORD.format(step=update.step)
        if shown and not _agrees(update, [steps[update.step] for steps in shown]):
            return _NOT_AS_SHOWN.format(step=update.step)
    return None


def _agrees(update: Update, versions: list[StepRecord]) -> bool:
    """Return whether an update matches a step as some seat, or a spectator, is shown it.

    Only the view of a snapshot can be compared, and only at the step's own tick. The view and the
    events may match different versions: a client with several seats gets the spectators' events.
    """
    view = any(update.view == step.view or update.tick != step.tick for step in versions)
    return view and (
        isinstance(update, Snapshot) or _step_fields(update) in map(_step_fields, versions)
    )


def _step_fields(step: Update | StepRecord) -> list[object]:
    return [step.tick, step.seat, list(step.events), step.to_move, step.out, step.result]


def _step_digest(step: Update | StepRecord) -> bytes:
    return _digest(_step_fields(step))


def _digest(value: object) -> bytes:
    return hashlib.blake2b(pack(value), digest_size=16).digest()
