"""Plays a match that nobody watches at full speed, and packs it for the store.

Run as a module, it is the worker process that does this for a server. It reads each `MatchTerms`
from standard input and writes a `PlayedMatch` to standard output. Its arguments are its niceness,
and the seconds that a user's own bot has for a move.
"""

import logging
import secrets
import sys
import time
import traceback
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from playhall import catalog
from playhall.fairness import Commitment, commit
from playhall.game import AnyGame, Data, Options
from playhall.match import Match, Step
from playhall.protocol.framing import encode, pack
from playhall.protocol.limits import MAX_MATCH_BYTES
from playhall.replay import Header, unpacked_size
from playhall.variants import dump_options, header_version
from playhall_server.bots import worker
from playhall_server.bots.autoplay import play_out
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import stop_programs_when_terminated
from playhall_server.bots.references import is_reference, label_of
from playhall_server.bots.registry import BotRegistry, decide, random_bot
from playhall_server.bots.seated import SeatedBots
from playhall_server.match.recorder import Participation, StoredState
from playhall_server.store.recording import pack_record
from playhall_server.tournament.model import MatchTerms, secret_for_opening

log = logging.getLogger(__name__)

CPU_SECONDS = 600.0
"""A match that needs more CPU time than this is stopped."""


class PlayedMatch(NamedTuple):
    """A finished match, with its parts packed as the store keeps them."""

    id: str
    ranks: list[int]
    score: list[int]
    header: bytes
    result: bytes
    record: bytes


@dataclass(eq=False)
class MatchJob:
    """A request to play a match in the background."""

    tournament: str
    pairing: int
    terms: MatchTerms
    origin: str | None
    """The address whose CPU budget pays for it."""
    played: PlayedMatch | None = None
    """This stays `None` if the match could not be played."""
    cpu_seconds: float = 0.0


def start_match(terms: MatchTerms, game: AnyGame, match_id: str) -> tuple[Match, Header]:
    options: Options = game.parse_options(terms.options, "tournament")
    secret = secret_for_opening(game, options, len(terms.levels), terms.secret)
    dumped = dump_options(game, options)
    header = Header(
        id=match_id,
        game=game.key,
        version=header_version(game, dumped),
        options=dumped,
        names=terms.names,
        levels=[level and label_of(level) for level in terms.levels],
        started=time.time(),
        seal=Commitment(commitment=commit(secret), shares=[], seeded=terms.seeded),
    )
    return Match.start(game, options, len(terms.levels), secret), header


def play(
    terms: MatchTerms, games: Mapping[str, AnyGame], bots: BotRegistry, move_seconds: float
) -> PlayedMatch:
    """Play a match. As in a room, a bot that fails makes a random move instead."""
    match, header = start_match(terms, games[terms.game], secrets.token_hex(8))
    levels, failed, stalled = [level or "" for level in terms.levels], set[int](), set[int]()

    def move(seat: int) -> Step:
        try:
            if seat not in stalled:
                return seated.move(seat)
        except BotFailure as failure:
            if seat not in failed and is_reference(levels[seat]):
                log.warning("The bot %s failed. %s\n%s", levels[seat], failure, failure.details)
            failed.add(seat)
            stalled.update([seat] * failure.stalled)
        except Exception:
            failed.add(seat)
        return match.act(seat, decide(random_bot, match))

    with SeatedBots(match, levels, bots, move_seconds) as seated:
        transcript = play_out(match, move, record=True, hear=seated.hear)
    steps = list(map(pack, transcript.steps))
    if (size := sum(map(unpacked_size, steps))) > MAX_MATCH_BYTES:
        raise ValueError("the match is too long for one replay")
    assert match.result
    serials, conduct = [0] * (len(levels) or 1), Participation([], match.went_out)
    state = StoredState(match.save(), match.dice.key, serials, match.ticks, conduct, size)
    result: Data | None = transcript.steps[-1].result
    record = pack_record(steps, transcript.poses, pack(state))
    ranks = match.result.ranks_of(len(terms.names))
    return PlayedMatch(header.id, ranks, match.result.score, pack(header), pack(result), record)


def main(niceness: int, move_seconds: float) -> None:
    stop_programs_when_terminated()
    bots = BotRegistry(trust_any=True)

    def answer(fields: list[Any]) -> bytes:
        """Return the match or else a traceback, with the CPU time that it took."""
        started = time.process_time()
        played: PlayedMatch | str
        try:
            with worker.cpu_limited(CPU_SECONDS):
                played = play(MatchTerms(*fields), catalog.games(), bots, move_seconds)
        except (Exception, SystemExit):
            played = traceback.format_exc()
        return encode([played, time.process_time() - started])

    worker.serve(answer, niceness)


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
