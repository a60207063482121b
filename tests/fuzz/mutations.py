"""Makes one small change to an input: to its bytes, or to a part of the value that they hold."""

import json
from contextlib import suppress
from copy import deepcopy

import msgpack

_PLAIN_VALUES = [
    None, True, 0, -1, 1, 7, 2**63 - 1, 2**64 - 1, -(2**63), 0.5, 1e308, float("nan"), float("inf"),
    "", "\x1b[2J\n", "ç" * 3000, "../x", "{0}", [], {}, [[]], {"type": None},
]  # fmt: skip
MSGPACK_VALUES = [
    *_PLAIN_VALUES, b"", bytes(32), {b"k": 1}, msgpack.ExtType(1, b""), msgpack.Timestamp(1),
]  # fmt: skip
JSON_VALUES = [*_PLAIN_VALUES, 10**30, 10**400, "\ud800", {"\ud800": 1}]


def mutate_bytes(data, rng):
    mutant = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(mutant) + 1)
        mutant[start : start + rng.randrange(4)] = rng.randbytes(rng.randrange(4))
    return bytes(mutant)


def mutate_value(data, rng):
    """Return msgpack or a line of JSON with one part changed, or `None` if it is neither.

    Changed bytes seldom get past the decoder of either.
    """
    with suppress(ValueError, TypeError, RecursionError):
        return msgpack.packb(_changed(msgpack.unpackb(data), MSGPACK_VALUES, rng))
    with suppress(ValueError, RecursionError):
        return json.dumps(_changed(json.loads(data), JSON_VALUES, rng)).encode() + b"\n"
    return None


def _changed(value, edge_values, rng):
    root = [value]
    places, containers = [], [root]
    while containers:
        container = containers.pop()
        keys = list(container) if isinstance(container, dict) else range(len(container))
        places += [(container, key) for key in keys]
        containers += [container[key] for key in keys if isinstance(container[key], dict | list)]
    (container, key), (other, its_key) = rng.choice(places), rng.choice(places)
    match rng.randrange(4):
        case 0 if container is not root:
            del container[key]
        case 1:
            container[key] = deepcopy(other[its_key])
        case _:
            container[key] = rng.choice(edge_values)
    return root[0]
