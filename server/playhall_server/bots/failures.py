"""When someone's bot fails: what went wrong, and a command that makes it happen again.

A match with secret dice cannot be played again. The position is saved instead,
in the client's folder `positions/`, as a JSON object with `format` 1 and the fields of `Position`.
"""

import hashlib
import json
import os
import random
import reprlib
import shlex
import subprocess
from pathlib import Path

from pydantic import TypeAdapter

from playhall.catalog import find_game
from playhall.errors import PlayhallError
from playhall.files import home, write_private
from playhall.game import Data
from playhall.lookahead import imagine
from playhall_server.bots.loader import BotFailure, load_bot
from playhall_server.bots.protocol import Position

_SHORT = reprlib.Repr()
_SHORT.maxdict = _SHORT.maxlist = 8
_SHORT.maxstring = _SHORT.maxother = 60


def illegal(action: object, refusal: PlayhallError) -> BotFailure:
    return BotFailure(f"It returned {_SHORT.repr(action)}. {refusal}")


def repeatable(failure: BotFailure, where: str, *command: object) -> BotFailure:
    """With who failed `where`, and the arguments of the `playhall` command that repeats it."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    line = join(["playhall", *map(str, command)])
    return BotFailure(f"{where} {failure}", f"{failure.details}To repeat it: {line}")


def with_position(failure: BotFailure, position: Position) -> BotFailure:
    data = json.dumps({"format": 1, **position._asdict()}, indent=1).encode()
    path = home() / "positions" / f"{position.game}-{hashlib.sha256(data).hexdigest()[:8]}.json"
    where = f"The bot {position.level} failed."
    try:
        write_private(path, data)
    except OSError as error:
        note = f"The position cannot be saved in {path.parent}: {error.strerror}."
        return BotFailure(f"{where} {failure}", failure.details + note)
    return repeatable(failure, where, "ask", position.level, path)


def ask_again(reference: str, path: Path) -> Data:
    """The move that a bot makes in a saved position. Raises `BotFailure` as a match would."""
    bot, position = load_bot(reference), _read(path)
    game, rng = find_game(position.game), random.Random(position.seed_number)
    # A view that hides things is not enough to run the rules on.
    match = None if game.hidden else imagine(game.key, position.view, random.Random(0))
    action = bot(position.view, position.legal, rng)
    try:
        game.parse_action(action)
        if match:
            match.act(match.to_move, action)
    except PlayhallError as refusal:
        raise illegal(action, refusal) from None
    return action


def _read(path: Path) -> Position:
    try:
        saved = json.loads(path.read_bytes())
        position = TypeAdapter(Position).validate_python([saved[key] for key in Position._fields])
        if position.seed_number >= 0 and not (game := find_game(position.game)).hidden:
            game.load(position.view)
    except OSError as error:
        raise PlayhallError("cannot_read", f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise PlayhallError("bad_position", f"{path} does not hold a saved position.") from None
    return position
