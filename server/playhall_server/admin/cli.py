"""The commands of `playhall admin`."""

import json
import time
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from playhall.errors import PlayhallError
from playhall.files import expand
from playhall.game import Data as Row
from playhall.text import printable
from playhall_server.admin.backup import back_up
from playhall_server.admin.channel import ask
from playhall_server.arguments import Config, Data
from playhall_server.config_sources import load_settings
from playhall_server.store.sqlite import in_use

STOP_PATIENCE_SECONDS = 10.0

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Who = Annotated[str, typer.Argument(metavar="WHO", help="A name, a player's id or an address.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="What they are told.")]

commands = typer.Typer(no_args_is_help=True, help="Look after a running server.")


@commands.command()
def status(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """How it is doing, and its invites."""
    found = ask(_folder(data, config), "status")
    shown = found | {"uptime": timedelta(seconds=found["uptime"])}
    lines = (f"{key.replace('_', ' '):16} {_cell(value)}" for key, value in shown.items())
    _report(found, as_json, *lines)


@commands.command()
def rooms(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Every room, private ones too."""
    found = ask(_folder(data, config), "rooms")
    _report(found, as_json, *_table(found) or ["There are no rooms."])


@commands.command()
def players(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Who is connected."""
    found = ask(_folder(data, config), "players")
    _report(found, as_json, *_table(found) or ["Nobody is connected."])


@commands.command()
def say(
    words: Annotated[list[str], typer.Argument(metavar="TEXT")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Tell every room and the lobby."""
    done = ask(_folder(data, config), "say", text=" ".join(words))
    _report(done, as_json, f"Said: {done['said']}")


@commands.command()
def kick(
    who: Who, reason: Reason = "", data: Data = None, config: Config = None, as_json: Json = False
) -> None:
    """Disconnect someone. They can come back."""
    done = ask(_folder(data, config), "kick", who=who, reason=reason)
    _report(done, as_json, f"Disconnected {_cell(done['kicked'])}.")


@commands.command()
def ban(
    who: Who,
    reason: Reason = "",
    hours: Annotated[float | None, typer.Option(min=0.01, max=1e6, help="Else for ever.")] = None,
    address: Annotated[bool, typer.Option("--address", help="Ban their address too.")] = False,
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Disconnect someone, and keep them out."""
    done = ask(_folder(data, config), "ban", who=who, reason=reason, hours=hours, address=address)
    kicked = f" Disconnected {_cell(done['kicked'])}." if done["kicked"] else ""
    _report(done, as_json, f"Banned {_cell(done['banned'])}.{kicked}")


@commands.command()
def unban(who: Who, data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Lift a ban."""
    done = ask(_folder(data, config), "unban", who=who)
    _report(done, as_json, f"Unbanned {_cell(done['unbanned'])}.")


@commands.command()
def bans(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Who is banned."""
    found = ask(_folder(data, config), "bans")
    shown = [ban | {"until": ban["until"] and time.ctime(ban["until"])} for ban in found]
    _report(found, as_json, *_table(shown) or ["Nobody is banned."])


@commands.command()
def close(
    room: Annotated[str, typer.Argument(metavar="CODE")],
    reason: Reason = "",
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Close a room, and end its match."""
    done = ask(_folder(data, config), "close", room=room, reason=reason)
    _report(done, as_json, f"Closed room {done['closed']}.")


@commands.command()
def backup(
    target: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    data: Data = None,
    config: Config = None,
    as_json: Json = False,
) -> None:
    """Copy the store and the certificate, while the server runs or not."""
    files = back_up(_folder(data, config), expand(target).absolute())
    _report({"backup": str(target), "files": files}, as_json, f"Saved {_cell(files)} in {target}.")


@commands.command()
def stop(data: Data = None, config: Config = None, as_json: Json = False) -> None:
    """Tell the players, store everything, and exit. Returns once it has."""
    folder = _folder(data, config)
    done, give_up_at = ask(folder, "stop"), time.monotonic() + STOP_PATIENCE_SECONDS
    while in_use(folder):
        if time.monotonic() > give_up_at:
            raise PlayhallError("running", f"It was told to stop, but {folder} is still in use.")
        time.sleep(0.05)
    _report(done, as_json, "Stopped.")


def _folder(data: str | None, config: Path | None) -> Path:
    return load_settings({"data": data}, config).data


def _report(result: object, as_json: bool, *lines: str) -> None:
    print(json.dumps(result) if as_json else "\n".join(map(printable, lines)))


def _table(rows: Sequence[Row]) -> list[str]:
    """No cell is ever cut short or wrapped, so that an id can be copied from it."""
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
