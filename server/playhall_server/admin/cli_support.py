"""What the commands of `playhall admin` share: flags, asking the server, and printing."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from playhall.errors import Invalid
from playhall.text import printable
from playhall_server.admin import local_client
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.config.sources import load_settings

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Who = Annotated[
    str, typer.Argument(metavar="WHO", help="A name, a player's id, an address or a range.")
]
Node = Annotated[
    str | None, typer.Option(metavar="ID", help="On PostgreSQL: one node, by number or address.")
]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="What they are told.")]


def find_hall(data: str | None, config: Path | None) -> Path | DatabaseUrl:
    return load_settings({"data": data}, config).data


def ask(
    data: str | None, config: Path | None, node: str | None, command: str, /, **arguments: object
) -> Any:
    if isinstance(hall := find_hall(data, config), DatabaseUrl):
        from playhall_server.admin import cluster_client  # This needs the `postgres` extra.

        return cluster_client.ask(hall, node, command, **arguments)
    if node:
        raise Invalid("usage", "--node is for a hall on PostgreSQL. Give its URL with --data.")
    return local_client.ask(hall, command, **arguments)


def show(result: object, as_json: bool, *lines: str) -> None:
    print(json.dumps(result) if as_json else "\n".join(map(printable, lines)))


def table(rows: Sequence[Mapping[str, object]]) -> list[str]:
    """Lay rows out in columns. No cell is cut short or wrapped, so that ids can be copied."""
    from rich.cells import cell_len, set_cell_size

    grid = [[key.upper() for key in row] for row in rows[:1]]
    grid += [[cell(value) for value in row.values()] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*grid, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in grid]


def cell(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value) or "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "-" if value in (None, "") else str(value)
