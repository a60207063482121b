"""How `playhall admin` commands a hall on PostgreSQL. Whoever can write to its tables may.

It leaves a row in `orders` for each node, and waits for the node to write its answer there. Both
are as in `channel`, but for the secret and the framing.
"""

import sys
import time
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from playhall.errors import Invalid, Refused, Unreachable, unknown
from playhall.game import Data
from playhall.protocol.address import room_code
from playhall.protocol.framing import pack
from playhall_server.admin.local_client import PATIENCE_SECONDS, order
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.effects.write_buffer import unpack
from playhall_server.store.postgres.connection import Connection

_POLL_SECONDS = 0.05
_FOR_ANY_ONE = ("rooms", "bans", "unban", "close")
_SUMMED = ("connections", "players", "rooms_in_memory", "steps", "refusals", "errors")


def ask(url: DatabaseUrl, node: str | None, command: str, **arguments: object) -> Any:
    """Of one node, by its number or its address, or else of the whole hall. Raises `Unreachable`,
    `Refused` or `StoreError`."""
    with closing(Connection(url, create=False)) as database:
        nodes = _choose(database, node, command, arguments)
        results = _results(_await_answers(database, nodes, command, arguments))
        if command == "stop":
            _await_departure(database, nodes.values())
    if command == "status":
        return _status(results)
    if command == "rooms" and node:
        return [room for room in results[0] if room["node"] in nodes]
    return _merged(results)


def _choose(
    database: Connection, node: str | None, command: str, arguments: Data
) -> dict[int, str]:
    """The `run` of each node to ask. For what any can answer, the one last heard from."""
    live = database.rows(
        "SELECT id, address, run FROM nodes WHERE expires > clock_timestamp() ORDER BY expires DESC"
    )
    if not live:
        raise Unreachable("not_running", f"No server is running on {database.url}.")
    names = [str(number) for number, _, _ in sorted(live)]
    if node:
        live = [row for row in live if node.strip().lower() in (str(row[0]), row[1])]
        if not live:
            raise Invalid("usage", unknown("node", node, names))
    elif command == "drain" and len(live) > 1:
        raise Invalid("usage", f"Say which node to drain, with --node: {', '.join(names)}.")
    elif command in _FOR_ANY_ONE:
        code = room_code(arguments.get("room", ""))
        connection = database.rows("SELECT node FROM rooms WHERE code = ?", code)
        live = [row for row in live if (row[0],) in connection] or live[:1]
    return {number: run for number, _, run in sorted(live)}


def _await_answers(
    database: Connection, nodes: dict[int, str], command: str, arguments: Data
) -> list[Data]:
    """A node that gives none is named on standard error. It is not waited for beyond its lease."""
    orders: dict[int, int] = {}
    database.rows("DELETE FROM orders WHERE given < now() - interval '1 minute'")
    for number, run in nodes.items():
        once = {"lobby": not orders} if command == "say" else {}
        request = pack(order(command, arguments | once))
        query = "INSERT INTO orders (run, request) VALUES (?, ?) RETURNING id"
        orders[database.rows(query, run, request)[0][0]] = number
    give_up_at = time.perf_counter() + PATIENCE_SECONDS
    awaited = """SELECT FROM orders JOIN nodes USING (run)
        WHERE orders.id = ANY (?::int8[]) AND answer IS NULL AND expires > clock_timestamp()"""
    try:
        while time.perf_counter() < give_up_at and database.rows(awaited, list(orders)):
            time.sleep(_POLL_SECONDS)
    finally:
        query = "DELETE FROM orders WHERE id = ANY (?::int8[]) RETURNING id, answer"
        answers = dict(sorted(database.rows(query, list(orders))))
    silent = ", ".join(str(number) for id_, number in orders.items() if not answers.get(id_))
    if not any(answers.values()):
        raise Unreachable("unreachable", f"No answer came from node {silent}.")
    if silent:
        print(f"No answer came from node {silent}.", file=sys.stderr)
    return [unpack(answer) for answer in answers.values() if answer]


def _await_departure(database: Connection, runs: Iterable[str]) -> None:
    query = "SELECT FROM nodes WHERE run = ANY (?::text[]) AND expires > clock_timestamp()"
    give_up_at, runs = time.perf_counter() + PATIENCE_SECONDS, list(runs)
    while database.rows(query, runs):
        if time.perf_counter() > give_up_at:
            raise Unreachable("running", "It was told to stop, but is still running.")
        time.sleep(_POLL_SECONDS)


def _results(answers: list[Data]) -> list[Any]:
    """A player is on one node, so the others' refusals count only if all refuse."""
    if results := [answer["result"] for answer in answers if "result" in answer]:
        return results
    raise Refused(answers[0]["code"], answers[0]["message"])


def _merged(results: list[Any]) -> Any:
    if isinstance(results[0], list):
        return [row for rows in results for row in rows]
    return {
        key: list(dict.fromkeys(item for each in results for item in each[key]))
        if isinstance(value, list)
        else value
        for key, value in results[0].items()
    }


def _status(nodes: list[Data]) -> Data:
    """It has a lone server's keys, for the hall as a whole, and each node's own in `nodes`."""
    first = min(nodes, key=lambda each: (each["drained"], each["store"] == "working"))
    hall = {key: value for key, value in first.items() if key not in ("node", "address", "drained")}
    return hall | {key: sum(each[key] for each in nodes) for key in _SUMMED} | {"nodes": nodes}
