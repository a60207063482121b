"""A finished replay, which is then reviewed, shown from a seat, and played on from."""

import json
from contextlib import suppress
from functools import cache

import msgpack

from playhall import new_match, review_match
from playhall.errors import PlayhallError
from playhall.fairness import Commitment, commit
from playhall.positions import as_seen_by, position_for
from playhall.protocol.framing import pack
from playhall.replay import Header, Replay, StepRecord
from playhall.variants import header_version
from tests.fuzz.targets.replay import replay_in


@cache
def seeds():
    beginnings = ({}, {"continues": "0", "continues_at": 9})
    games = ("atwar", "domination", "kale")
    return [_short_match(game, beginning) for game in games for beginning in beginnings]


def _short_match(game, beginning):
    """Return the body of a replay that has two moves, after which seat 0 resigns."""
    match, options = new_match(game, 2, seed=1), {"limit": True}
    steps = [StepRecord.of(match)]
    steps += [StepRecord.of(match, match.act(match.to_move, match.legal()[0])) for _ in range(2)]
    steps.append(StepRecord.of(match, match.resign(0)))
    header = Header(
        id="1", game=game, version=header_version(match.game, options), options=options,
        names=["Ada", "Bo"], levels=[None, "easy"], started=0.0,
        seal=Commitment(commitment=commit(match.dice.key), shares=[]), **beginning,
    )  # fmt: skip
    replay = Replay(header=header, steps=steps, poses=[], secret=match.dice.key)
    return msgpack.packb(replay, default=vars)


def read(data):
    if not (replay := replay_in(data)):
        return False
    uses, done = (_review, lambda each: as_seen_by(each, 0), _play_on), 0
    for use in uses:
        with suppress(PlayhallError):
            use(replay)
            done += 1
    return done == len(uses)


def _review(replay):
    review = review_match(replay)
    assert review.biggest(3) and json.dumps(review.as_json(), allow_nan=False)


def _play_on(replay):
    assert pack(position_for(replay, 1, ["me", "easy"]))
