"""How a server is recognised when no authority vouches for it."""

import hashlib


def fingerprint(certificate_der: bytes) -> str:
    """The SHA-256 of a certificate's public key, which outlasts a renewal with the same key."""
    from cryptography import x509  # Late: plain TCP and offline play never need it.
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = x509.load_der_x509_certificate(certificate_der).public_key()
    return hashlib.sha256(
        key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    ).hexdigest()
