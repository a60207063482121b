"""Bots against bots at full speed, with no server: the engine of `playhall match`."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from playhall.bot import Bot
from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.errors import PlayhallError
from playhall.fairness import Commitment, commit
from playhall.game import Data, Options, Result
from playhall.match import Match, Step
from playhall.replay import Header, PoseRecord, Replay, StepRecord
from playhall_server.bots.failures import illegal, repeatable
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.registry import BotRegistry, decide

MOST_JOBS = 61 if sys.platform == "win32" else 1024
"""Windows can wait on no more processes."""
MOST_MATCHES_A_CHUNK = 20


@dataclass(frozen=True)
class MatchSpec:
    game: str
    options: Data
    seats: tuple[str, ...]
    seed: int
    save_in: Path | None = None

    @property
    def command(self) -> list[object]:
        """The arguments that play it again, where a debugger can get at it."""
        sets = (part for key, value in self.options.items() for part in ("--set", f"{key}={value}"))
        seats = ",".join(self.seats)
        return ["match", self.game, "--seats", seats, *sets, "--seed", self.seed, "--jobs", 1]


@dataclass(frozen=True)
class Outcome:
    fixture: MatchSpec
    sides: list[str]
    """The seats' bots, or in a game with no seats, who played."""
    result: Result

    def as_json(self) -> Data:
        fixture = self.fixture
        return {
            "game": fixture.game,
            "seed": fixture.seed,
            "seats": self.sides,
            **vars(self.result),
        }


def plan(
    game: str,
    options: Data,
    seats: Sequence[str],
    seed: int,
    count: int,
    save_in: Path | None = None,
) -> list[MatchSpec]:
    """Match `n` has the seed `seed + n`, and the seats rotated by `n`. Raises `Invalid`."""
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


def play(fixture: MatchSpec) -> Outcome:
    game = find_game(fixture.game)
    options = game.parse_options(fixture.options, "unattended")
    bots = [_bot_registry().find(game, level) for level in fixture.seats]
    match = Match.start(game, options, len(bots), key_from_seed(fixture.seed))
    film = _ReplayBuilder(match) if fixture.save_in else None
    while not match.result:
        seat = match.to_move
        try:
            step = match.tick() if seat is None else _move(match, seat, bots[seat])
        except BotFailure as failure:
            where = (
                f"The bot {fixture.seats[seat or 0]} failed at step {match.step} of the match with "
                f"seed {fixture.seed}."
            )
            raise repeatable(failure, where, *fixture.command) from None
        if film:
            film.add(step)
    outcome = Outcome(fixture, list(fixture.seats) or game.sides(options), match.result)
    if film and fixture.save_in:
        film.replay(outcome, options).save_in(fixture.save_in)
    return outcome


def _move(match: Match, seat: int, bot: Bot) -> Step:
    action = decide(bot, match)
    try:
        return match.act(seat, action)
    except PlayhallError as refusal:
        raise illegal(action, refusal) from None


class _ReplayBuilder:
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
        fixture, secret = outcome.fixture, self._match.dice.key
        header = Header(
            id=f"seed{fixture.seed}",
            game=fixture.game,
            version=self._match.game.version,
            options=options.model_dump(mode="json"),
            names=[f"{Path(level).name} {n + 1}" for n, level in enumerate(fixture.seats)]
            or outcome.sides,
            levels=[Path(level).name for level in fixture.seats],
            started=time.time(),
            seal=Commitment(commitment=commit(secret), shares=[], seeded=True),
        )
        return Replay(header=header, steps=self._steps, poses=self._poses, secret=secret)


def play_all(fixtures: Sequence[MatchSpec], jobs: int) -> Iterator[Outcome]:
    """The outcomes in order. With one job, everything runs in this process."""
    jobs = min(jobs, len(fixtures), MOST_JOBS)
    if jobs <= 1:
        yield from map(play, fixtures)
        return
    chunk = max(1, min(MOST_MATCHES_A_CHUNK, len(fixtures) // (8 * jobs)))
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _leave_ctrl_c_to_parent)
    try:
        yield from pool.map(play, fixtures, chunksize=chunk)
    except BrokenProcessPool:
        failure = BotFailure("It may have crashed, or run out of memory.")
        again = (*fixtures[0].command, "--count", len(fixtures))
        raise repeatable(failure, "A process that was playing has died.", *again) from None
    finally:
        for worker in multiprocessing.active_children():  # One may be in a bot that loops.
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _leave_ctrl_c_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


@cache
def _bot_registry() -> BotRegistry:
    return BotRegistry(files=True)
