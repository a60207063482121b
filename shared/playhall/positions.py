"""Takes a position out of a finished match, so that it can be tried again."""

from collections.abc import Sequence
from itertools import islice

from playhall.catalog import find_game, games
from playhall.errors import ErrorCode, Invalid, quote
from playhall.game import AnyGame
from playhall.match import Match, SavedMatch
from playhall.protocol.limits import MAX_ID
from playhall.protocol.requests import Position
from playhall.replay import Replay
from playhall.verify import run_again, why_not_runnable


def why_no_position(replay: Replay) -> str | None:
    """Return why nobody can play on from a replay's positions, or `None` if they can."""
    header = replay.header
    if not (game := games().get(header.game)):
        return f"It is a match of {quote(header.game)}, which is not installed."
    if not header.levels:
        return f"{game.title} plays by itself."
    if replay.result is None or replay.secret is None:
        return "This match is unfinished. You can play on from its positions once it is over."
    return why_not_runnable(header, game)


def match_at(replay: Replay, step: int) -> Match:
    """Return a finished match as it was after a step, or raise `Invalid`.

    It has the real dice, so play on in its `copy`.
    """
    if why := why_no_position(replay):
        raise Invalid(ErrorCode.BAD_POSITION, why)
    if step not in (running := range(len(replay.steps) - 1)):
        why = f"That match was running from step 0 to step {running.stop - 1}, not at {step}."
        raise Invalid(ErrorCode.BAD_POSITION, why)
    game, key = find_game(replay.header.game), replay.header.seal.key(replay.secret or b"")
    try:
        match, _ = next(islice(run_again(replay, game, key), step, None))
        altered = match.view() != replay.steps[step].view
    except Exception:  # A file can hold anything, and the rules trust what they are given.
        altered = True
    if altered:
        raise Invalid(ErrorCode.BAD_POSITION, "That replay has been altered.")
    return match


def position_for(replay: Replay, step: int, seats: Sequence[str]) -> Position:
    """Return the position for a room with these seats, or raise `Invalid`."""
    match, names = match_at(replay, step), replay.header.names
    if len(seats) != len(names):
        raise Invalid(ErrorCode.BAD_SEATS, f"That match has {len(names)} seats, not {len(seats)}.")
    for seat in match.out:
        if seats[seat] in ("me", "open"):
            raise Invalid(ErrorCode.BAD_SEATS, f"{names[seat]} is out of the match by then.")
    return Position(
        match=replay.header.id[:MAX_ID],
        step=step,
        version=match.game.version,
        state=match.game.dump(match.state),
        went_out=match.went_out,
    )


def match_from(game: AnyGame, position: Position, key: bytes) -> Match:
    """Return a match whose setup is this position, and whose dice are new."""
    saved = SavedMatch(version=position.version, step=0, ticks=0, drawn={}, state=position.state)
    return Match.load(game, saved | {"went_out": list(position.went_out)}, key)
