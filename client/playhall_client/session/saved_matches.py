"""Reads the offline matches straight from their folders, without starting a server."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import trio

from playhall.catalog import games
from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol.messages import Listing, PastMatch, Person
from playhall.protocol.people import Tally
from playhall.replay import Replay
from playhall_client.look import looks
from playhall_client.session.embedded import OFFLINE_TOKEN, folder_lock, offline_home
from playhall_server.bots.registry import BotRegistry
from playhall_server.hall.people import profiles
from playhall_server.hall.people.players import player_id
from playhall_server.room.storage import Summary
from playhall_server.runtime.storage import store_reader
from playhall_server.store import MatchRow, SqliteStore, Store, StoreError

T = TypeVar("T")

_PLAYER = player_id(OFFLINE_TOKEN)


class SavedMatches(NamedTuple):
    """The offline matches in every folder that no other window is using.

    `finished` is sorted with the latest first. `faults` has a message for each unreadable folder.
    """

    unfinished: list[tuple[Path, Listing]]
    finished: list[tuple[Path, PastMatch]]
    faults: list[str]
    tournaments: list[tuple[Path, Listing]]
    """The finished tournaments. An unfinished one is in `unfinished`."""


async def read_saved_matches() -> SavedMatches:
    matches = SavedMatches([], [], [], [])

    def read(folder: Path, store: Store) -> None:
        for blob in store.summaries().values():
            try:
                summary = Summary.read(blob)
            except (ValueError, TypeError):  # The server quarantines it when it next starts.
                continue
            if tournament := summary.tournament:
                state = tournament.stage
                if tournament.winner:
                    look = looks().get(summary.listing.game)
                    winner = look.side_name(tournament.winner) if look else tournament.winner
                    state = gettext("won by {name}", name=winner)
                names = list(filter(None, [tournament.title, state]))
                among = matches.tournaments if tournament.winner else matches.unfinished
                among.append((folder, replace(summary.listing, names=names)))
            elif not summary.parent and (
                summary.at_stake
                or (summary.listing.phase == "playing" and not summary.listing.players)
            ):
                matches.unfinished.append((folder, summary.listing))
        matches.finished.extend((folder, past) for past in profiles.past_matches(store, _PLAYER))

    matches.faults.extend(await _with_each_store(read))
    matches.finished.sort(key=lambda entry: -entry[1].ended)
    return matches


async def read_past_matches(
    game: str | None, before: tuple[Path, str] | None
) -> list[tuple[Path, PastMatch]]:
    """Return a page of finished matches, the latest first.

    `before` is the folder and the id of the match with which the previous page ended.
    """
    found: list[tuple[Path, PastMatch]] = []
    row = None
    if before:
        row = await _with_store(before[0], lambda _, store: _match_row(store, before[1]))

    def read(folder: Path, store: Store) -> None:
        page = profiles.past_matches(store, _PLAYER, None, game, row)
        found.extend((folder, past) for past in page)

    await _with_each_store(read)
    found.sort(key=lambda entry: (entry[1].ended, entry[1].match), reverse=True)
    return found[: profiles.HISTORY_LENGTH]


async def read_bot_records() -> dict[str, dict[str, Tally]]:
    """Return the offline player's record by game, and then by the level of the bot."""
    you, registry = Person(player=_PLAYER, name="", bot=False), BotRegistry()
    found: list[dict[str, dict[str, Tally]]] = []
    levels = await trio.to_thread.run_sync(
        lambda: {key: registry.levels(game) for key, game in games().items()}
    )

    def read(_: Path, store: Store) -> None:
        profile = profiles.profile(store.database, you.player, you, you.player, levels)
        found.append(profile.against_bots)

    await _with_each_store(read)
    records: dict[str, dict[str, Tally]] = {}
    for game, offered in levels.items():
        for level in offered:
            tally = sum((each.get(game, {}).get(level, Tally()) for each in found), Tally())
            if tally.played:
                records.setdefault(game, {})[level] = tally
    return records


async def read_replay(folder: Path, match: str) -> Replay:
    def read(_: Path, store: Store) -> Replay:
        _match_row(store, match)
        return Replay.from_bytes(store_reader.read_replay(store, match, games()))

    return await _with_store(folder, read)


def _match_row(store: Store, match: str) -> MatchRow:
    if not (row := store.match_row(match)):
        raise Refused(ErrorCode.NO_MATCH, gettext("That match is no longer kept."))
    return row


async def _with_each_store(use: Callable[[Path, Store], None]) -> list[str]:
    """Call `use` for each folder that no other window has. Return the faults of unreadable ones."""
    faults = []
    for folder in sorted(offline_home().glob("[0-9]*")):
        try:
            await _with_store(folder, use)
        except StoreError as error:
            if error.code != ErrorCode.STORE_IN_USE:
                faults.append(error.translatable)
    return faults


async def _with_store(folder: Path, use: Callable[[Path, Store], T]) -> T:
    """Open a folder's store in a worker thread, and return what `use` returns for it."""

    def run() -> T:
        with closing(SqliteStore(folder)) as store:
            return use(folder, store)

    async with folder_lock:
        return await trio.to_thread.run_sync(run)
