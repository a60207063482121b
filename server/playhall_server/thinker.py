"""The process that runs bots for a server. It reads positions, and writes answers, framed as on
the wire. Its one argument is the seconds after which a bot that has not answered ends it."""

import faulthandler
import os
import random
import signal
import sys
import traceback
from pathlib import Path

from playhall.catalog import find_game
from playhall.errors import PlayhallError
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall_server.questions import Answer, Position
from playhall_server.roster import Roster

NICENESS = 10
"""Where cores are short, a tick matters more than a bot's move."""


def main(patience: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends this.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    nowhere = Path(os.devnull).open("r+b")  # noqa: SIM115
    positions, answers = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb")
    os.dup2(nowhere.fileno(), 0)  # Whatever a bot reads or prints, it cannot garble those two.
    os.dup2(2, 1)
    roster, decoder = Roster(files=True), Decoder(MAX_MESSAGE_BYTES)
    while data := positions.read(1 << 16):
        for fields in decoder.feed(data):
            assert isinstance(fields, list)
            # This ends even a loop that holds the GIL, and even if the server is gone.
            faulthandler.dump_traceback_later(patience, exit=True, file=nowhere)
            answer = _think(roster, Position(*fields))
            faulthandler.cancel_dump_traceback_later()
            answers.write(answer)
            answers.flush()


def _think(roster: Roster, position: Position) -> bytes:
    try:
        bot = roster.player(find_game(position.game), position.level)
        rng = random.Random(int(position.seed))
        return encode(Answer(bot(position.view, position.legal, rng)))
    except PlayhallError as error:
        return encode(Answer(fault=str(error)))
    except (Exception, SystemExit):
        return encode(Answer(trace=traceback.format_exc()))


if __name__ == "__main__":
    main(float(sys.argv[1]))
