"""Reads and checks the commands' arguments, so that a mistake is reported before a window opens.

Each function raises `PlayhallError` with a message for the user.
"""

import re
from dataclasses import replace
from pathlib import Path

from playhall.catalog import find_game, games
from playhall.errors import Invalid, quote
from playhall.game import AnyGame, Data
from playhall.protocol.address import Address
from playhall.protocol.requests import CreateTournament
from playhall_client.cli.launch import Display
from playhall_client.look import find_installed, looks
from playhall_client.session import intents
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.servers import RemoteServer, ServerTarget
from playhall_server.bots.program import stop_programs_when_terminated
from playhall_server.bots.registry import BotRegistry
from playhall_server.cli_options import (
    read_seats,
)
from playhall_server.tournament.commands import check_match_count
from playhall_server.tournament.entrants import split_entrant
from playhall_server.tournament.model import Tournament

SIDES = range(200, 8193)
"""The widths and heights that `--size` accepts."""


def read_watch(
    what: str, seats: str | None, options: Data, seed: int | None, password: str | None
) -> tuple[ServerTarget, intents.Intent]:
    """Return the server and the intent for the arguments of `playhall watch`."""
    everything = what.strip().lower() == "all"
    if not everything and not re.search(r"[/:.]", what):
        game = find_game(what)
        bots = read_seats(seats, intents.all_bots(game))
        check_offline(game, bots, options, people=())
        return OfflineServer(saved=False, own_bots=bots), intents.Create(
            game.key, bots, options, seed=seed, repeat=True
        )
    if seats or options or (seed is not None and not everything):
        raise Invalid("usage", "--seats, --set and --seed are for watching one game offline.")
    if everything:
        return OfflineServer(saved=False), intents.Tour([find_game(key) for key in looks()], seed)
    address = read_address(what, password)
    if not address.code:
        raise Invalid("usage", f"Say which room to watch: {address.server}/CODE.")
    return RemoteServer(address), intents.Enter(address.code, seat=False, password=password)


def offline_tournament(request: CreateTournament) -> tuple[ServerTarget, intents.Intent]:
    """Check a tournament between bots, and return the server and the intent that show it."""
    for key in request.games:
        find_installed(key)
    stop_programs_when_terminated()
    own = [split_entrant(text)[1] for text in request.entrants]
    made = Tournament.create(request, games(), BotRegistry(own=own))
    check_match_count(made.plan, len(made.entrants))
    made.start()
    return OfflineServer(saved=False, own_bots=own), intents.TournamentTour(request)


def read_address(text: str, password: str | None) -> Address:
    address = Address.parse(text)
    return replace(address, password=address.password or password)


def check_offline(game: AnyGame, seats: list[str], options: Data, people: tuple[str, ...]) -> None:
    """Check an offline match. `people` are the words for a seat that need not name a bot."""
    find_installed(game.key)
    game.check_seat_count(len(seats))
    game.parse_options(options)
    stop_programs_when_terminated()
    registry = BotRegistry(own=seats)
    for seat in seats:
        if seat not in people:
            registry.level_of(game, seat)


def read_display(
    size: str | None, fullscreen: bool, screenshot: Path | None, after: float
) -> Display:
    if screenshot and screenshot.suffix.lower() not in (".png", ".jpg", ".jpeg"):
        raise Invalid(
            "usage", f"A screenshot is a .png or .jpg file, not {quote(screenshot.name)}."
        )
    if size is None:
        return Display(None, fullscreen, screenshot, after)
    given = re.fullmatch(r"\s*([0-9]{1,5})\s*[x×]\s*([0-9]{1,5})\s*", size, re.IGNORECASE)
    if not given or not all(int(side) in SIDES for side in given.groups()):
        raise Invalid(
            "usage",
            f"--size is like 1280x720, with sides of {SIDES[0]} to {SIDES[-1]}, not {quote(size)}.",
        )
    return Display((int(given[1]), int(given[2])), fullscreen, screenshot, after)
