"""Prints a hash of all that a random match shows, with this checkout or with the last release.

python -m tests.compat.random_match GAME SEATS OPTIONS_AS_JSON MATCHES
"""

import hashlib
import json
import sys
from random import Random

from playhall import Refused
from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.match import Match

ODD_VALUES = (True, None, -1, 0, 1, 2, 99, 1.0, 1e300, "1", "OCA", "NAW", "XYZ")


def start(key, seed, seats=None, options=None):
    """The release has no `new_match`, which does the same."""
    game = find_game(key)
    chosen = game.parse_options(options or {}, "unattended")
    return Match.start(game, chosen, seats or game.default_seats, key_from_seed(seed))


def attempt(match, seen, rng):
    """Return a seat and an action, which is as often as not stale, spoilt or out of turn."""
    seat, action = match.to_move, rng.choice(match.legal())
    seen.append(action)
    match rng.randrange(8):
        case 0 | 1:
            return seat, rng.choice(seen)
        case 2 | 3:
            field = rng.choice([*list(action)[1:], "stray"])
            return seat, {**action, field: rng.choice(ODD_VALUES)}
        case 4:
            return rng.choice([None, seat + 1]), action
    return seat, action


def digest(key, seed, seats=None, options=None):
    """Return a hash of one match's legal actions, events, refusals, views and dice."""
    rng, match, seen, shown = Random(seed), start(key, seed, seats, options), [], hashlib.sha256()
    while not match.result:
        try:
            outcome = match.act(*attempt(match, seen, rng)).events
        except Refused as refusal:
            outcome = refusal.code, refusal.message
        now = [outcome, match.legal(), match.out, match.view(), match.dice.drawn()]
        shown.update(json.dumps(now).encode())
    return shown.hexdigest()


if __name__ == "__main__":
    key, *arguments = sys.argv[1:]
    seats, options, matches = map(json.loads, arguments)
    print(*(digest(key, seed, seats, options) for seed in range(matches)))
