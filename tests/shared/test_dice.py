from collections import Counter
from hashlib import blake2b

from playhall.dice import Dice, key_from_seed

KEY = key_from_seed(1)


def test_a_draw_is_the_keyed_hash_of_its_stream_and_number():
    hashes = (blake2b(f"seat0:{n}".encode(), key=KEY, digest_size=8) for n in range(20))
    stream = Dice(KEY).seat(0)
    assert [stream.roll() for _ in range(20)] == [1 + int(h.hexdigest(), 16) % 6 for h in hashes]


def test_drawing_from_one_stream_does_not_move_another():
    quiet, busy = Dice(KEY), Dice(KEY)
    busy.table.shuffled(range(50))
    busy.seat(1).roll()
    busy.derive("bot")
    assert quiet.seat(0).fraction() == busy.seat(0).fraction()


def test_the_counts_and_the_key_are_the_whole_state():
    dice = Dice(KEY)
    dice.table.shuffled(range(9))
    assert Dice(KEY, dice.drawn()).table.fraction() == dice.table.fraction()


def test_a_die_is_fair():
    stream = Dice(KEY).table
    faces = Counter(stream.roll() for _ in range(60_000))
    chi_squared = sum((faces[face] - 10_000) ** 2 / 10_000 for face in range(1, 7))
    assert chi_squared < 20.5  # The 0.1% point, for five degrees of freedom.
