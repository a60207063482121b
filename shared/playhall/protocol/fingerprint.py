"""Reads from a server's certificate what a client needs in order to recognise that server.

`cryptography` is imported late, because plain TCP and offline play never need it.
"""

import hashlib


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


def names_host(certificate_der: bytes, host: str) -> bool:
    """Return whether the certificate lists this host name or IP address, or a wildcard for it."""
    from cryptography import x509

    extensions = x509.load_der_x509_certificate(certificate_der).extensions
    try:
        listed = extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except x509.ExtensionNotFound:
        return False
    host = host.rstrip(".")
    names = {name.lower() for name in listed.get_values_for_type(x509.DNSName)}
    addresses = map(str, listed.get_values_for_type(x509.IPAddress))
    return host in names or f"*.{host.partition('.')[2]}" in names or host in addresses
