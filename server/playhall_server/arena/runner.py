"""Plays the matches of `playhall match`: bots against bots, at full speed, with no server."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from playhall.bot import Bot
from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.errors import PlayhallError
from playhall.fairness import Commitment, commit
from playhall.game import Data, Figure, Options, Result
from playhall.match import Match, Step
from playhall.replay import Header, PoseRecord, Replay, StepRecord
from playhall_server.bots.failures import illegal, with_repeat_command
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.registry import BotRegistry, decide

MAX_JOBS = 61 if sys.platform == "win32" else 1024
"""On Windows, `ProcessPoolExecutor` allows at most 61 workers."""
MAX_MATCHES_PER_CHUNK = 20


@dataclass(frozen=True)
class MatchSpec:
    """Everything that is needed to play one match, and to reproduce it."""

    game: str
    options: Data
    seats: tuple[str, ...]
    seed: int
    save_in: Path | None = None

    @property
    def command(self) -> list[object]:
        """The `playhall` arguments that repeat this match in one process, for a debugger."""
        sets = (part for key, value in self.options.items() for part in ("--set", f"{key}={value}"))
        seats = ",".join(self.seats)
        return ["match", self.game, "--seats", seats, *sets, "--seed", self.seed, "--jobs", 1]


@dataclass(frozen=True)
class Outcome:
    spec: MatchSpec
    sides: list[str]
    """The bot in each seat or, in a game with no seats, the names of the sides."""
    result: Result
    figures: Mapping[str, Figure] = field(default_factory=dict)

    def as_json(self) -> Data:
        spec = self.spec
        return {
            "game": spec.game,
            "seed": spec.seed,
            "seats": self.sides,
            **self.result.as_data(),
            **({"figures": self.figures} if self.figures else {}),
        }


def plan(
    game: str,
    options: Data,
    seats: Sequence[str],
    seed: int,
    count: int,
    save_in: Path | None = None,
) -> list[MatchSpec]:
    """Return the specs of `count` matches, or raise `Invalid`.

    Match `n` has the seed `seed + n`, and its seats are rotated by `n`.
    """
    rules = find_game(game)
    rules.check_seat_count(len(seats))
    rules.parse_options(options)
    for level in seats:
        _bot_registry().find(rules, level)
    rotations = [(*seats[n:], *seats[:n]) for n in range(len(seats))] or [()]
    return [
        MatchSpec(rules.key, options, rotations[n % len(rotations)], seed + n, save_in)
        for n in range(count)
    ]


def play(spec: MatchSpec) -> Outcome:
    """Play one match, and save its replay if the spec asks for one. Raises `BotFailure`."""
    game = find_game(spec.game)
    options = game.parse_options(spec.options, "unattended")
    bots = [_bot_registry().find(game, level) for level in spec.seats]
    match = Match.start(game, options, len(bots), key_from_seed(spec.seed))
    builder = _ReplayBuilder(match) if spec.save_in else None
    while not match.result:
        seat = match.to_move
        try:
            step = match.tick() if seat is None else _move(match, seat, bots[seat])
        except BotFailure as failure:
            where = (
                f"The bot {spec.seats[seat or 0]} failed at step {match.step} of the match with "
                f"seed {spec.seed}."
            )
            raise with_repeat_command(failure, where, *spec.command) from None
        if builder:
            builder.add(step)
    outcome = Outcome(
        spec, list(spec.seats) or game.sides(options), match.result, game.figures(match.state)
    )
    if builder and spec.save_in:
        builder.replay(outcome, options).save_in(spec.save_in)
    return outcome


def _move(match: Match, seat: int, bot: Bot) -> Step:
    action = decide(bot, match)
    try:
        return match.act(seat, action)
    except PlayhallError as refusal:
        raise illegal(action, refusal) from None


class _ReplayBuilder:
    """A collector of a match's steps and poses, which turns them into a `Replay`."""

    def __init__(self, match: Match) -> None:
        self._match, self._steps = match, [StepRecord.of(match)]
        self._poses: list[PoseRecord] = []
        self.add(None)

    def add(self, step: Step | None) -> None:
        match = self._match
        if pose := match.game.pose(match.state):
            self._poses.append(PoseRecord(match.ticks, *pose))
        if step:
            self._steps.append(StepRecord.of(match, step))

    def replay(self, outcome: Outcome, options: Options) -> Replay:
        spec, secret = outcome.spec, self._match.dice.key
        header = Header(
            id=f"seed{spec.seed}",
            game=spec.game,
            version=self._match.game.version,
            options=options.model_dump(mode="json"),
            names=[f"{Path(level).name} {n + 1}" for n, level in enumerate(spec.seats)]
            or outcome.sides,
            levels=[Path(level).name for level in spec.seats],
            started=time.time(),
            seal=Commitment(commitment=commit(secret), shares=[], seeded=True),
        )
        return Replay(header=header, steps=self._steps, poses=self._poses, secret=secret)


def play_all(specs: Sequence[MatchSpec], jobs: int) -> Iterator[Outcome]:
    """Play the matches, and yield their outcomes in order. One job runs in this process."""
    jobs = min(jobs, len(specs), MAX_JOBS)
    if jobs <= 1:
        yield from map(play, specs)
        return
    chunk = max(1, min(MAX_MATCHES_PER_CHUNK, len(specs) // (8 * jobs)))
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _leave_ctrl_c_to_parent)
    try:
        yield from pool.map(play, specs, chunksize=chunk)
    except BrokenProcessPool:
        failure = BotFailure("It may have crashed, or run out of memory.")
        command = (*specs[0].command, "--count", len(specs))
        raise with_repeat_command(
            failure, "A process that was playing has died.", *command
        ) from None
    finally:
        # A worker may be stuck in a bot's endless loop.
        for worker in multiprocessing.active_children():
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@cache
def _bot_registry() -> BotRegistry:
    return BotRegistry(files=True)
