"""The `playhall` command. It exits 0 when done, 1 on a failure, and 2 on wrong usage."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import trio
import typer

from playhall.catalog import find_game
from playhall.errors import Invalid, PlayhallError, Untrusted
from playhall.positions import as_seen_by
from playhall.protocol.address import Address
from playhall.remote import trust
from playhall.replay import Replay
from playhall.text import clean_name, printable
from playhall.version import __version__
from playhall_client.cli import windows
from playhall_client.cli.arguments import (
    check_offline,
    offline_tournament,
    read_address,
    read_display,
    read_watch,
)
from playhall_client.cli.bot_runner import BotRunner
from playhall_client.cli.failures import show_unseen_failure
from playhall_client.cli.launch import Display, has_display, launch
from playhall_client.cli.text_viewer import watch_as_text
from playhall_client.links import registration
from playhall_client.links.reading import read_link
from playhall_client.look import looks
from playhall_client.profile import tokens
from playhall_client.profile.preferences import Preferences
from playhall_client.session import intents
from playhall_client.session.bots import OwnBot
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.replay.player import ReplayPlayer, check_replay
from playhall_client.session.servers import LinkedServer, RemoteServer
from playhall_server.bots.loader import BotFailure
from playhall_server.bots.program import stop_programs_when_terminated
from playhall_server.cli import commands as server_commands
from playhall_server.cli_options import (
    BestOf,
    BotFile,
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
from playhall_server.config import database_url

DEMO_BOT_DELAY = 0.02
NEXT_STEPS = """
To host a hall:      playhall serve
To join one:         playhall join ADDRESS      (on a machine with a display)
To watch more here:  playhall watch all --text"""

Size = Annotated[str | None, typer.Option(metavar="WxH", help="The window's size.")]
Fullscreen = Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")]
Screenshot = Annotated[
    Path | None, typer.Option(metavar="FILE.png", help="Save a frame and exit. Needs no display.")
]
After = Annotated[
    float, typer.Option(min=0, max=86400, metavar="SECONDS", help="When to take the screenshot.")
]
Name = Annotated[str | None, typer.Option(help="Your name, if not the one in the settings.")]
Password = Annotated[str | None, typer.Option(help="The room's password, or the hall's.")]

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@commands.callback(invoke_without_command=True)
def home(
    context: typer.Context,
    size: Size = None,
    fullscreen: Fullscreen = False,
    screenshot: Screenshot = None,
    after: After = 1.0,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A hall of multiplayer games. With no command, it opens the window."""
    display = read_display(size, fullscreen, screenshot, after)
    if version:
        print(f"playhall {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        if display != Display():
            raise Invalid("usage", f"Put the window's flags after `{context.invoked_subcommand}`.")
    elif screenshot or has_display():
        launch(display)
    else:
        print("There is no display, so here is a match between bots, in words.\n")
        game = find_game(next(iter(looks())))
        intent = intents.Create(game.key, intents.all_bots(game))
        trio.run(
            lambda: watch_as_text(
                OfflineServer(DEMO_BOT_DELAY, saved=False), "Watcher", intent, once=True
            )
        )
        print(NEXT_STEPS)


@commands.command()
def play(
    game: GameKey,
    seats: Seats = None,
    sets: Sets = None,
    seed: Seed = None,
    size: Size = None,
    fullscreen: Fullscreen = False,
    screenshot: Screenshot = None,
    after: After = 1.0,
) -> None:
    """Play offline: against bots, or hot-seat with several seats of `me`."""
    rules = find_game(game)
    chosen, options = read_seats(seats, intents.against_bots(rules)), read_options(sets)
    check_offline(rules, chosen, options, people=("me", "open"))
    # A game's own setup screen is shown first, unless --seats or --set has answered it.
    answered = read_seats(seats, ()) or options
    choosing = not answered and bool(looks()[rules.key].setup)
    intent: intents.Intent = intents.Create(
        rules.key, chosen, options, seed=seed, start=not choosing
    )
    if rules.lasting and not options and seed is None:
        intent = intents.OpenWorld(rules.key)
    launch(
        read_display(size, fullscreen, screenshot, after), OfflineServer(own_bots=chosen), intent
    )


@commands.command()
def watch(
    what: Annotated[str, typer.Argument(metavar="GAME|all|ADDRESS/CODE")],
    seats: Seats = None,
    sets: Sets = None,
    seed: Seed = None,
    tournament: Annotated[
        bool, typer.Option("--tournament", help="A tournament, with a match of each round live.")
    ] = False,
    entrants: Entrants = None,
    preset: Preset = None,
    format_name: FormatName = None,
    best_of: BestOf = 1,
    text: Annotated[bool, typer.Option("--text", help="Commentary in the terminal.")] = False,
    name: Name = None,
    password: Password = None,
    size: Size = None,
    fullscreen: Fullscreen = False,
    screenshot: Screenshot = None,
    after: After = 1.0,
) -> None:
    """Watch bots play offline, match after match, or a tournament, or a room on a server."""
    display = read_display(size, fullscreen, screenshot, after)
    if tournament and not seats:
        request = read_tournament(what, entrants, preset, format_name, best_of, sets, seed)
        target, intent = offline_tournament(request)
    elif tournament or (entrants, preset, format_name, best_of) != (None, None, None, 1):
        raise Invalid(
            "usage",
            "--entrants, --preset, --format and --best-of go with --tournament. --seats does not.",
        )
    else:
        target, intent = read_watch(what, seats, read_options(sets), seed, password)
    name = None if name is None else clean_name(name)
    if text:
        trio.run(watch_as_text, target, name or Preferences.load()[0].name, intent)
    else:
        launch(display, target, intent, name)


@commands.command()
def join(
    address: Annotated[str, typer.Argument(metavar="ADDRESS[/CODE]", help="Or a whole invite.")],
    name: Name = None,
    password: Password = None,
    size: Size = None,
    fullscreen: Fullscreen = False,
    screenshot: Screenshot = None,
    after: After = 1.0,
) -> None:
    """Open a server's lobby, or take a seat in one of its rooms."""
    where = read_address(address, password)
    intent = intents.Enter(where.code, password=password) if where.code else None
    name = None if name is None else clean_name(name)
    launch(read_display(size, fullscreen, screenshot, after), RemoteServer(where), intent, name)


@commands.command("open")
def open_link(
    link: Annotated[list[str], typer.Argument(metavar="-- LINK_OR_FILE")],
    size: Size = None,
    fullscreen: Fullscreen = False,
    screenshot: Screenshot = None,
    after: After = 1.0,
) -> None:
    """Offer to join by an invite, or watch a replay. A click on either runs this."""
    display, opened = read_display(size, fullscreen, screenshot, after), read_link(link)
    if isinstance(opened, Address):
        launch(display, LinkedServer(opened))
    else:
        launch(display, replay_player=ReplayPlayer.checked(opened))


@commands.command()
def links(switch: Annotated[Literal["on", "off"] | None, typer.Argument()] = None) -> None:
    """Have playhall:// links and .playhall files open Playhall, undo that, or say if they do."""
    if switch:
        registration.turn(on=switch == "on")
    does = "open" if registration.is_on() else "do not open"
    print(f"playhall:// links and .playhall files {does} this Playhall.")


@commands.command()
def bot(
    function: BotFile,
    game: GameKey,
    address: Annotated[str, typer.Argument(metavar="ADDRESS[/CODE]", help="Or a whole invite.")],
    name: Annotated[
        str | None, typer.Option(help="Else its file's. Its rating goes by this.")
    ] = None,
    password: Password = None,
    count: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many matches; else until Ctrl+C.")
    ] = None,
    against: Annotated[
        str, typer.Option(metavar="LEVEL", help="The bots to accept when nobody else comes.")
    ] = "normal",
) -> None:
    """Take your bot into quick play on a server, or into one of its rooms or tournaments."""
    stop_programs_when_terminated()
    own = OwnBot(function, find_game(game).key)
    runner, name = BotRunner(own, against.lower(), password), clean_name(name or own.name)
    trio.run(runner.run, RemoteServer(read_address(address, password), bot=True), name, count)


@commands.command()
def replay(
    file: ReplayFile,
    review: Annotated[bool, typer.Option("--review", help="Open it with its review.")] = False,
    seat: Annotated[
        int | None, typer.Option(min=0, metavar="N", help="Show the hand of this seat, from 0.")
    ] = None,
    size: Size = None,
    fullscreen: Fullscreen = False,
    screenshot: Screenshot = None,
    after: After = 1.0,
) -> None:
    """Watch a replay."""
    player = ReplayPlayer.checked(Replay.read(file))
    player.reviewing = review
    if seat is not None:
        if seat >= (seats := len(player.replay.header.levels)):
            raise Invalid("usage", f"That match has no seat {seat}: it has {seats}, from 0.")
        player.show_as(seat, as_seen_by(player.replay, seat))
    launch(read_display(size, fullscreen, screenshot, after), replay_player=player)


@commands.command()
def review(
    file: ReplayFile,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say where a finished match turned, what each decision cost, and what the dice did."""
    # Imported late, so that a server does not hold it in memory.
    from playhall_client.cli.review_report import print_review

    check_replay(recorded := Replay.read(file))
    print_review(recorded, as_json=as_json)


@commands.command()
def forget(
    address: Annotated[str, typer.Argument(metavar="ADDRESS")],
    identity: Annotated[
        bool, typer.Option("--identity", help="Also forget who you are there, for good.")
    ] = False,
) -> None:
    """Forget a server's certificate, and trust the one that it shows next. You stay who you are."""
    where = Address.parse(address)
    if identity:
        with suppress(Untrusted):  # An unreadable trust record must still be deleted.
            tokens.forget(trust.recall_hall(where) or where)
        tokens.forget(where)
        print(f"You will be a new player at {where.server}.")
    known = [trust.forget(node) for node in where.nodes]
    print(
        f"Forgot {where.server}." if any(known) else f"No certificate of {where.server} was known."
    )


commands.add_typer(server_commands)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # The terminal may be unable to encode a name.
    try:
        if database_url.has_misplaced_url(sys.argv[1:]):
            raise Invalid("usage", "A database's URL goes after --data, or in PLAYHALL_DATA.")
        arguments = windows.with_paths_expanded(sys.argv[1:])
        show_unseen_failure(lambda: commands(arguments, prog_name="playhall"))
    except PlayhallError as error:
        details = error.details.splitlines() if isinstance(error, BotFailure) else []
        print(*map(printable, [str(error), *details]), sep="\n", file=sys.stderr)
        sys.exit(2 if isinstance(error, Invalid) else 1)
    except OSError as error:
        if not windows.is_closed_pipe(error):  # A reader such as `head` closes it early.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
