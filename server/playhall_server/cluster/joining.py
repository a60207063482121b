"""Makes a server a node of the hall in a database."""

from playhall_server.config import Settings
from playhall_server.core.hall import Hall
from playhall_server.database_url import DatabaseUrl
from playhall_server.passwords import COST, Hashed
from playhall_server.shell.certificate import FILE_NAME, Identity, generate
from playhall_server.store import StoreError
from playhall_server.store.database import Database
from playhall_server.store.lease import Lease, Offer
from playhall_server.store.postgres import PostgresStore

SHARED = ("tls", "creators", "exhibitions", "ratings", "abandon_after", "rest_for", "keep_for")
"""With the password, the settings by which one node could open up or delete what is everyone's."""
_LIKE = Hashed(b"a hall's password", COST, b"")


def offer(hall: Hall, address: str) -> Offer:
    terms = {name: _plainly(getattr(hall.settings, name)) for name in SHARED}
    password = hall.settings.password
    terms["password"] = (
        Hashed.of(password.get_secret_value(), _LIKE).digest.hex() if password else ""
    )
    return Offer(address, terms, {key: game.version for key, game in hall.games.items()})


def _plainly(setting: list[str] | float | None) -> str:
    if isinstance(setting, list):
        return ",".join(sorted(set(setting)))
    return str(setting if setting is None else float(setting))


def join(url: DatabaseUrl, offer: Offer) -> PostgresStore:
    """It blocks, and raises `StoreError`."""
    database = Database(url)
    lease = Lease(database, offer)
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
