"""Reads from a server's certificate what a client needs in order to recognise that server.

`cryptography` is imported late, because plain TCP and offline play never need it.
"""

import hashlib
from datetime import datetime


def fingerprint(certificate_der: bytes) -> str:
    """Return the SHA-256 of the public key, which survives a renewal that keeps the key."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    key = x509.load_der_x509_certificate(certificate_der).public_key()
    return hashlib.sha256(
        key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    ).hexdigest()


def is_self_signed(certificate_der: bytes) -> bool:
    from cryptography import x509

    certificate = x509.load_der_x509_certificate(certificate_der)
    return certificate.issuer == certificate.subject


def names_of(certificate_der: bytes) -> list[str]:
    """Return the host names and IP addresses that the certificate lists."""
    from cryptography import x509

    extensions = x509.load_der_x509_certificate(certificate_der).extensions
    try:
        listed = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return []
    names = [name.lower() for name in listed.get_values_for_type(x509.DNSName)]
    return [*names, *map(str, listed.get_values_for_type(x509.IPAddress))]


def names_host(certificate_der: bytes, host: str) -> bool:
    """Return whether the certificate lists this host name or IP address, or a wildcard for it."""
    host, names = host.rstrip("."), names_of(certificate_der)
    return host in names or f"*.{host.partition('.')[2]}" in names


def validity(certificate_der: bytes) -> tuple[datetime, datetime]:
    """Return the first and the last moment at which the certificate is valid."""
    from cryptography import x509

    certificate = x509.load_der_x509_certificate(certificate_der)
    return certificate.not_valid_before_utc, certificate.not_valid_after_utc
