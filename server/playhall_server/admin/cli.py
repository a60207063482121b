"""The commands of `playhall admin`."""

import json
import sys
import time
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from playhall.errors import ErrorCode, Invalid, PlayhallError
from playhall.files import expand
from playhall.text import printable
from playhall_server.admin import local_client, messages
from playhall_server.admin.backup import back_up
from playhall_server.admin.check import check as check_store
from playhall_server.cli_options import Config, Data
from playhall_server.config.database_url import DatabaseUrl, looks_like_url
from playhall_server.config.sources import load_settings
from playhall_server.store.sqlite.folder import in_use

STOP_TIMEOUT_SECONDS = 10.0
_NODE_COLUMNS = ("node", "address", "version", "connections", "rooms_in_memory", "drained")

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Who = Annotated[str, typer.Argument(metavar="WHO", help="A name, a player's id or an address.")]
Node = Annotated[
    str | None, typer.Option(metavar="ID", help="On PostgreSQL: one node, by number or address.")
]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="What they are told.")]

commands = typer.Typer(no_args_is_help=True, help="Look after a running server.")


@commands.command()
def status(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """How it is doing, and its invites."""
    found = _ask(data, config, node, "status")
    shown = found | {"uptime": timedelta(seconds=found["uptime"])}
    nodes = [{key: each[key] for key in _NODE_COLUMNS} for each in shown.pop("nodes", ())]
    lines = (f"{key.replace('_', ' '):16} {_cell(value)}" for key, value in shown.items())
    _report(found, as_json, *lines, *(["", *_table(nodes)] if nodes else []))


@commands.command()
def rooms(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Every room, private ones too."""
    found: list[messages.RoomStatus] = _ask(data, config, node, "rooms")
    _report(found, as_json, *_table(found) or ["There are no rooms."])


@commands.command()
def players(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Who is connected."""
    found: list[messages.PlayerStatus] = _ask(data, config, node, "players")
    _report(found, as_json, *_table(found) or ["Nobody is connected."])


@commands.command()
def say(
    words: Annotated[list[str], typer.Argument(metavar="TEXT")],
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Tell every room and the lobby."""
    done: messages.Announced = _ask(data, config, node, "say", text=" ".join(words))
    _report(done, as_json, f"Said: {done['said']}")


@commands.command()
def kick(
    who: Who,
    reason: Reason = "",
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Disconnect someone. They can come back."""
    done: messages.Kicked = _ask(data, config, node, "kick", who=who, reason=reason)
    _report(done, as_json, f"Disconnected {_cell(done['kicked'])}.")


@commands.command()
def ban(
    who: Who,
    reason: Reason = "",
    hours: Annotated[float | None, typer.Option(min=0.01, max=1e6, help="Else for ever.")] = None,
    address: Annotated[bool, typer.Option("--address", help="Ban their address too.")] = False,
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Disconnect someone, and keep them out."""
    done: messages.Banned = _ask(
        data, config, node, "ban", who=who, reason=reason, hours=hours, address=address
    )
    kicked = f" Disconnected {_cell(done['kicked'])}." if done["kicked"] else ""
    _report(done, as_json, f"Banned {_cell(done['banned'])}.{kicked}")


@commands.command()
def unban(
    who: Who, data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Lift a ban."""
    done: messages.Unbanned = _ask(data, config, node, "unban", who=who)
    _report(done, as_json, f"Unbanned {_cell(done['unbanned'])}.")


@commands.command()
def bans(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Who is banned."""
    found: list[messages.BanStatus] = _ask(data, config, node, "bans")
    shown = [{**ban, "until": ban["until"] and time.ctime(ban["until"])} for ban in found]
    _report(found, as_json, *_table(shown) or ["Nobody is banned."])


@commands.command()
def close(
    room: Annotated[str, typer.Argument(metavar="CODE")],
    reason: Reason = "",
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Close a room, and end its match."""
    done: messages.RoomClosed = _ask(data, config, node, "close", room=room, reason=reason)
    _report(done, as_json, f"Closed room {done['closed']}.")


@commands.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy the store and the certificate into a folder, while the server runs or not."""
    files = back_up(_hall(data, config), expand(target).absolute())
    _report({"backup": str(target), "files": files}, as_json, f"Saved {_cell(files)} in {target}.")


@commands.command()
def check(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Read the whole store and report any damage, while the server runs or not."""
    found = check_store(_hall(data, config))
    summary = "Format {format}, {store_mb} MB. Rooms: {rooms:,}. Matches: {matches:,}."
    _report(found, as_json, summary.format_map(found), *found["faults"] or ["No damage found."])
    if found["faults"]:
        raise PlayhallError(ErrorCode.DAMAGED, "The store is damaged. Restore a backup.")


@commands.command()
def prune(
    days: Annotated[
        float | None, typer.Option(min=0, max=1e6, help="Keep so many days, in place of keep_for.")
    ] = None,
    mb: Annotated[
        float | None,
        typer.Option(min=0, max=1e9, help="Keep so many MB, in place of max_store_mb."),
    ] = None,
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Delete old finished matches now, and give their space back to the disk."""
    pruned = messages.Pruned(deleted=0, store_mb=0, done=False)
    while not pruned["done"]:
        earlier, pruned = pruned, _ask(data, config, None, "prune", days=days, mb=mb)
        pruned["deleted"] += earlier["deleted"]
    if isinstance(hall := _hall(data, config), DatabaseUrl):
        from playhall_server.admin import cluster_client  # This needs the `postgres` extra.

        pruned["store_mb"] = cluster_client.shrink(hall)
    text = "Matches deleted: {deleted:,}. The store takes {store_mb} MB."
    _report(pruned, as_json, text.format_map(pruned))


@commands.command()
def migrate(
    target: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database.")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy a stopped hall from its folder into PostgreSQL."""
    folder = _hall(data, config)
    url = _hall(target, None) if looks_like_url(target) else None
    if not (isinstance(folder, Path) and isinstance(url, DatabaseUrl)):
        raise Invalid("usage", "It takes a URL, and the hall's folder: migrate URL --data DIR")

    # These are imported late, so that a server does not hold them in memory.
    from rich.console import Console
    from rich.progress import Progress

    from playhall_server.admin.migrate import copy_in

    with Progress(console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Copying", total=None)
        rows = copy_in(folder, url, lambda done, of: bar.update(task, completed=done, total=of))
    counts = ", ".join(f"{rows[table]:,} {table}" for table in ("rooms", "matches", "steps"))
    _report({"copied": rows}, as_json, f"Copied {counts} and all else into {url}.")


@commands.command()
def drain(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Hand a node's rooms and players to the others. It then takes no more."""
    done: messages.Drained = _ask(data, config, node, "drain")
    _report(done, as_json, f"Node {done['drained']} is drained. Rooms moved: {done['rooms']}.")


@commands.command()
def stop(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Tell the players, store everything, and exit. Returns once it has."""
    folder, done = _hall(data, config), _ask(data, config, node, "stop")
    give_up_at = time.perf_counter() + STOP_TIMEOUT_SECONDS
    while isinstance(folder, Path) and in_use(folder):
        if time.perf_counter() > give_up_at:
            raise PlayhallError("running", f"It was told to stop, but {folder} is still in use.")
        time.sleep(0.05)
    _report(done, as_json, "Stopped.")


def _hall(data: str | None, config: Path | None) -> Path | DatabaseUrl:
    return load_settings({"data": data}, config).data


def _ask(
    data: str | None, config: Path | None, node: str | None, command: str, /, **arguments: object
) -> Any:
    if isinstance(hall := _hall(data, config), DatabaseUrl):
        from playhall_server.admin import cluster_client  # This needs the `postgres` extra.

        return cluster_client.ask(hall, node, command, **arguments)
    if node:
        raise Invalid("usage", "--node is for a hall on PostgreSQL. Give its URL with --data.")
    return local_client.ask(hall, command, **arguments)


def _report(result: object, as_json: bool, *lines: str) -> None:
    print(json.dumps(result) if as_json else "\n".join(map(printable, lines)))


def _table(rows: Sequence[Mapping[str, object]]) -> list[str]:
    """Lay rows out in columns. No cell is cut short or wrapped, so that ids can be copied."""
    from rich.cells import cell_len, set_cell_size

    grid = [[key.upper() for key in row] for row in rows[:1]]
    grid += [[_cell(value) for value in row.values()] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in grid]


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value in (None, "") else str(value)
