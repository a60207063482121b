"""The reports that players send to the host. A function that writes needs `Store.change`."""

import json
from typing import NamedTuple

from playhall_server.store.base import Database

REPORTS_KEPT = 2000


class Report(NamedTuple):
    id: str
    time: float
    reporter: str
    reporter_name: str
    address: str
    """The reporter's address, which is kept for the limit on reports."""
    player: str
    name: str
    reason: str
    room: str | None
    line: str | None
    """The line that is reported, or `None` if the name is."""
    context: list[str]
    """The lines of the chat around it."""


def add(database: Database, report: Report) -> None:
    """Store a report. In a full table, whichever address has sent most loses its oldest."""
    row = report._replace(context=json.dumps(report.context))  # type: ignore[arg-type]
    database.rows(f"INSERT INTO reports VALUES ({', '.join('?' * len(row))})", *row)
    if database.rows("SELECT count(*) FROM reports")[0][0] > REPORTS_KEPT:
        database.rows(
            """DELETE FROM reports WHERE id = (SELECT id FROM reports WHERE address = (
                SELECT address FROM reports GROUP BY address ORDER BY count(*) DESC LIMIT 1)
            ORDER BY seen LIMIT 1)"""
        )


def sent_since(database: Database, reporter: str, address: str, after: float) -> tuple[int, int]:
    """Return how many reports a player and an address have each sent since then."""
    rows = database.rows("SELECT reporter, address FROM reports WHERE seen > ?", after)
    return sum(row[0] == reporter for row in rows), sum(row[1] == address for row in rows)


def latest(database: Database, most: int) -> list[Report]:
    rows = database.rows("SELECT * FROM reports ORDER BY seen DESC LIMIT ?", most)
    return [Report(*row)._replace(context=json.loads(row[-1])) for row in rows]


def dismiss(database: Database, which: str) -> list[str]:
    """Delete the report with this id, or all those about this player, and return their ids."""
    where = "FROM reports WHERE id = ? OR player = ?"
    found = [each for (each,) in database.rows(f"SELECT id {where}", which, which)]
    database.rows(f"DELETE {where}", which, which)
    return found


def has_old(database: Database, before: float) -> bool:
    return bool(database.rows("SELECT 1 FROM reports WHERE seen < ? LIMIT 1", before))


def forget_old(database: Database, before: float) -> None:
    database.rows("DELETE FROM reports WHERE seen < ?", before)
