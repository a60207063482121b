"""Runs a finished match again, to take a position out of it or to show it from a seat."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

import msgpack

from playhall.catalog import find_game, games, not_installed
from playhall.errors import ErrorCode, Invalid, checking_arguments
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.match import Match, SavedMatch
from playhall.protocol.framing import pack
from playhall.protocol.limits import MAX_ID
from playhall.protocol.requests import Position
from playhall.replay import Replay
from playhall.verify import run_again, why_not_runnable


def why_no_position(replay: Replay) -> str | None:
    """Return why nobody can play on from a replay's positions, or `None` if they can."""
    header = replay.header
    if not (game := games().get(header.game)):
        return not_installed(header.game)
    if not header.levels:
        return gettext("{game} plays by itself.", game=game.title)
    if replay.result is None or replay.secret is None:
        return gettext(
            "This match is unfinished. You can play on from its positions once it is over."
        )
    return why_not_runnable(header, game)


def match_at(replay: Replay, step: int) -> Match:
    """Return a finished match as it was after a step, or raise `Invalid`.

    It has the real dice, so play on in its `copy`.
    """
    matches = _match_after_each_step(replay)
    if step not in (running := range(len(replay.steps) - 1)):
        why = gettext(
            "That match was running from step 0 to step {last}, not at {step}.",
            last=running.stop - 1,
            step=step,
        )
        raise Invalid(ErrorCode.BAD_POSITION, why)
    with _failing_as_altered():
        match = next(islice(matches, step, None))
        if match.view() != replay.steps[step].view:
            raise ValueError("the rules give another view")
    return match


def as_seen_by(replay: Replay, seat: int | None) -> Replay:
    """Return a finished match with the views and events of a seat, or with `None` a spectator's.

    It runs the match again, and raises `Invalid` if that cannot be done.
    """
    matches = _match_after_each_step(replay)
    with _failing_as_altered():
        steps = [
            step._replace(
                view=_as_sent(match.view(seat)),
                events=_as_sent(match.game.events_for(step.events, seat)),
            )
            for step, match in zip(replay.steps, matches, strict=True)
        ]
    return replace(replay, steps=steps)


def _match_after_each_step(replay: Replay) -> Iterator[Match]:
    """Return an iterator that runs the match again, or raise `Invalid` at once if none can."""
    if why := why_no_position(replay):
        raise Invalid(ErrorCode.BAD_POSITION, why)
    game, key = find_game(replay.header.game), replay.header.seal.key(replay.secret or b"")
    return (match for match, _ in run_again(replay, game, key))


@contextmanager
def _failing_as_altered() -> Iterator[None]:
    try:
        yield
    except Exception:  # A file can hold anything, and the rules trust what they are given.
        raise Invalid(ErrorCode.BAD_POSITION, gettext("That replay has been altered.")) from None


def _as_sent(data: object) -> Any:
    """Return a copy as a client would get it, since a view may share lists with the state."""
    return msgpack.unpackb(pack(data))


def position_for(replay: Replay, step: int, seats: Sequence[str]) -> Position:
    """Return the position for a room with these seats, or raise `Invalid`."""
    match, names = match_at(replay, step), replay.header.names
    if len(seats) != len(names):
        raise Invalid(
            ErrorCode.BAD_SEATS,
            gettext(
                "That match has {seats} seats, not {given}.", seats=len(names), given=len(seats)
            ),
        )
    for seat in match.out:
        if seats[seat] in ("me", "open"):
            raise Invalid(
                ErrorCode.BAD_SEATS,
                gettext("{name} is out of the match by then.", name=names[seat]),
            )
    with checking_arguments():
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
