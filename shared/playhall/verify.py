"""Plays a replay's inputs through the rules again, and says how each player's luck ran."""

from dataclasses import dataclass, field
from typing import Literal

from playhall.catalog import games
from playhall.errors import Refused, quote
from playhall.game import AnyGame
from playhall.match import RESIGN, Match, Step
from playhall.replay import PoseRecord, Replay, StepRecord


@dataclass(frozen=True)
class Luck:
    name: str
    expected: float
    got: float


@dataclass(frozen=True)
class Verdict:
    status: Literal["verified", "consistent", "unchecked", "failed"]
    """`consistent` follows from its key, but no player's randomness went into that. `unchecked`
    could not be run, which says nothing against it."""
    message: str
    luck: list[Luck] = field(default_factory=list)
    luck_unit: str = ""

    @property
    def sound(self) -> bool:
        return self.status in ("verified", "consistent")


def verify(replay: Replay, game: AnyGame | None = None) -> Verdict:
    header = replay.header
    if not (game := game or games().get(header.game)):
        return Verdict(
            "unchecked", f"It is a match of {quote(header.game)}, which is not installed."
        )
    if header.version != game.version:
        return Verdict(
            "unchecked",
            f"It was played under version {header.version} of {game.title}'s rules, and these are "
            f"version {game.version}, so it cannot be run again here.",
        )
    if replay.secret is None:
        if replay.result is None:
            return Verdict("unchecked", "The match is unfinished, so its secret is not out yet.")
        return Verdict("failed", "The match is over, but its secret is missing.")
    if not header.seal.opened_by(replay.secret):
        return Verdict("failed", "The secret, or a player's share, is not the one committed to.")
    try:
        if fault := _first_difference(replay, game, header.seal.key(replay.secret)):
            return Verdict("failed", fault)
        luck = _luck(replay, game)
    except Exception as error:  # A file can hold anything, and the rules trust what they are given.
        return Verdict("failed", f"It holds something that the rules cannot take: {quote(error)}.")
    steps, opened = (
        f"All {len(replay.steps) - 1} steps follow from",
        [s.value for s in header.seal.shares],
    )
    if opened and all(opened):
        return Verdict(
            "verified", f"{steps} the secret and the players' own randomness.", luck, game.luck_unit
        )
    if opened:  # Whoever decides which commitments count can choose among keys.
        return Verdict(
            "consistent",
            f"{steps} the key, but a player's share was never revealed.",
            luck,
            game.luck_unit,
        )
    source = (
        "the seed that the room was made with"
        if header.seal.seeded
        else "the server's secret alone"
    )
    return Verdict("consistent", f"{steps} {source}.", luck, game.luck_unit)


def _first_difference(replay: Replay, game: AnyGame, key: bytes) -> str | None:
    number, header = 0, replay.header
    poses = {still.tick: still for still in replay.poses}
    try:
        options = game.parse_options(header.options)
        if len(header.names) != len(header.levels or game.sides(options)):
            return "Its names do not match its seats."
        match = Match.start(game, options, len(header.levels), key)
        for number, entry in enumerate(replay.steps):
            step = _play(match, entry, poses, len(header.levels)) if number else None
            ours = StepRecord.of(match, step, entry.serial)
            for name, mine, theirs in zip(StepRecord._fields, ours, entry, strict=True):
                if (list(mine) if name == "events" else mine) != theirs:  # type: ignore[arg-type]
                    return f"Step {number} differs from what the rules give, in its {name}."
    except Refused as refusal:
        return f"Step {number} differs: {refusal}"
    return None if match.result else f"The steps after {number} are missing."


def _play(match: Match, entry: StepRecord, poses: dict[int, PoseRecord], seats: int) -> Step:
    """Ticks run until the entry's time. Only the last may make a step, and only if no seat did."""
    if match.result:
        raise Refused("differs", "the match was already over.")
    while match.game.tick_seconds and match.ticks < entry.tick:
        step, pose = match.tick(), match.game.pose(match.state)
        if pose and (still := poses.get(match.ticks)) and still[1:] != pose:
            raise Refused("differs", f"the pose at tick {match.ticks} is not the rules' one.")
        if step:
            return step
    if entry.action is None:
        raise Refused("differs", "nothing happens there.")
    if entry.action == RESIGN and entry.seat in range(seats):
        return match.resign(entry.seat or 0)
    return match.act(entry.seat, entry.action)


def _luck(replay: Replay, game: AnyGame) -> list[Luck]:
    totals = [[0.0, 0.0] for _ in replay.header.names]
    for event in (event for entry in replay.steps for event in entry.events):
        for seat, expected, got in game.luck(event):
            totals[seat][0] += expected
            totals[seat][1] += got
    names = replay.header.names if game.luck_unit else []
    return [Luck(name, *total) for name, total in zip(names, totals, strict=False)]
