"""Hints, which suggest the `hard` bot's move. The client computes them, not the server."""

from dataclasses import replace
from functools import partial

from playhall.game import Data
from playhall_client.scenes.base import Scene
from playhall_client.screens.context import AppContext
from playhall_client.session import bots
from playhall_client.table import Table


def hints_allowed(table: Table) -> bool:
    """Return whether the player may have hints: offline, or in an unrated match against bots."""
    if not (table.mine and table.info.match and table.info.phase == "playing"):
        return False
    others = [seat.kind for n, seat in enumerate(table.info.seats) if n not in table.mine]
    fair = table.offline or (not table.info.match.rated and set(others) == {"bot"})
    return fair and bots.has_hint_bot(table.game)


def ask_for_hint(context: AppContext, scene: Scene) -> None:
    """Compute a hint in the background, and show it unless the match has moved on by then."""
    table = scene.table
    if not (table.my_move and (update := table.update)):
        return

    def show(action: Data) -> None:
        if table.update is update:
            table.hint = action
            scene.suggest(action)
            cast = replace(table.cast, remembered=context.recall(table.game.key))
            advice = table.look.advise(action, update.view, cast)
            context.toasts.add(advice, while_true=lambda: table.update is update)

    context.fetch(partial(bots.hint, table.game, update.view, update.legal), show)
