"""The server's TLS identity: `server.pem` in the data folder, made on first start.

It holds the private key and a self-signed certificate. Clients pin the key, so to lose the file
is to become a stranger to everyone who has visited.
"""

import ssl
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from playhall.errors import PlayhallError
from playhall.files import write_private
from playhall.protocol.fingerprint import fingerprint

FILE_NAME = "server.pem"
_LIFETIME = timedelta(days=100 * 365)


@dataclass(frozen=True)
class Identity:
    context: ssl.SSLContext
    fingerprint: str


def load_identity(data: Path) -> Identity:
    path = data / FILE_NAME
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # No client resumes a session.
    try:
        if not path.exists():
            write_private(path, _generate())
        context.load_cert_chain(path)
        pem = path.read_text(encoding="ascii")
        certificate = pem[pem.index(ssl.PEM_HEADER) : pem.index(ssl.PEM_FOOTER)] + ssl.PEM_FOOTER
    except (ssl.SSLError, ValueError):
        raise PlayhallError(
            "bad_certificate",
            f"{path} does not hold a key and a certificate. Restore it from a backup, or remove "
            "it to make a new one, which every past visitor will be warned about.",
        ) from None
    except OSError as error:
        raise PlayhallError(
            "bad_data_folder",
            f"Cannot use the data folder {data}: {error.strerror}. Choose another with --data.",
        ) from None
    return Identity(context, fingerprint(ssl.PEM_cert_to_DER_cert(certificate)))


def _generate() -> bytes:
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
