"""Reports the failure of a user's bot, with a command that reproduces it.

A match with secret dice cannot be played again, so the position is saved instead. It goes in the
client's folder `positions/`, as a JSON object with `format` 1 and the fields of `Position`.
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

_SHORT_REPR = reprlib.Repr()
_SHORT_REPR.maxdict = _SHORT_REPR.maxlist = 8
_SHORT_REPR.maxstring = _SHORT_REPR.maxother = 60


def illegal(action: object, refusal: PlayhallError) -> BotFailure:
    """Return the failure of a bot whose action was refused."""
    return BotFailure(f"It returned {_SHORT_REPR.repr(action)}. {refusal}")


def with_repeat_command(failure: BotFailure, where: str, *command: object) -> BotFailure:
    """Return the failure with a command that reproduces it added to its details.

    `where` is a sentence that says which bot failed, and `command` holds the arguments of
    `playhall`.
    """
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command_line = join(["playhall", *map(str, command)])
    return BotFailure(f"{where} {failure}", f"{failure.details}To repeat it: {command_line}")


def with_position(failure: BotFailure, position: Position) -> BotFailure:
    """Save the position, and return the failure with the `playhall ask` command for it."""
    data = json.dumps({"format": 1, **position._asdict()}, indent=1).encode()
    path = home() / "positions" / f"{position.game}-{hashlib.sha256(data).hexdigest()[:8]}.json"
    where = f"The bot {position.level} failed."
    try:
        write_private(path, data)
    except OSError as error:
        note = f"The position cannot be saved in {path.parent}: {error.strerror}."
        return BotFailure(f"{where} {failure}", failure.details + note)
    return with_repeat_command(failure, where, "ask", position.level, path)


def move_in_saved_position(reference: str, path: Path) -> Data:
    """Return a bot's move in a saved position. Raises `BotFailure` as a match would."""
    bot, position = load_bot(reference), _read_position(path)
    game, rng = find_game(position.game), random.Random(position.seed_number)
    # The rules cannot be run on a view that has hidden information.
    match = None if game.hidden else imagine(game.key, position.view, random.Random(0))
    action = bot(position.view, position.legal, rng)
    try:
        game.parse_action(action)
        if match:
            match.act(match.to_move, action)
    except PlayhallError as refusal:
        raise illegal(action, refusal) from None
    return action


def _read_position(path: Path) -> Position:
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
