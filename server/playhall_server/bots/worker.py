"""The process that runs bots for a server. It reads positions, and writes answers, framed as on
the wire. Its one argument is the seconds of CPU after which a bot that has not answered ends it."""

import os
import random
import signal
import sys
import traceback

from playhall.catalog import find_game
from playhall.errors import Invalid, PlayhallError
from playhall.game import Data
from playhall.protocol.framing import Decoder, encode
from playhall.protocol.limits import MAX_MESSAGE_BYTES
from playhall_server.bots.failures import illegal
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.protocol import MoveResult, Position
from playhall_server.bots.registry import BotRegistry

NICENESS = 10
"""Where cores are short, a tick matters more than a bot's move."""


def main(patience: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends this.
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    positions, answers = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb")
    # A bot that reads or prints must not garble those.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    bot_registry, decoder = BotRegistry(files=True), Decoder(MAX_MESSAGE_BYTES)
    while data := positions.read(1 << 16):
        for fields in decoder.feed(data):
            assert isinstance(fields, list)
            answers.write(_think(bot_registry, Position(*fields), patience))
            answers.flush()


def _think(bot_registry: BotRegistry, position: Position, patience: float) -> bytes:
    try:
        bot = bot_registry.player(find_game(position.game), position.level)
        _end_after(patience)
        rng = random.Random(position.seed_number)
        return _framed(bot(position.view, position.legal, rng))
    except BotFailure as error:
        return encode(MoveResult(fault=str(error), trace=error.details))
    except PlayhallError as error:
        return encode(MoveResult(fault=str(error)))
    except (Exception, SystemExit):
        return encode(MoveResult(trace=traceback.format_exc()))
    finally:
        _end_after(0)


def _framed(action: Data) -> bytes:
    try:
        return encode(MoveResult(action))
    except (TypeError, ValueError, OverflowError):
        raise illegal(
            action, Invalid("not_plain", "An action is a dict of plain values.")
        ) from None


def _end_after(cpu_seconds: float) -> None:
    """The system ends even a loop that holds the GIL, and does not count time in which the machine
    was busy with something else. Where it cannot, the server's own, longer, time limit applies."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


if __name__ == "__main__":
    main(float(sys.argv[1]))
