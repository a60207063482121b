"""Makes a server a node of the hall in a database."""

from playhall_server.config.database_url import DatabaseUrl
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.net.tls import FILE_NAME, ServerCertificate, generate
from playhall_server.passwords import COST, PasswordHash
from playhall_server.store import StoreError
from playhall_server.store.postgres.lease import Lease, NodeInfo
from playhall_server.store.postgres.store import PostgresStore

SHARED_SETTINGS = (
    "tls",
    "creators",
    "exhibitions",
    "ratings",
    "abandon_after",
    "rest_for",
    "keep_for",
    "keep_names_for",
    "max_store_mb",
)
"""All nodes must agree on these and on the password. Otherwise one node could expose or
delete what belongs to all."""
_FIXED_SALT = PasswordHash(b"a hall's password", COST, b"")


def node_info(hall: Hall, address: str) -> NodeInfo:
    """Return what this node tells the others about itself."""
    terms = {name: _as_text(getattr(hall.settings, name)) for name in SHARED_SETTINGS}
    password = hall.settings.password
    terms["password"] = (
        PasswordHash.of(password.get_secret_value(), _FIXED_SALT).digest.hex() if password else ""
    )
    return NodeInfo(address, terms, {key: game.version for key, game in hall.games.items()})


def _as_text(setting: list[str] | float | None) -> str:
    if isinstance(setting, list):
        return ",".join(sorted(set(setting)))
    return str(setting if setting is None else float(setting))


def join(url: DatabaseUrl, info: NodeInfo) -> PostgresStore:
    """Connect and take a lease. It blocks, and raises `StoreError`."""
    lease = Lease(url, info)
    try:
        lease.take()
        return PostgresStore(lease)
    except StoreError:
        lease.connection.close()
        raise


def load_certificate(settings: Settings, store: PostgresStore) -> ServerCertificate:
    """Return the hall's certificate, which the first node to ask creates."""
    pem = store.get_value(FILE_NAME) or store.set_if_absent(FILE_NAME, generate())
    return ServerCertificate.of(settings, pem)
