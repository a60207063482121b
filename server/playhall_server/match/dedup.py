"""Makes an action safe to send twice, by remembering the answer to each serial number."""

from playhall.errors import ErrorCode, Refused
from playhall.game import Data

ANSWERS_KEPT = 256
"""How many answers are kept for a seat. A client cannot have this many requests unanswered."""


class ActionDeduplicator:
    """The answers to one seat's latest actions. Each is a step's number or a refusal."""

    def __init__(self) -> None:
        self.last = 0
        self._answers: dict[int, tuple[int, int | tuple[str, str]]] = {}

    def knows(self, serial: int | None, action: Data) -> bool:
        return serial in self._answers and self._answers[serial or 0][0] == _digest(action)

    def repeat(self, serial: int, action: Data) -> int | None:
        """Return or raise the answer that this action got before, or return `None` if it is new."""
        if serial > self.last:
            return None
        digest, answer = self._answers.get(serial, (None, 0))
        if digest != _digest(action):
            fault = "is too low" if digest is None else "was already used for another action"
            raise Refused(
                ErrorCode.STALE,
                f"Serial {serial} {fault}. Each new action of this seat needs a serial above "
                f"{self.last}, even after one that was refused.",
            )
        if isinstance(answer, tuple):
            raise Refused(*answer)
        return answer

    def record(self, serial: int | None, action: Data, answer: int | Refused) -> None:
        """Remember an answer. An action without a serial number cannot be recognised later."""
        if serial is None:
            return
        self.last = serial
        kept = (answer.code, answer.translatable) if isinstance(answer, Refused) else answer
        self._answers[serial] = (_digest(action), kept)
        if len(self._answers) > ANSWERS_KEPT:
            del self._answers[next(iter(self._answers))]


def _digest(action: Data) -> int:
    """Return a hash that tells a resent action from another one with the same serial number."""
    return hash(repr(action))
