"""What the fork server does once, which each command would otherwise do for itself."""

import gc
import importlib

from playhall import new_match
from playhall.catalog import games
from playhall.protocol.parsing import parse_request
from playhall.text import clean_name
from playhall_server.bots.registry import BotRegistry
from playhall_server.net import tls

for module in (
    "playhall_client.cli.main",
    "playhall_server.daemon",
    "playhall_server.store.postgres.store",
    "tests.support.fork_server",
):
    importlib.import_module(module)

for game in games().values():
    game.sides(game.parse_options({}))
    game.load(game.dump(new_match(game.key).state))
    BotRegistry().levels(game)
parse_request({"type": "ping", "id": 1})
clean_name("Ada")
tls.generate()

gc.collect()
gc.freeze()
gc.unfreeze = lambda: None  # A child that scanned these objects would have to copy their pages.
