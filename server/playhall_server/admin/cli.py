"""The commands of `playhall admin`."""

import sys
import time
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from playhall.errors import ErrorCode, Invalid, PlayhallError
from playhall.files import expand
from playhall_server.admin import messages, moderation_cli
from playhall_server.admin.backup import back_up
from playhall_server.admin.check import check as check_store
from playhall_server.admin.cli_support import (
    Json,
    Node,
    Reason,
    ask,
    cell,
    find_hall,
    show,
    table,
)
from playhall_server.cli_options import Config, Data
from playhall_server.config.database_url import DatabaseUrl, looks_like_url
from playhall_server.store.sqlite.folder import in_use

STOP_TIMEOUT_SECONDS = 10.0
_NODE_COLUMNS = ("node", "address", "version", "connections", "rooms_in_memory", "drained")

commands = typer.Typer(no_args_is_help=True, help="Look after a running server.")
commands.add_typer(moderation_cli.commands)


@commands.command()
def status(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """How it is doing, and its invites."""
    found = ask(data, config, node, "status")
    shown = found | {"uptime": timedelta(seconds=found["uptime"])}
    nodes = [{key: each[key] for key in _NODE_COLUMNS} for each in shown.pop("nodes", ())]
    lines = (f"{key.replace('_', ' '):16} {cell(value)}" for key, value in shown.items())
    show(found, as_json, *lines, *(["", *table(nodes)] if nodes else []))


@commands.command()
def rooms(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Every room, private ones too."""
    found: list[messages.RoomStatus] = ask(data, config, node, "rooms")
    show(found, as_json, *table(found) or ["There are no rooms."])


@commands.command()
def players(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Who is connected."""
    found: list[messages.PlayerStatus] = ask(data, config, node, "players")
    show(found, as_json, *table(found) or ["Nobody is connected."])


@commands.command()
def say(
    words: Annotated[list[str], typer.Argument(metavar="TEXT")],
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Tell every room and the lobby."""
    done: messages.Announced = ask(data, config, node, "say", text=" ".join(words))
    show(done, as_json, f"Said: {done['said']}")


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
    done: messages.RoomClosed = ask(data, config, node, "close", room=room, reason=reason)
    show(done, as_json, f"Closed room {done['closed']}.")


@commands.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy the store and the certificate into a folder, while the server runs or not."""
    files = back_up(find_hall(data, config), expand(target).absolute())
    show({"backup": str(target), "files": files}, as_json, f"Saved {cell(files)} in {target}.")


@commands.command()
def check(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Read the whole store and report any damage, while the server runs or not."""
    found = check_store(find_hall(data, config))
    summary = "Format {format}, {store_mb} MB. Rooms: {rooms:,}. Matches: {matches:,}."
    show(found, as_json, summary.format_map(found), *found["faults"] or ["No damage found."])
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
        earlier, pruned = pruned, ask(data, config, None, "prune", days=days, mb=mb)
        pruned["deleted"] += earlier["deleted"]
    if isinstance(hall := find_hall(data, config), DatabaseUrl):
        from playhall_server.admin import cluster_client  # This needs the `postgres` extra.

        pruned["store_mb"] = cluster_client.shrink(hall)
    text = "Matches deleted: {deleted:,}. The store takes {store_mb} MB."
    show(pruned, as_json, text.format_map(pruned))


@commands.command()
def migrate(
    target: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database.")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy a stopped hall from its folder into PostgreSQL."""
    folder = find_hall(data, config)
    url = find_hall(target, None) if looks_like_url(target) else None
    if not (isinstance(folder, Path) and isinstance(url, DatabaseUrl)):
        raise Invalid("usage", "It takes a URL, and the hall's folder: migrate URL --data DIR")

    # These are imported late, so that a server does not hold them in memory.
    from rich.console import Console
    from rich.progress import Progress

    from playhall_server.admin.migrate import copy_in

    with Progress(console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Copying", total=None)
        rows = copy_in(folder, url, lambda done, of: bar.update(task, completed=done, total=of))
    counts = ", ".join(f"{rows[name]:,} {name}" for name in ("rooms", "matches", "steps"))
    show({"copied": rows}, as_json, f"Copied {counts} and all else into {url}.")


@commands.command()
def drain(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Hand a node's rooms and players to the others. It then takes no more."""
    done: messages.Drained = ask(data, config, node, "drain")
    show(done, as_json, f"Node {done['drained']} is drained. Rooms moved: {done['rooms']}.")


@commands.command()
def stop(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Tell the players, store everything, and exit. Returns once it has."""
    folder, done = find_hall(data, config), ask(data, config, node, "stop")
    give_up_at = time.perf_counter() + STOP_TIMEOUT_SECONDS
    while isinstance(folder, Path) and in_use(folder):
        if time.perf_counter() > give_up_at:
            raise PlayhallError("running", f"It was told to stop, but {folder} is still in use.")
        time.sleep(0.05)
    show(done, as_json, "Stopped.")
