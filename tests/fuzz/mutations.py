"""Changes one part of a msgpack value. Changed bytes seldom get past the unpacker."""

import msgpack

ODD = [
    None, True, 0, -1, 1, 7, 2**63 - 1, 2**64 - 1, -(2**63), 0.5, 1e308, float("nan"), float("inf"),
    "", "\x1b[2J\n", "ç" * 3000, "../x", b"", bytes(32), [], {}, [[]], {"type": None}, {b"k": 1},
    msgpack.ExtType(1, b""), msgpack.Timestamp(1),
]  # fmt: skip


def mutate(packed, rng):
    """Raises `ValueError` or `TypeError` if it is not msgpack."""
    root = [msgpack.unpackb(packed)]
    places, holders = [], [root]
    while holders:
        holder = holders.pop()
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        places += [(holder, key) for key in keys]
        holders += [holder[key] for key in keys if isinstance(holder[key], dict | list)]
    (holder, key), (other, its_key) = rng.choice(places), rng.choice(places)
    match rng.randrange(4):
        case 0 if holder is not root:
            del holder[key]
        case 1:
            holder[key] = msgpack.unpackb(msgpack.packb(other[its_key]))
        case _:
            holder[key] = rng.choice(ODD)
    return msgpack.packb(root[0])
