"""Makes an action safe to send twice."""

from playhall.errors import ErrorCode, Refused
from playhall.game import Data

ANSWERS_KEPT = 256
"""For each seat. It is more than one burst of requests, so more than can be unanswered."""


class ActionDeduplicator:
    """The answers that one seat's latest actions got: a step's number, or a refusal."""

    def __init__(self) -> None:
        self.last = 0
        self._answers: dict[int, tuple[int, int | tuple[str, str]]] = {}

    def knows(self, serial: int | None, action: Data) -> bool:
        return serial in self._answers and self._answers[serial or 0][0] == _digest(action)

    def repeat(self, serial: int, action: Data) -> int | None:
        """The first answer again, returned or raised. `None` if the serial is new."""
        if serial > self.last:
            return None
        digest, answer = self._answers.get(serial, (None, 0))
        if digest != _digest(action):
            raise Refused(ErrorCode.STALE, "A later action of this seat has overtaken that one.")
        if isinstance(answer, tuple):
            raise Refused(*answer)
        return answer

    def record(self, serial: int, action: Data, answer: int | Refused) -> None:
        self.last = serial
        kept = (answer.code, answer.message) if isinstance(answer, Refused) else answer
        self._answers[serial] = (_digest(action), kept)
        if len(self._answers) > ANSWERS_KEPT:
            del self._answers[next(iter(self._answers))]


def _digest(action: Data) -> int:
    """Tells a resend from another connection's different action, without keeping either."""
    return hash(repr(action))
