"""Plays the matches of `playhall match`: bots against bots, at full speed, with no server."""

import multiprocessing
import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.fairness import Commitment, commit
from playhall.game import Data, Figure, Result
from playhall.match import Match, Step
from playhall.replay import Header, Replay
from playhall.variants import dump_options, header_version
from playhall_server.bots.autoplay import Transcript, play_out
from playhall_server.bots.failures import with_repeat_command
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import EXIT_SECONDS, stop_programs_when_terminated
from playhall_server.bots.references import label_of, program_labels
from playhall_server.bots.registry import BotRegistry
from playhall_server.bots.seated import SeatedBots
from playhall_server.config.sources import load_settings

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
    def labels(self) -> list[str]:
        """The seats, with a label in place of each program's command. Rotation changes none."""
        labels = program_labels(sorted(self.seats))
        return [labels.get(seat, seat) for seat in self.seats]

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
        bot_registry().level_of(rules, level)
    rotations = [(*seats[n:], *seats[:n]) for n in range(len(seats))] or [()]
    return [
        MatchSpec(rules.key, options, rotations[n % len(rotations)], seed + n, save_in)
        for n in range(count)
    ]


def play(spec: MatchSpec) -> Outcome:
    """Play one match, and save its replay if the spec asks for one. Raises `BotFailure`."""
    game = find_game(spec.game)
    options = game.parse_options(spec.options, "unattended")
    match = Match.start(game, options, len(spec.seats), key_from_seed(spec.seed))
    name = f"the match with seed {spec.seed}"
    transcript = play_with_bots(match, spec.seats, name, spec.command, record=bool(spec.save_in))
    assert match.result
    sides = spec.labels or game.sides(options)
    if spec.save_in:
        replay_of(spec, transcript).save_in(spec.save_in)
    return Outcome(spec, sides, match.result, game.figures(match.state))


def replay_of(spec: MatchSpec, transcript: Transcript) -> Replay:
    game, key = find_game(spec.game), key_from_seed(spec.seed)
    options = game.parse_options(spec.options, "unattended")
    levels, dumped = list(map(label_of, spec.labels)), dump_options(game, options)
    header = Header(
        id=f"seed{spec.seed}",
        game=spec.game,
        version=header_version(game, dumped),
        options=dumped,
        names=[f"{level} {n + 1}" for n, level in enumerate(levels)] or game.sides(options),
        levels=[*levels],
        started=time.time(),
        seal=Commitment(commitment=commit(key), shares=[], seeded=True),
    )
    return transcript.replay(header, key)


def play_with_bots(
    match: Match, levels: Sequence[str], name: str, command: Sequence[object], *, record: bool
) -> Transcript:
    """Play a match out. A `BotFailure` has the match's `name`, and the `command` to repeat it."""
    with SeatedBots(match, levels, bot_registry(), move_seconds()) as bots:

        def move(seat: int) -> Step:
            try:
                return bots.move(seat)
            except BotFailure as failure:
                where = f"The bot {levels[seat]} failed at step {match.step} of {name}."
                raise with_repeat_command(failure, where, *command) from None

        return play_out(match, move, record=record, hear=bots.hear)


def play_all(specs: Sequence[MatchSpec], jobs: int) -> Iterator[Outcome]:
    """Play the matches, and yield their outcomes in order. One job runs in this process."""
    jobs = min(jobs, len(specs), MAX_JOBS)
    if jobs <= 1:
        yield from map(play, specs)
        return
    chunk = max(1, min(MAX_MATCHES_PER_CHUNK, len(specs) // (8 * jobs)))
    with process_pool(jobs, (*specs[0].command, "--count", len(specs))) as pool:
        yield from pool.map(play, specs, chunksize=chunk)


@contextmanager
def process_pool(jobs: int, command: Sequence[object]) -> Iterator[Executor]:
    """Run worker processes for a block. If one dies, a `BotFailure` suggests this command."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(jobs, MAX_JOBS), context, _prepare_worker)
    try:
        yield pool
    except BrokenProcessPool:
        failure = BotFailure("It may have crashed, or run out of memory.")
        raise with_repeat_command(
            failure, "A process that was playing has died.", *command
        ) from None
    finally:
        # This comes first, since a pool that breaks while it holds cancelled futures raises.
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in (workers := multiprocessing.active_children()):
            worker.terminate()
        for worker in workers:
            worker.join(EXIT_SECONDS)
            worker.kill()  # It may be stuck in a loop that no signal interrupts.


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C, and ends its workers.
    stop_programs_when_terminated()


@cache
def move_seconds() -> float:
    """Return how long a user's own bot may take over a move."""
    return load_settings({}).bot_timeout


@cache
def bot_registry() -> BotRegistry:
    return BotRegistry(trust_any=True)
