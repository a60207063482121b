"""What an `exec:` bot writes, which is then played as its move. No program is run."""

import io
import json
import random
from types import SimpleNamespace

from playhall import new_match
from playhall.errors import PlayhallError
from playhall.protocol.framing import pack
from playhall.replay import StepRecord
from playhall.text import printable
from playhall_server.bots.failures import illegal
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import Program

MATCHES = [new_match(game, seed=1) for game in ("atwar", "domination")]
MATCHES.append(kale := new_match("kale", options={"tactical": True}, seed=1))
kale.state.players[kale.to_move] = (450.0, 300.0)  # It is near enough to the ball to shoot.


class _Recorded(Program):
    """A program that writes this output when it is asked, and then ends."""

    def __init__(self, output):
        super().__init__("exec:bot")
        self._output = output

    def _start(self):
        ended = SimpleNamespace(wait=lambda seconds: 0)
        self._answers.put(self._queue_answers(ended, io.BytesIO(self._output)))


def seeds():
    by_type = {action["type"]: action for match in MATCHES for action in match.legal()}
    return [json.dumps(action).encode() + b"\n" for action in by_type.values()]


def read(data):
    try:
        action = _Recorded(data).choose(0, {}, [], 1.0)
    except BotFailure as failure:
        return _refused(failure)
    return sum(_play(match.copy(random.Random(0)), action) for match in MATCHES) > 0


def _play(match, action):
    try:
        step = match.act(match.to_move, action)
    except PlayhallError as refusal:
        return _refused(illegal(action, refusal))
    return bool(pack(StepRecord.of(match, step)))


def _refused(failure):
    assert str(failure) == printable(str(failure)) and len(str(failure)) < 5000
    return False
