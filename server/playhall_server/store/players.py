"""What a store keeps about players: their names, addresses, extra tokens and transfer codes.

A function that writes must be called through `Store.change`. Times are in seconds since 1970.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from playhall.text import skeleton
from playhall_server.names import FORMER_PLAYER
from playhall_server.store import results
from playhall_server.store.base import Database

ADDRESSES_KEPT = 4
LOGINS_KEPT = 8


class Visit(NamedTuple):
    """A record that a player was connected at some time, under some name."""

    player: str
    name: str
    address: str | None
    time: float
    played: bool = False
    claims: bool = False
    """Whether the name becomes theirs, if it is free."""


class KnownPlayer(NamedTuple):
    player: str
    name: str
    """The name that they own, or else the one that they last used."""
    since: float
    played: bool


_KNOWN = "SELECT player, coalesce(owned, name), first_seen, played FROM players"


def known(database: Database, player: str) -> KnownPlayer | None:
    rows = database.rows(f"{_KNOWN} WHERE player = ?", player)
    return KnownPlayer(*rows[0]) if rows else None


def named(database: Database, name: str, most: int = 5) -> list[KnownPlayer]:
    """Return the owner of a name or, if it has none, the latest players who have used it."""
    key = skeleton(name)
    rows = database.rows(f"{_KNOWN} WHERE owned_key = ?", key) or database.rows(
        f"{_KNOWN} WHERE name_key = ? ORDER BY last_seen DESC LIMIT ?", key, most
    )
    return [KnownPlayer(*row) for row in rows]


def owners(database: Database, names: Sequence[str], seen_after: float) -> dict[str, str]:
    """Return the owners of these names by skeleton, except those who have been away too long."""
    query = f"""SELECT owned_key, player FROM players
        WHERE owned_key IN ({", ".join("?" * len(names)) or "NULL"}) AND last_seen > ?"""
    return dict(database.rows(query, *map(skeleton, names), seen_after))


def addresses(database: Database, player: str) -> list[str]:
    query = "SELECT address FROM addresses WHERE player = ? ORDER BY seen DESC"
    return [address for (address,) in database.rows(query, player)]


def record_visits(database: Database, visits: Iterable[Visit], kept_for: float) -> None:
    """Store these visits. A name is free once its owner has been away for `kept_for` seconds."""
    for visit in visits:
        player, key = visit.player, skeleton(visit.name)
        database.rows(
            """INSERT INTO players VALUES (?, ?, ?, NULL, NULL, ?, ?, ?) ON CONFLICT (player)
            DO UPDATE SET name = excluded.name, name_key = excluded.name_key,
                last_seen = excluded.last_seen, played = players.played OR excluded.played""",
            player, visit.name, key, visit.time, visit.time, visit.played,
        )  # fmt: skip
        if visit.address:
            database.rows(
                """INSERT INTO addresses VALUES (?, ?, ?)
                ON CONFLICT (player, address) DO UPDATE SET seen = excluded.seen""",
                player, visit.address, visit.time,
            )  # fmt: skip
            _keep_latest(database, "addresses", "address", player, ADDRESSES_KEPT)
        if visit.claims:
            _claim(database, player, visit.name, visit.time - kept_for)


def _claim(database: Database, player: str, name: str, seen_after: float) -> None:
    query = "SELECT player, last_seen FROM players WHERE owned_key = ? AND player <> ?"
    for owner, last_seen in database.rows(query, skeleton(name), player):
        if last_seen > seen_after:
            return
        release_name(database, owner)
    statement = "UPDATE players SET owned = ?, owned_key = ? WHERE player = ?"
    database.rows(statement, name, skeleton(name), player)
    database.rows("UPDATE ratings SET name = ? WHERE player = ?", name, player)


def release_name(database: Database, player: str) -> None:
    """Take a player's name from them, and off the ladder."""
    database.rows(
        "UPDATE players SET owned = NULL, owned_key = NULL, name = ?, name_key = '' "
        "WHERE player = ?",
        FORMER_PLAYER, player,
    )  # fmt: skip
    database.rows("UPDATE ratings SET name = ? WHERE player = ?", FORMER_PLAYER, player)


def delete_profile(database: Database, player: str) -> None:
    """Delete all that a profile shows. What a host needs to keep a player out stays."""
    results.remove_from_ladder(database, player)
    for table in ("players", "transfer_codes", "meetings", "trophies", "match_players"):
        database.rows(f"DELETE FROM {table} WHERE player = ?", player)


def forget_old(database: Database, before: float) -> None:
    """Delete old addresses, and the players who have not come since then and have never played."""
    database.rows("DELETE FROM addresses WHERE seen < ?", before)
    database.rows("DELETE FROM players WHERE NOT played AND last_seen < ?", before)


def has_old(database: Database, before: float) -> bool:
    query = """SELECT 1 WHERE EXISTS (SELECT 1 FROM addresses WHERE seen < ?)
        OR EXISTS (SELECT 1 FROM players WHERE NOT played AND last_seen < ?)"""
    return bool(database.rows(query, before, before))


# Carrying an identity to another computer. A login is the hash of a token.


def player_of(database: Database, login: str) -> str:
    """Return the player whom a login stands for. A player's first login is their id."""
    rows = database.rows("SELECT player FROM logins WHERE login = ?", login)
    return str(rows[0][0]) if rows else login


def add_code(
    database: Database, player: str, name: str, code: str, now: float, life: float
) -> None:
    """Store the hash of a transfer code, in place of the player's last one."""
    database.rows("DELETE FROM transfer_codes WHERE player = ? OR expires < ?", player, now)
    database.rows("INSERT INTO transfer_codes VALUES (?, ?, ?, ?)", code, player, name, now + life)


def wrong_codes(database: Database, address: str, after: float) -> int:
    """Return how many wrong codes an address has given since then, and forget earlier ones."""
    database.rows("DELETE FROM wrong_codes WHERE seen <= ?", after)
    return int(database.rows("SELECT count(*) FROM wrong_codes WHERE address = ?", address)[0][0])


def redeem(database: Database, code: str, login: str, address: str, now: float) -> str | None:
    """Use up a code, add the login to its player, and return their name. Or count a wrong code."""
    query = "SELECT player, name FROM transfer_codes WHERE code = ? AND expires > ?"
    for player, name in database.rows(query, code, now):
        database.rows("DELETE FROM transfer_codes WHERE code = ?", code)
        database.rows("INSERT INTO logins VALUES (?, ?, ?)", login, player, now)
        _keep_latest(database, "logins", "login", player, LOGINS_KEPT)
        return str(name)
    database.rows("INSERT INTO wrong_codes VALUES (?, ?)", address, now)
    return None


def _keep_latest(database: Database, table: str, column: str, player: str, most: int) -> None:
    database.rows(
        f"""DELETE FROM {table} WHERE player = ? AND {column} NOT IN (
            SELECT {column} FROM {table} WHERE player = ? ORDER BY seen DESC LIMIT ?)""",
        player, player, most,
    )  # fmt: skip
