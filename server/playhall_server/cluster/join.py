"""Makes a server a node of the hall in a database."""

from playhall_server.config.database_url import DatabaseUrl
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.net.tls import FILE_NAME, ServerCertificate, generate
from playhall_server.passwords import COST, PasswordHash
from playhall_server.store import StoreError
from playhall_server.store.postgres.connection import Connection
from playhall_server.store.postgres.lease import Lease, NodeInfo
from playhall_server.store.postgres.store import PostgresStore

SHARED = ("tls", "creators", "exhibitions", "ratings", "abandon_after", "rest_for", "keep_for")
"""With the password, the settings by which one node could open up or delete what is everyone's."""
_LIKE = PasswordHash(b"a hall's password", COST, b"")


def offer(hall: Hall, address: str) -> NodeInfo:
    terms = {name: _plainly(getattr(hall.settings, name)) for name in SHARED}
    password = hall.settings.password
    terms["password"] = (
        PasswordHash.of(password.get_secret_value(), _LIKE).digest.hex() if password else ""
    )
    return NodeInfo(address, terms, {key: game.version for key, game in hall.games.items()})


def _plainly(setting: list[str] | float | None) -> str:
    if isinstance(setting, list):
        return ",".join(sorted(set(setting)))
    return str(setting if setting is None else float(setting))


def join(url: DatabaseUrl, offer: NodeInfo) -> PostgresStore:
    """It blocks, and raises `StoreError`."""
    database = Connection(url)
    lease = Lease(database, offer)
    try:
        lease.take()
    except StoreError:
        database.close()
        raise
    return PostgresStore(database, lease)


def identify(settings: Settings, store: PostgresStore) -> ServerCertificate:
    """The first node makes the hall's certificate."""
    pem = store.note(FILE_NAME) or store.keep_note(FILE_NAME, generate())
    return ServerCertificate.of(settings, pem)
