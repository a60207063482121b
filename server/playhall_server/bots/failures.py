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
from pydantic_core import to_json

from playhall.catalog import find_game
from playhall.errors import PlayhallError
from playhall.files import home, write_private
from playhall.game import Data
from playhall.lookahead import imagine
from playhall_server.bots.loader import BotFailure, load_bot
from playhall_server.bots.program import Program, require_installed
from playhall_server.bots.protocol import Position
from playhall_server.bots.references import is_program, label_of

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
    details = f"{failure.details}To repeat it: {_command_line(*command)}"
    return BotFailure(f"{where} {failure}", details)


def with_position(failure: BotFailure, position: Position, *, named: bool = True) -> BotFailure:
    """Save the position, and return the failure with the `playhall ask` command for it.

    Unless it is `named`, the caller still has to say which bot failed, and how to repeat the match.
    """
    saved = position._replace(level=label_of(position.level))._asdict()
    data = to_json({"format": 1, **saved}, indent=1)
    path = home() / "positions" / f"{position.game}-{hashlib.sha256(data).hexdigest()[:8]}.json"
    message = f"The bot {position.level} failed. {failure}" if named else str(failure)
    try:
        write_private(path, data)
    except OSError as error:
        note = f"The position cannot be saved in {path.parent}: {error.strerror}."
    else:
        ask = _command_line("ask", position.level, path)
        note = f"To repeat it: {ask}" if named else f"To try that position alone: {ask}"
        if is_program(position.level):
            note = f"A new program may not fail, if this depends on its earlier moves.\n{note}"
    return BotFailure(message, failure.details + note + "\n" * (not named), stalled=failure.stalled)


def _command_line(*arguments: object) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["playhall", *map(str, arguments)])


def move_in_saved_position(reference: str, path: Path, seconds: float) -> Data:
    """Return a bot's move in a saved position. Raises `BotFailure` as a match would."""
    position = _read_position(path)
    game, program = find_game(position.game), Program(reference)
    # The rules cannot be run on a view that has hidden information.
    match = imagine(game.key, position.view, random.Random(0)) if game.shows_its_state else None
    if is_program(reference):
        require_installed(reference)
        program.hear(position.events)
        action = program.choose(position.seat, position.view, position.legal, seconds)
    else:
        rng = random.Random(position.seed_number)
        action = load_bot(reference)(position.view, position.legal, rng)
    try:
        game.parse_action(action)
        if match:
            match.act(match.to_move, action)
    except PlayhallError as refusal:
        raise program.failure(str(illegal(action, refusal))) from None
    program.stop()
    return action


def _read_position(path: Path) -> Position:
    try:
        saved = json.loads(path.read_bytes())
        fields = {key: saved[key] for key in Position._fields if key in saved}
        position = TypeAdapter(Position).validate_python(fields)
        if position.seed_number >= 0 and (game := find_game(position.game)).shows_its_state:
            game.load(position.view)
    except OSError as error:
        raise PlayhallError("cannot_read", f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise PlayhallError("bad_position", f"{path} does not hold a saved position.") from None
    return position
