"""The `playhall load` command."""

import json
import sys
from dataclasses import replace
from typing import Annotated

import typer

from playhall.catalog import find_game, games
from playhall.protocol.address import Address
from playhall_server.loadtest.plan import MAX_CONNECTIONS, MAX_SECONDS, Plan
from playhall_server.loadtest.stats import format_report

SECONDS_PER_MOVE = 2.0


def load(
    address: Annotated[str, typer.Argument(metavar="ADDRESS", help="A server of your own.")],
    game: Annotated[str | None, typer.Option(help="Else the first that is installed.")] = None,
    rooms: Annotated[int, typer.Option(min=1, max=MAX_CONNECTIONS, metavar="N")] = 10,
    players: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="In each room; else the usual number.")
    ] = None,
    spectators: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="In each room; else none, or the one.")
    ] = None,
    rate: Annotated[
        float | None,
        typer.Option(help="Actions a second; else one a room every 2 s."),
    ] = None,
    seconds: Annotated[int, typer.Option(min=1, max=MAX_SECONDS, metavar="N")] = 10,
    warm_up: Annotated[int, typer.Option(min=0, max=MAX_SECONDS, metavar="SECONDS")] = 2,
    password: Annotated[str | None, typer.Option(help="The hall's.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Try your own server with made-up players and spectators."""
    # Imported late, so that a server does not hold it in memory.
    from playhall_server.loadtest.run import LoadTest

    target, rules = (
        Address.parse(address),
        find_game(game) if game else next(iter(games().values())),
    )
    players = rules.default_seats if players is None else players
    plan = Plan(
        game=rules,
        rooms=rooms,
        players=players,
        spectators=int(not players) if spectators is None else spectators,
        rate=rooms / SECONDS_PER_MOVE if rate is None else rate,
        warm_up=warm_up,
        seconds=seconds,
    )
    target = replace(target, password=target.password or password)
    report = LoadTest(
        target, plan, lambda stage: print(f"{stage}…", file=sys.stderr, flush=True)
    ).run()
    print(json.dumps(report) if as_json else "\n".join(format_report(report)))
    raise typer.Exit(1 if report["errors"] else 0)
