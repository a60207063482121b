"""A certificate authority of the test's own."""

import os
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

PEM = serialization.Encoding.PEM
SIGNS_CERTIFICATES = x509.KeyUsage(*[False] * 5, True, True, False, False)


def _general_name(host):
    return x509.IPAddress(ip_address(host)) if host[0].isdigit() else x509.DNSName(host)


class Authority:
    def __init__(self, folder):
        self._folder, self._key = folder, ec.generate_private_key(ec.SECP256R1())
        root = self._sign("Root", self._key, x509.BasicConstraints(True, None), SIGNS_CERTIFICATES)
        (folder / "root.pem").write_bytes(root)
        self.trusting = os.environ | {"SSL_CERT_FILE": str(folder / "root.pem")}
        """The environment of a process that trusts it."""

    def issue(self, host, passphrase=None, also=(), days=1):
        """Writes over the last. Returns the certificate's file and the key's."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate, key_file = self._folder / "chain.pem", self._folder / "key.pem"
        names = x509.SubjectAlternativeName([_general_name(each) for each in (host, *also)])
        certificate.write_bytes(self._sign(host, key, names, days=days))
        locked = passphrase and serialization.BestAvailableEncryption(passphrase)
        key_file.touch(0o600)
        key_file.write_bytes(
            key.private_bytes(
                PEM, serialization.PrivateFormat.PKCS8, locked or serialization.NoEncryption()
            )
        )
        return certificate, key_file

    def _sign(self, name, key, *extensions, days=1):
        builder = x509.CertificateBuilder(
            issuer_name=x509.Name.from_rfc4514_string("CN=Root"),
            subject_name=x509.Name.from_rfc4514_string(f"CN={name}"),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=datetime.now(UTC) - timedelta(days=9),
            not_valid_after=datetime.now(UTC) + timedelta(days=days),
        )
        for extension in (
            *extensions,
            x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
            x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()),
        ):
            builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
        return builder.sign(self._key, hashes.SHA256()).public_bytes(PEM)
