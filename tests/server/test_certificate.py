import os
import stat
from datetime import UTC, datetime, timedelta

import pytest

from playhall import PlayhallError
from playhall_server.config.settings import Settings
from playhall_server.net.tls import ServerCertificate
from tests.support.authority import Authority


def test_a_renewed_certificate_is_taken_up_and_a_broken_one_is_not(tmp_path, caplog):
    authority = Authority(tmp_path)
    certificate, key = authority.issue("localhost")
    identity = ServerCertificate(Settings(certificate=certificate, key=key), tmp_path)
    first = identity.context
    certificate.write_text("half written")
    os.utime(certificate, (1, 1))
    identity.renew()
    assert identity.context is first and "old certificate stays" in caplog.text
    authority.issue("localhost")
    identity.renew()
    assert identity.context is not first


@pytest.mark.parametrize(
    ("files", "passphrase", "words"),
    [
        (("chain.pem", "gone.pem"), None, "Cannot read .*gone.pem"),
        (("chain.pem", None), None, "does not hold the key.*--key"),
        (("root.pem", "key.pem"), None, "does not hold the key"),
        (("key.pem", "chain.pem"), None, "key.pem does not hold a certificate"),
        (("chain.pem", "key.pem"), b"secret", "has a passphrase"),
        ((None, "key.pem"), None, "give --cert"),
    ],
)
def test_the_wrong_files_are_named(tmp_path, files, passphrase, words):
    Authority(tmp_path).issue("localhost", passphrase)
    certificate, key = (name and tmp_path / name for name in files)
    with pytest.raises(PlayhallError, match=words):
        ServerCertificate(Settings(certificate=certificate, key=key), tmp_path)


@pytest.mark.linux
def test_a_key_that_was_copied_carelessly_is_made_private_again(tmp_path):
    pin = ServerCertificate(Settings(), tmp_path).fingerprint
    (tmp_path / "server.pem").chmod(0o644)
    assert ServerCertificate(Settings(), tmp_path).fingerprint == pin
    assert stat.S_IMODE((tmp_path / "server.pem").stat().st_mode) == 0o600


def test_the_host_is_warned_daily_from_two_weeks_before_it_expires(tmp_path, caplog):
    certificate, key = Authority(tmp_path).issue("localhost", days=30)
    identity, now = (
        ServerCertificate(Settings(certificate=certificate, key=key), tmp_path),
        datetime.now(UTC),
    )
    for days in (15, 17, 17, 18, 31):
        identity.warn_of_expiry(now + timedelta(days))
    verbs = [line.split()[1] for line in caplog.messages]
    assert verbs == ["expires", "expires", "expired"]
    assert f"on {(now + timedelta(30)).date()}" in caplog.messages[0]
