"""The `playhall` commands that need no graphics."""

import json
import os
import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer

from playhall.catalog import find_game
from playhall.errors import PlayhallError
from playhall.replay import Replay
from playhall.text import printable
from playhall.verify import verify as verify_replay
from playhall_server import daemon
from playhall_server.admin.cli import commands as admin_commands
from playhall_server.bots.failures import move_in_saved_position
from playhall_server.bots.program import stop_programs_when_terminated
from playhall_server.bots.registry import DEFAULT_LEVEL
from playhall_server.cli_options import (
    BestOf,
    BotFile,
    Config,
    Data,
    Entrants,
    FormatName,
    GameKey,
    Preset,
    ReplayFile,
    Seats,
    Seed,
    Sets,
    read_options,
    read_seats,
    read_tournament,
)
from playhall_server.config.sources import load_settings
from playhall_server.loadtest.cli import load

Count = Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How many.")]
Save = Annotated[Path | None, typer.Option(metavar="DIR", help="Write a replay of each match.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many processes; else all cores.")
]

commands = typer.Typer()
commands.add_typer(admin_commands, name="admin")
commands.command()(load)


@commands.command()
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on; else all.")] = None,
    port: Annotated[int | None, typer.Option(help="7465 by default; 0 picks a free one.")] = None,
    data: Data = None,
    config: Config = None,
    advertise: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="The address to put in the invite.")
    ] = None,
    announce: Annotated[
        bool, typer.Option("--announce", help="Let players on this network search for it.")
    ] = False,
    trusted_proxies: Annotated[
        str | None, typer.Option(metavar="CIDR,...", help="Who may send a PROXY header.")
    ] = None,
    password_in_invite: Annotated[
        bool, typer.Option("--password-in-invite", help="Print invites with the hall's password.")
    ] = False,
    open_port: Annotated[
        bool, typer.Option("--open-port", help="Ask the router to forward the port, by UPnP.")
    ] = False,
    no_tls: Annotated[bool, typer.Option("--no-tls", help="Speak plain TCP.")] = False,
    cert: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own certificate chain, as PEM.")
    ] = None,
    key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its private key.")] = None,
    metrics_port: Annotated[
        int | None, typer.Option(help="Serve /metrics and /healthz there, on loopback.")
    ] = None,
    log_format: Annotated[str | None, typer.Option(metavar="text|json")] = None,
) -> None:
    """Run a dedicated server."""
    flags = {
        "host": host,
        "port": port,
        "data": data,
        "advertise": advertise,
        "announce": announce or None,
        "open_port": open_port or None,
        "trusted_proxies": trusted_proxies,
        "password_in_invite": password_in_invite or None,
        "tls": False if no_tls else None,
        "certificate": cert,
        "key": key,
        "metrics_port": metrics_port,
        "log_format": log_format,
    }
    daemon.run(load_settings(flags, config))


@commands.command()
def match(
    game: GameKey,
    seats: Seats = None,
    sets: Sets = None,
    count: Count = 1,
    seed: Seed = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line for each match.")] = False,
    save: Save = None,
    jobs: Jobs = None,
) -> None:
    """Play bots against each other at full speed, rotating the seats."""
    # Imported late, so that a server does not hold these in memory.
    from rich.console import Console
    from rich.progress import track

    from playhall_server.arena import runner
    from playhall_server.arena.report import build_report

    _prepare_for_own_bots()
    rules = find_game(game)
    bots = read_seats(seats, [DEFAULT_LEVEL] * rules.default_seats)
    first_seed = secrets.randbelow(10**9) if seed is None else seed
    specs = runner.plan(rules.key, read_options(sets), bots, first_seed, count, save)
    outcomes = track(
        runner.play_all(specs, jobs or os.cpu_count() or 1),
        "Playing",
        total=count,
        console=Console(stderr=True),
        transient=True,
        # The progress bar would draw over a debugger.
        disable=not sys.stderr.isatty() or as_json or jobs == 1,
    )
    if as_json:
        for outcome in outcomes:
            print(json.dumps(outcome.as_json()))
    else:
        Console().print(build_report(rules, list(outcomes)))


@commands.command()
def tournament(
    game: GameKey,
    entrants: Entrants = None,
    preset: Preset = None,
    format_name: FormatName = None,
    best_of: BestOf = 1,
    sets: Sets = None,
    seed: Seed = None,
    count: Count = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line for each.")] = False,
    save: Save = None,
    jobs: Jobs = None,
) -> None:
    """Play a tournament of bots or nations at full speed. With --count, print the chances."""
    from rich.console import Console
    from rich.progress import Progress

    from playhall_server.arena import tournaments
    from playhall_server.arena.tournament_report import Report

    _prepare_for_own_bots()
    first_seed = secrets.randbelow(10**9) if seed is None else seed
    request = read_tournament(game, entrants, preset, format_name, best_of, sets, first_seed)
    quiet, report = not sys.stderr.isatty() or as_json or jobs == 1, Report()
    with Progress(console=Console(stderr=True), transient=True, disable=quiet) as progress:
        bar = progress.add_task("Playing", total=1)
        for played in tournaments.play_all(
            request, count, jobs or os.cpu_count() or 1, save,
            lambda share: progress.update(bar, completed=share),
        ):  # fmt: skip
            if as_json:
                print(json.dumps(played.as_json()))
            else:
                report.add(played)
    if not as_json:
        Console().print(report.build())


@commands.command()
def ask(
    bot: BotFile,
    position: Annotated[Path, typer.Argument(metavar="POSITION.json", help="Saved at a failure.")],
) -> None:
    """Ask your bot for its move in a position where it once failed."""
    _prepare_for_own_bots()
    print(json.dumps(move_in_saved_position(bot, position, load_settings({}).bot_timeout)))


@commands.command()
def verify(file: ReplayFile) -> None:
    """Run a replay's match again, and name the first step that differs."""
    verdict = verify_replay(Replay.read(file))
    if not verdict.sound:
        raise PlayhallError(verdict.status, f"Not verified. {verdict.message}")
    print(f"{verdict.status.title()}. {verdict.message}")
    for luck in verdict.luck:
        print(
            printable(
                f"  {luck.name}: {luck.got:g} {verdict.luck_unit}, {luck.expected:.1f} expected"
            )
        )


@commands.command()
def schema() -> None:
    """Print the JSON Schema of the protocol, and of each installed game."""
    from playhall.schema import build_schema

    print(json.dumps(build_schema(), indent=2))


def _prepare_for_own_bots() -> None:
    """Keep standard output for results: what a bot or its children write goes to standard error."""
    stop_programs_when_terminated()
    sys.stdout = os.fdopen(os.dup(1), "w", 1, sys.stdout.encoding, "replace")
    os.dup2(2, 1)
