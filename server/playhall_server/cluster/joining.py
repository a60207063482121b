"""Makes a server a node of the hall in a database."""

from playhall_server.certificate import FILE_NAME, Identity, generate
from playhall_server.config import Settings
from playhall_server.database_url import DatabaseUrl
from playhall_server.store import StoreError
from playhall_server.store.database import Database
from playhall_server.store.lease import Lease
from playhall_server.store.postgres import PostgresStore


def join(url: DatabaseUrl, address: str) -> PostgresStore:
    """It blocks, and raises `StoreError`."""
    database = Database(url)
    lease = Lease(database, address)
    try:
        lease.take()
    except StoreError:
        database.close()
        raise
    return PostgresStore(database, lease)


def identify(settings: Settings, store: PostgresStore) -> Identity:
    """The first node makes the hall's certificate."""
    pem = store.note(FILE_NAME) or store.keep_note(FILE_NAME, generate())
    return Identity.of(settings, pem)
