"""Plays the tournaments of `playhall tournament`, on all cores and with no server."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path

from playhall import catalog
from playhall.game import Data
from playhall.protocol.requests import CreateTournament
from playhall.replay import Replay
from playhall.tournament import summary
from playhall.tournament.bracket import Bracket
from playhall.tournament.model import MatchResult, Pairing
from playhall_server.arena.runner import bot_registry, play_with_bots, process_pool
from playhall_server.tournament.background import start_match
from playhall_server.tournament.model import MatchTerms, Tournament

Progress = Callable[[float], None]
"""A callback for the share of the work that is done."""
_Key = tuple[int, int]
"""A match, by its pairing's number and its index there."""
_Finished = tuple[list[int], list[int], Replay | None]
"""A match's ranks and score, and its replay if that is wanted."""

_MOST_IN_A_CHUNK = 5


@dataclass(frozen=True)
class Played:
    """A finished tournament."""

    seed: int
    title: str
    names: list[str]
    bracket: Bracket

    def as_json(self) -> Data:
        plan, standings = self.bracket.plan, summary.standings(self.names, self.bracket.ranks())
        return {
            "game": ",".join(size.game for size in plan.games),
            "format": plan.format,
            "seed": self.seed,
            "winner": standings[0]["name"],
            "standings": standings,
            "matches": summary.matches(self.names, plan, self.bracket.pairings),
        }


def play_all(
    request: CreateTournament, count: int, jobs: int, save_in: Path | None, progress: Progress
) -> Iterator[Played]:
    """Yield `count` tournaments in order, each with the next seed. Raises `Invalid` first of all.

    Many tournaments are shared out whole, and a few by their matches. One job runs in this process.
    """
    _Run(request, 0, save_in)
    if jobs == 1:
        yield from (_play(request, save_in, number) for number in range(count))
        return
    with process_pool(jobs, [*_command(request), "--count", count]) as pool:
        if count < 2 * jobs:
            for number in range(count):
                run = _Run(request, number, save_in)
                for share in run.play_in(pool, jobs):
                    progress((number + share) / count)
                yield run.played
            return
        chunk = max(1, min(_MOST_IN_A_CHUNK, count // (8 * jobs)))
        played = pool.map(partial(_play, request, save_in), range(count), chunksize=chunk)
        for done, each in enumerate(played, 1):
            progress(done / count)
            yield each


class _Run:
    """One tournament that is being played."""

    def __init__(self, first: CreateTournament, number: int, save_in: Path | None) -> None:
        self._seed, self._save_in = (first.seed or 0) + number, save_in
        self._request = first.model_copy(update={"seed": self._seed})
        self._tournament = Tournament.create(self._request, catalog.games(), bot_registry())
        self._bracket = self._tournament.start()

    @property
    def played(self) -> Played:
        return Played(self._seed, self._tournament.title, self._tournament.names, self._bracket)

    def play_here(self) -> None:
        while pairings := self._bracket.open_pairings():
            self._record(pairings[0], self._match(_next_key(pairings[0]))())

    def play_in(self, pool: Executor, jobs: int) -> Iterator[float]:
        """Keep every worker busy, and yield the share of the pairings that are decided."""
        bracket, futures = self._bracket, dict[_Key, Future[_Finished]]()
        total = len(bracket.pairings) + 3 * len(bracket.groups) * (bracket.plan.format == "groups")
        while not bracket.over:
            running = [future for future in futures.values() if not future.done()]
            for certain, most in ((True, 2 * jobs), (False, jobs)):
                new = (key for key in self._matches_ahead(certain=certain) if key not in futures)
                for key in islice(new, max(most - len(running), 0)):
                    futures[key] = pool.submit(self._match(key))
                    running.append(futures[key])
            wait(running, return_when=FIRST_COMPLETED)
            while ready := [
                pairing
                for pairing in bracket.open_pairings()
                if (future := futures.get(_next_key(pairing))) and future.done()
            ]:
                for pairing in ready:
                    self._record(pairing, futures.pop(_next_key(pairing)).result())
            for key in [key for key in futures if bracket.pairings[key[0]].places]:
                futures.pop(key).cancel()
            first_open = min((each.number for each in bracket.open_pairings()), default=total)
            yield first_open / max(total, bracket.count - 1, len(bracket.pairings))

    def _matches_ahead(self, *, certain: bool) -> Iterator[_Key]:
        """Yield the unplayed matches whose sides are known: those that are sure to be needed, or
        else the rest of each series, which idle workers play in case they are."""
        bracket, best_of = self._bracket, self._bracket.plan.best_of
        for pairing in islice(bracket.pairings, bracket.open_pairings()[0].number, None):
            sure = max(len(pairing.results) + 1, best_of // 2 + 1)
            indexes = range(len(pairing.results), sure) if certain else range(sure, best_of)
            yield from ((pairing.number, index) for index in indexes if not pairing.places)

    def _match(self, key: _Key) -> Callable[[], _Finished]:
        """Return a function that plays a match. Earlier results do not change its terms."""
        number, index = key
        pairing = self._bracket.pairings[number]
        earlier = [MatchResult(seats=[], ranks=[], score=[])] * index
        game = catalog.find_game(pairing.game)
        terms = self._tournament.next_match(replace(pairing, results=earlier), game)
        match_id = f"seed{self._seed}-{number + 1:03}-{index + 1}"
        return partial(_play_match, terms, match_id, _command(self._request), bool(self._save_in))

    def _record(self, pairing: Pairing, finished: _Finished) -> None:
        ranks, score, replay = finished
        if replay and self._save_in:
            replay.save_in(self._save_in)
        result = MatchResult(seats=pairing.next_seats, ranks=ranks, score=score)
        self._bracket.record(pairing.number, result)


def _next_key(pairing: Pairing) -> _Key:
    return pairing.number, len(pairing.results)


def _play(request: CreateTournament, save_in: Path | None, number: int) -> Played:
    run = _Run(request, number, save_in)
    run.play_here()
    return run.played


def _play_match(terms: MatchTerms, match_id: str, command: list[object], save: bool) -> _Finished:
    match, header = start_match(terms, catalog.find_game(terms.game), match_id)
    levels, name = [level or "" for level in terms.levels], " against ".join(terms.names)
    transcript = play_with_bots(match, levels, name, command, record=save)
    assert match.result
    replay = transcript.replay(header, match.dice.key) if save else None
    return match.result.ranks_of(len(terms.names)), match.result.score, replay


def _command(request: CreateTournament) -> list[object]:
    """Return the `playhall` arguments that repeat a tournament in one process, for a debugger."""
    flags = {
        "--entrants": ",".join(request.entrants),
        "--preset": request.preset,
        "--format": request.format,
        "--best-of": request.best_of,
    }
    given = [(flag, value) for flag, value in flags.items() if value]
    given += [("--set", f"{key}={value}") for key, value in request.options.items()]
    games = ",".join(request.games)
    return ["tournament", games, *chain(*given), "--seed", request.seed, "--jobs", 1]
