"""The worker process that runs bots for a server.

It reads each `Position` from standard input and writes a `MoveResult` to standard output, both
framed as on the wire. Its one argument is the CPU time, in seconds, that a bot may use for a move
before the process is ended.
"""

import os
import random
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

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
"""Workers run at low priority: when CPU is short, a tick matters more than a bot's move."""


def main(cpu_limit: float) -> None:
    bot_registry = BotRegistry(trust_any=True)
    serve(lambda fields: _run_bot(bot_registry, Position(*fields), cpu_limit), NICENESS)


def serve(answer: Callable[[list[Any]], bytes], niceness: int) -> None:
    """Be a worker process: write the encoded answer to each request, until the server has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server handles Ctrl+C, and ends its workers.
    if hasattr(os, "nice"):
        os.nice(niceness)
    requests, results = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb")
    # Redirect standard input and output, so that a bot cannot corrupt those two streams.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    decoder = Decoder(MAX_MESSAGE_BYTES)
    while data := requests.read(1 << 16):
        for fields in decoder.feed(data):
            assert isinstance(fields, list)
            try:
                results.write(answer(fields))
                results.flush()
            except BrokenPipeError:  # The server was killed. A normal exit would flush again.
                os._exit(0)


def _run_bot(bot_registry: BotRegistry, position: Position, cpu_limit: float) -> bytes:
    """Run the bot, and return its action or its failure as an encoded `MoveResult`."""
    try:
        bot = bot_registry.find_or_fallback(find_game(position.game), position.level)
        with cpu_limited(cpu_limit):
            rng = random.Random(position.seed_number)
            return _encode_action(bot(position.view, position.legal, rng))
    except BotFailure as error:
        return encode(MoveResult(fault=str(error), trace=error.details))
    except PlayhallError as error:
        return encode(MoveResult(fault=str(error)))
    except (Exception, SystemExit):
        return encode(MoveResult(trace=traceback.format_exc()))


def _encode_action(action: Data) -> bytes:
    try:
        return encode(MoveResult(action))
    except (TypeError, ValueError, OverflowError):
        raise illegal(
            action, Invalid("not_plain", "An action is a dict of plain values.")
        ) from None


@contextmanager
def cpu_limited(cpu_seconds: float) -> Iterator[None]:
    """Have the operating system end this process, if the block takes that much CPU time.

    This stops even a loop that holds the GIL, and does not count time that the machine spends on
    other work. Windows has no such timer, so only the server's longer timeout applies there.
    """
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
    try:
        yield
    finally:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    main(float(sys.argv[1]))
