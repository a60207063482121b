"""The server's TLS identity: its host's own certificate, or `server.pem` in the data folder.

That file is made on first start, and holds a private key and a self-signed certificate. Clients pin
the key, so to lose the file is to become a stranger to everyone who has visited. The nodes of a
hall on PostgreSQL share one, as a note of that name.
"""

import logging
import os
import ssl
import stat
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

import trio

from playhall.errors import Invalid, PlayhallError
from playhall.files import write_private
from playhall.protocol.fingerprint import fingerprint
from playhall_server.config.settings import Settings

log = logging.getLogger(__name__)

FILE_NAME = "server.pem"
RENEWAL_CHECK_SECONDS = 60.0
_LIFETIME = timedelta(days=100 * 365)


class ServerCertificate:
    """Making one reads files, and raises `PlayhallError` if they cannot be used."""

    context: ssl.SSLContext
    fingerprint: str | None
    """`None` if an authority signed the certificate: the next renewal may change its key."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        """The self-signed one is in `folder`, or is made there."""
        if settings.key and not settings.certificate:
            raise Invalid("bad_setting", "A key needs its certificate: give --cert as well.")
        self._own = settings.certificate is not None
        self._certificate = settings.certificate or _self_signed(folder)
        self._key = settings.key or self._certificate
        self._load()
        if os.name == "posix" and self._key.stat().st_mode & stat.S_IROTH:
            log.warning("Anyone on this machine can read %s. Run: chmod o-r %s", *[self._key] * 2)

    @classmethod
    def of(cls, settings: Settings, pem: bytes) -> Self:
        """With that as the self-signed one. `ssl` reads only files, so it is briefly in one."""
        with tempfile.TemporaryDirectory() as folder:
            write_private(Path(folder, FILE_NAME), pem)
            return cls(settings, Path(folder))

    async def follow_renewals(self) -> None:
        while self._own:
            await trio.sleep(RENEWAL_CHECK_SECONDS)
            await trio.to_thread.run_sync(self.renew)

    def renew(self) -> None:
        """Take up files that have changed. If they are of no use, the last good ones stay."""
        if self._stamp() != self._loaded:
            pinned = self.fingerprint
            try:
                self._load()
            except PlayhallError as error:
                log.error("The old certificate stays in use. %s", error)
            else:
                log.info("Loaded the renewed certificate")
                if pinned not in (None, self.fingerprint):
                    log.warning("Its key is new, so old invites and past visitors will refuse it")

    def _stamp(self) -> list[int | None]:
        return [_modified(path) for path in (self._certificate, self._key)]

    def _load(self) -> None:
        from cryptography import x509  # Late: a server without TLS never needs it.
        from cryptography.hazmat.primitives.serialization import Encoding

        self._loaded = self._stamp()
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = ssl.TLSVersion.TLSv1_3
        context.num_tickets = 0  # No client resumes a session.
        try:
            self._key.read_bytes()  # OpenSSL does not say which file it could not open.
            leaf = x509.load_pem_x509_certificate(self._certificate.read_bytes())
            context.load_cert_chain(self._certificate, self._key, password=self._no_passphrase)
        except (ssl.SSLError, ValueError) as error:
            raise PlayhallError("bad_certificate", self._explain(error)) from None
        except OSError as error:
            raise PlayhallError(
                "bad_certificate", f"Cannot read {error.filename}: {error.strerror}."
            ) from None
        if leaf.not_valid_after_utc < datetime.now(UTC):
            log.warning("%s expired on %s", self._certificate, leaf.not_valid_after_utc.date())
        pin = fingerprint(leaf.public_bytes(Encoding.DER)) if leaf.issuer == leaf.subject else None
        self.context, self.fingerprint = context, pin

    def _no_passphrase(self) -> str:
        raise PlayhallError(
            "bad_certificate",
            f"{self._key} has a passphrase, which a server cannot be asked for. Write it without "
            "one, with `openssl pkey`.",
        )

    def _explain(self, error: Exception) -> str:
        if not self._own:
            return (
                f"{self._key} does not hold a key and a certificate. Restore it from a backup, or "
                "remove it to make a new one, which every past visitor will be warned about."
            )
        if not isinstance(error, ssl.SSLError):
            return f"{self._certificate} does not hold a certificate in PEM form."
        return f"{self._key} does not hold the key of {self._certificate}. Give that with --key."


def _modified(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return None


def _self_signed(data: Path) -> Path:
    path = data / FILE_NAME
    try:
        if not path.exists():
            write_private(path, generate())
        elif os.name == "posix" and path.stat().st_mode & 0o077:  # As after a careless copy.
            path.chmod(0o600)
    except OSError as error:
        raise PlayhallError(
            "bad_data_folder",
            f"Cannot use the data folder {data}: {error.strerror}. Choose another with --data.",
        ) from None
    return path


def generate() -> bytes:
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
