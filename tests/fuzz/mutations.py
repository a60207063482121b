"""Mutates one part of a msgpack value. Mutated raw bytes seldom get past the unpacker."""

import msgpack

EDGE_VALUES = [
    None, True, 0, -1, 1, 7, 2**63 - 1, 2**64 - 1, -(2**63), 0.5, 1e308, float("nan"), float("inf"),
    "", "\x1b[2J\n", "ç" * 3000, "../x", b"", bytes(32), [], {}, [[]], {"type": None}, {b"k": 1},
    msgpack.ExtType(1, b""), msgpack.Timestamp(1),
]  # fmt: skip


def mutate(packed, rng):
    """Return `packed` with one part changed.

    Raises `ValueError` or `TypeError` if it is not msgpack.
    """
    root = [msgpack.unpackb(packed)]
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
            container[key] = msgpack.unpackb(msgpack.packb(other[its_key]))
        case _:
            container[key] = rng.choice(EDGE_VALUES)
    return msgpack.packb(root[0])
