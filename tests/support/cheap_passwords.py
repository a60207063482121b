"""Makes a password's hash take a millisecond, and not a tenth of a second."""

from playhall_server import passwords

REAL_COST = passwords.COST


def use_cheap_hashes():
    passwords.COST = 8
