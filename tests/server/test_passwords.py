"""The hash of a room's password. Every other test makes it with a lower cost."""

import hashlib

from playhall_server import passwords
from playhall_server.passwords import PasswordHash
from tests.support.cheap_passwords import REAL_COST


def test_a_password_is_hashed_with_scrypt_and_32_mb(monkeypatch):
    monkeypatch.setattr(passwords, "COST", REAL_COST)
    stored = PasswordHash.of("tea")
    work = {"n": 32_768, "r": 8, "p": 1, "maxmem": 1 << 26, "dklen": 32}
    assert stored.digest == hashlib.scrypt(b"tea", salt=stored.salt, **work)
