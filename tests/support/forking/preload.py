"""What a fork server does once, which each of its processes would otherwise do for itself."""

import importlib
import os


def libraries():
    """Import nothing of Playhall's, so that a process can still get plug-ins or another release."""
    _import("trio", "typer", "msgpack", "sqlite3", "ssl", "importlib.metadata", "platformdirs")
    _import("cryptography.x509", "cryptography.hazmat.primitives.asymmetric.ec", "precis_i18n")
    from pydantic import BaseModel, TypeAdapter

    class Model(BaseModel):
        """Pydantic imports most of itself when it builds the first model."""

        number: int

    TypeAdapter(list[Model])


def playhall():
    from playhall import new_match
    from playhall.catalog import games
    from playhall.protocol.parsing import parse_request
    from playhall.review.evaluator import evaluators
    from playhall.text import clean_name, skeleton
    from playhall_server.bots.registry import BotRegistry
    from playhall_server.net import tls
    from tests.support.cached_entry_points import cache_entry_points
    from tests.support.cheap_passwords import use_cheap_hashes

    cache_entry_points()
    _import("playhall_client.cli.main", "playhall_client.session.replay.review_worker")
    _import("playhall_server.daemon", "playhall_server.store.postgres.store")
    _import("playhall_server.net.upnp", "zeroconf")
    for game in games().values():
        game.sides(game.parse_options({}))
        game.load(game.dump(new_match(game.key).state))
        BotRegistry().levels(game)
    evaluators()
    parse_request({"type": "ping", "id": 1})
    skeleton(clean_name("Ada"))
    tls.generate()
    use_cheap_hashes()


def window():
    playhall()
    os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    from playhall_client.look import looks

    _import("tests.support.driver")
    looks()


def _import(*modules):
    for module in modules:
        importlib.import_module(module)
