"""The server's TLS certificate: one that the host supplies, or `server.pem` in the data folder.

`server.pem` is created on first start, and holds a private key and a self-signed certificate.
Clients pin the key, so if the file is lost, no client that has connected before will trust the
server. The nodes of a hall on PostgreSQL share one, which is stored under that name in `notes`.
"""

import logging
import os
import ssl
import stat
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Self

import trio

from playhall.errors import Invalid, PlayhallError
from playhall.files import write_private
from playhall.i18n import gettext
from playhall.protocol.fingerprint import fingerprint
from playhall_server.config.settings import Settings

log = logging.getLogger(__name__)

FILE_NAME = "server.pem"
RENEWAL_CHECK_SECONDS = 60.0
EXPIRY_NOTICE = timedelta(days=14)
_LIFETIME = timedelta(days=100 * 365)


class ServerCertificate:
    """A certificate and its key, loaded into a TLS context."""

    context: ssl.SSLContext
    fingerprint: str | None
    """The key's fingerprint, or `None` if a CA signed it, since a renewal may change that key."""
    _expires: datetime
    _warned_on: date | None

    def __init__(self, settings: Settings, folder: Path) -> None:
        """Load the files, or raise `PlayhallError` if they cannot be used.

        If the settings name no certificate, the self-signed one in `folder` is used, and is created
        if it is missing.
        """
        if settings.key and not settings.certificate:
            raise Invalid("bad_setting", "A key needs its certificate: give --cert as well.")
        self._host_supplied = settings.certificate is not None
        self._certificate = settings.certificate or _self_signed(folder)
        self._key = settings.key or self._certificate
        self._load()
        if os.name == "posix" and self._key.stat().st_mode & stat.S_IROTH:
            log.warning("Anyone on this machine can read %s. Run: chmod o-r %s", *[self._key] * 2)

    @classmethod
    def of(cls, settings: Settings, pem: bytes) -> Self:
        """Load the certificate, with `pem` as the self-signed one.

        `ssl` reads only from files, so `pem` is briefly written to a temporary one.
        """
        with tempfile.TemporaryDirectory() as folder:
            write_private(Path(folder, FILE_NAME), pem)
            return cls(settings, Path(folder))

    async def follow_renewals(self) -> None:
        """Reload a certificate that the host supplied whenever its files change."""
        while self._host_supplied:
            await trio.sleep(RENEWAL_CHECK_SECONDS)
            await trio.to_thread.run_sync(self.renew)
            self.warn_of_expiry(datetime.now(UTC))

    def warn_of_expiry(self, now: datetime) -> None:
        """Warn once a day, from two weeks before the certificate expires."""
        if now >= self._expires - EXPIRY_NOTICE and self._warned_on != now.date():
            self._warned_on, verb = now.date(), "expires" if now <= self._expires else "expired"
            log.warning(
                "%s %s on %s. Renew it, since players cannot join once it has.",
                self._certificate, verb, self._expires.date(),
            )  # fmt: skip

    def renew(self) -> None:
        """Reload the files if they have changed. If they are unusable, keep the old certificate."""
        if self._mtimes() != self._loaded_mtimes:
            pinned = self.fingerprint
            try:
                self._load()
            except PlayhallError as error:
                log.error("The old certificate stays in use. %s", error)
            else:
                log.info("Loaded the renewed certificate")
                if pinned not in (None, self.fingerprint):
                    log.warning("Its key is new, so old invites and past visitors will refuse it")

    def _mtimes(self) -> list[int | None]:
        return [_mtime(path) for path in (self._certificate, self._key)]

    def _load(self) -> None:
        from cryptography import x509  # Imported late: a server without TLS never needs it.
        from cryptography.hazmat.primitives.serialization import Encoding

        self._loaded_mtimes = self._mtimes()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        context.num_tickets = 0  # No client resumes a session.
        try:
            self._key.read_bytes()  # OpenSSL does not say which file it could not open.
            leaf = x509.load_pem_x509_certificate(self._certificate.read_bytes())
            context.load_cert_chain(self._certificate, self._key, password=self._refuse_passphrase)
        except (ssl.SSLError, ValueError) as error:
            raise PlayhallError("bad_certificate", self._explain(error)) from None
        except OSError as error:
            raise PlayhallError(
                "bad_certificate",
                gettext(
                    "Cannot read {path}: {reason}.", path=error.filename, reason=error.strerror
                ),
            ) from None
        self._expires, self._warned_on = leaf.not_valid_after_utc, None
        self.warn_of_expiry(datetime.now(UTC))
        pin = fingerprint(leaf.public_bytes(Encoding.DER)) if leaf.issuer == leaf.subject else None
        self.context, self.fingerprint = context, pin

    def _refuse_passphrase(self) -> str:
        raise PlayhallError(
            "bad_certificate",
            f"{self._key} has a passphrase, which a server cannot be asked for. Write it without "
            "one, with `openssl pkey`.",
        )

    def _explain(self, error: Exception) -> str:
        if not self._host_supplied:
            return gettext(
                "{path} does not hold a key and a certificate. Restore it from a backup, or "
                "remove it to make a new one, which every past visitor will be warned about.",
                path=self._key,
            )
        if not isinstance(error, ssl.SSLError):
            return f"{self._certificate} does not hold a certificate in PEM form."
        return f"{self._key} does not hold the key of {self._certificate}. Give that with --key."


def _mtime(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _self_signed(data: Path) -> Path:
    path = data / FILE_NAME
    try:
        if not path.exists():
            write_private(path, generate())
        # A careless copy may have loosened its permissions.
        elif os.name == "posix" and path.stat().st_mode & 0o077:
            path.chmod(0o600)
    except OSError as error:
        raise PlayhallError(
            "bad_data_folder",
            gettext(
                "Cannot use the data folder {folder}: {reason}. Choose another with --data.",
                folder=data,
                reason=error.strerror,
            ),
        ) from None
    return path


def generate() -> bytes:
    """Return a new private key and its self-signed certificate, as PEM."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Playhall")])
    yesterday = datetime.now(UTC) - timedelta(days=1)
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=yesterday,
        not_valid_after=yesterday + _LIFETIME,
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return private + certificate.public_bytes(pem)
