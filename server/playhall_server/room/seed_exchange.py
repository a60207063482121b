"""Gathers the players' own randomness for the dice of a match, by commit and reveal.

Every client first sends the hash of its value, and only then does anyone send a value. So nobody,
the server included, can choose theirs after seeing the others.
"""

from collections.abc import Iterable
from dataclasses import replace

from playhall.dice import KEY_BYTES
from playhall.errors import ErrorCode, Refused
from playhall.fairness import Commitment, Share, commit
from playhall.protocol import messages, requests
from playhall_server.effects.outbox import Client, Outbox

TIMEOUT_SECONDS = 4.0
"""The time for each of the two rounds. The match then starts without those who are late."""


class SeedExchange:
    def __init__(
        self,
        room: str,
        secret: bytes,
        clients: Iterable[Client],
        outbox: Outbox,
        *,
        seeded: bool,
        vary: bool,
    ) -> None:
        self.secret, self.vary = secret, vary
        self.due = 0.0
        self._room, self._outbox, self._seeded = room, outbox, seeded
        self._awaited = set() if seeded else {client for client in clients if client.draws}
        self._shares: dict[Client, Share] = {}
        self._revealing = False

    @property
    def needs_answers(self) -> bool:
        return bool(self._awaited)

    @property
    def commitment(self) -> Commitment:
        return Commitment(
            commitment=commit(self.secret), shares=list(self._shares.values()), seeded=self._seeded
        )

    def ask(self, now: float) -> None:
        """Ask the clients for their part in the current round."""
        shares = self.commitment.shares if self._revealing else None
        self._outbox.broadcast(
            self._awaited,
            messages.Draw(room=self._room, commitment=commit(self.secret), shares=shares),
        )
        self.due = now + TIMEOUT_SECONDS

    def receive(self, client: Client, request: requests.Commit | requests.Reveal) -> None:
        if client not in self._awaited or self._revealing != isinstance(request, requests.Reveal):
            why = "The draw is not waiting for that. It goes on without whoever is late or drops."
            raise Refused(ErrorCode.STALE, why)
        if isinstance(request, requests.Commit):
            self._shares[client] = Share(player=client.player, commitment=request.commitment)
        elif (
            len(request.value) == KEY_BYTES
            and commit(request.value) == self._shares[client].commitment
        ):
            self._shares[client] = replace(self._shares[client], value=request.value)
        else:
            raise Refused(
                ErrorCode.BAD_SHARE, f"A share is the {KEY_BYTES} bytes that were committed to."
            )
        self._awaited.remove(client)

    def advance(self, now: float) -> bool:
        """Begin the second round if the first is over. Return whether the exchange is complete."""
        if self._awaited and now < self.due:
            return False
        if self._revealing or not self._shares:
            return True
        self._revealing, self._awaited = True, set(self._shares)
        self.ask(now)
        return False
