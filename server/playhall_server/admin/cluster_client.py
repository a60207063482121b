"""How `playhall admin` reaches a hall on PostgreSQL. Write access to its tables is permission.

It leaves a row in `orders` for each node, and waits for the node to write its answer there. Both
are defined in `messages.py`.
"""

import sys
import time
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from msgpack import unpackb

from playhall.errors import Invalid, Unreachable, unknown
from playhall.game import Data
from playhall.protocol.address import room_code
from playhall.protocol.framing import pack
from playhall_server.admin.local_client import TIMEOUT_SECONDS
from playhall_server.admin.messages import AdminAnswer, AdminRequest, result_of
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.store.postgres.connection import Connection

_POLL_SECONDS = 0.05
_ANY_NODE_ANSWERS = (
    "rooms", "bans", "unban", "close", "prune", "mute", "unmute", "remove_player", "release_name",
    "reports", "dismiss",
)  # fmt: skip
_SUMMED = ("connections", "players", "rooms_in_memory", "steps", "refusals", "errors")


def ask(url: DatabaseUrl, node: str | None, command: str, **arguments: object) -> Any:
    """Run a command on one node, given by number or address, or else on the whole hall.

    It returns the result, or raises `Unreachable`, `Refused` or `StoreError`.
    """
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


def shrink(url: DatabaseUrl) -> float:
    """Give the space of deleted matches back to the disk, and return the store's megabytes.

    Play goes on while the records are rewritten, but replays of finished matches cannot be read.
    """
    with closing(Connection(url, create=False)) as database:
        database.rows("VACUUM FULL records")
        database.rows("VACUUM matches, steps, poses, match_players, rating_changes")
        return round(database.size().on_disk / 1e6, 1)


def _choose(
    database: Connection, node: str | None, command: str, arguments: Data
) -> dict[int, str]:
    """Return the `run` of each node to ask. If any node will do, take the one last seen alive."""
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
    elif command in _ANY_NODE_ANSWERS:
        code = room_code(arguments.get("room", ""))
        holder = database.rows("SELECT node FROM rooms WHERE code = ?", code)
        live = [row for row in live if (row[0],) in holder] or live[:1]
    return {number: run for number, _, run in sorted(live)}


def _await_answers(
    database: Connection, nodes: dict[int, str], command: str, arguments: Data
) -> list[AdminAnswer]:
    """Wait for each node until its lease ends, and name on standard error any that is silent."""
    orders: dict[int, int] = {}
    database.rows("DELETE FROM orders WHERE given < now() - interval '1 minute'")
    for number, run in nodes.items():
        once = {"lobby": not orders} if command == "say" else {}
        request = pack(AdminRequest.of(command, arguments | once))
        query = "INSERT INTO orders (run, request) VALUES (?, ?) RETURNING id"
        orders[database.rows(query, run, request)[0][0]] = number
    give_up_at = time.perf_counter() + TIMEOUT_SECONDS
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
    return [unpackb(answer) for answer in answers.values() if answer]


def _await_departure(database: Connection, runs: Iterable[str]) -> None:
    query = "SELECT FROM nodes WHERE run = ANY (?::text[]) AND expires > clock_timestamp()"
    give_up_at, runs = time.perf_counter() + TIMEOUT_SECONDS, list(runs)
    while database.rows(query, runs):
        if time.perf_counter() > give_up_at:
            raise Unreachable("running", "It was told to stop, but is still running.")
        time.sleep(_POLL_SECONDS)


def _results(answers: list[AdminAnswer]) -> list[Any]:
    """Return the results. A player is on one node, so refusals count only if all nodes refuse."""
    successes = [answer for answer in answers if "result" in answer]
    return [result_of(answer) for answer in successes or answers]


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
    """Return the whole hall's status, with a lone server's keys and each node's in `nodes`."""
    first = min(nodes, key=lambda each: (each["drained"], each["store"] == "working"))
    hall = {key: value for key, value in first.items() if key not in ("node", "address", "drained")}
    return hall | {key: sum(each[key] for each in nodes) for key in _SUMMED} | {"nodes": nodes}
