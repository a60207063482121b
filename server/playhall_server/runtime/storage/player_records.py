"""Reads and writes what the store keeps about players, for the requests that must wait for that."""

import base64
import hashlib
import logging
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Concatenate, ParamSpec, TypeVar

import trio

from playhall.errors import ErrorCode, Invalid, Refused
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.limits import CODE_GUESSES, CODE_SECONDS
from playhall.protocol.messages import Done, Message
from playhall.protocol.people import Identity, TransferCode
from playhall_server.effects.outbox import Client
from playhall_server.hall.hall import Hall
from playhall_server.hall.people import reporting
from playhall_server.hall.people.players import Arrival, new_token, player_id
from playhall_server.ratings import NEWCOMER, POINTS
from playhall_server.runtime.storage.store_reader import StoreReader
from playhall_server.runtime.storage.store_writer import StoreWriter
from playhall_server.store import StoreDamaged, StoreError, players, results
from playhall_server.store.base import Database

log = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

SAVE_SECONDS = 0.5
"""Visits are stored at most this often, so that a crowd that arrives costs few commits."""
CODE_BYTES = 10


class PlayerRecords:
    def __init__(self, hall: Hall, writer: StoreWriter, reader: StoreReader) -> None:
        self._hall, self._writer, self._reader = hall, writer, reader
        self._database = writer.store.reader.database
        self._saving, self._pending = trio.Lock(), trio.Event()

    async def read(
        self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a function that reads the store. A lost connection is made again, once."""
        bound = partial(query, self._database, *args, **kwargs)
        with suppress(StoreError):
            return await self._reader.call(bound)
        return await self._reader.call(bound)

    async def write(
        self, change: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self._writer.call(partial(self._writer.store.change, change, *args, **kwargs))

    # Visits.

    def notify(self) -> None:
        if self._hall.visits.pending:
            self._pending.set()

    async def keep_saving(self) -> None:
        while True:
            await self._pending.wait()
            self._pending = trio.Event()
            await self.save()
            await trio.sleep(SAVE_SECONDS)

    async def save(self) -> None:
        """Store the visits so far. If that fails, they wait for the next time."""
        hall = self._hall
        async with self._saving:
            if hall.writes.failure or not (visits := hall.visits.take()):
                return
            try:
                await self.write(players.record_visits, visits, hall.settings.keep_names_for)
            except StoreError as error:
                log.warning("Players' visits cannot be stored for now: %s", error)
                hall.visits.put_back(visits)
            except Exception:
                hall.log_error("storing players' visits")

    # What a request needs to know first.

    async def identify(self, hello: requests.Hello) -> Arrival:
        """Return who says this hello. Damage to the players' tables keeps nobody out."""
        arrival = Arrival.of(hello)
        try:
            if hello.token:
                await self._save_if(lambda visit: visit.player == arrival.player)
                player, known = await self.read(_look_up, arrival.player)
                arrival = arrival._replace(player=player, known=known)
            return arrival._replace(owners=await self.owners(hello.name, arrival.player))
        except StoreDamaged:
            return arrival
        except StoreError as error:
            raise unavailable(error) from None

    async def owners(self, name: str, player: str) -> Mapping[str, str]:
        """Return the owners of the forms of a name that this player might be given."""
        hall = self._hall
        try:
            names = hall.players.candidates(name, player)
        except Invalid:  # The hall refuses it.
            return {}
        await self._save_if(lambda visit: visit.claims)
        return await self.read(players.owners, names, self._now - hall.settings.keep_names_for)

    async def load_rating(self, client: Client, game: str) -> None:
        """Give quick play a client's rating. Without it, the client is matched with anyone."""
        if self._hall.settings.ratings and game in self._hall.games:
            with suppress(StoreError):
                found = await self.read(results.ratings, game, [client.player])
                client.rating[game] = found[0].points if found else round(POINTS * NEWCOMER[0])

    async def _save_if(self, matters: Callable[[players.Visit], bool]) -> None:
        if self._saving.locked() or any(map(matters, self._hall.visits.pending.values())):
            await self.save()

    @property
    def _now(self) -> float:
        return self._hall.clock.at(trio.current_time())

    # Requests that write.

    async def transfer(self, client: Client, request: requests.Transfer) -> Message:
        code = base64.b32encode(secrets.token_bytes(CODE_BYTES)).decode()
        player, name = client.player, client.name
        await self.write(players.add_code, player, name, _hashed(code), self._now, CODE_SECONDS)
        return TransferCode(
            id=request.id, code="-".join(code[n : n + 4] for n in range(0, len(code), 4))
        )

    async def redeem(self, client: Client, request: requests.Redeem) -> Message:
        token, address, now = new_token(), client.ip or "", self._now

        def redeem(database: Database) -> str | None:
            if players.wrong_codes(database, address, now - CODE_SECONDS) >= CODE_GUESSES:
                why = gettext(
                    "An address may give {most} wrong codes in ten minutes. Try again later.",
                    most=CODE_GUESSES,
                )
                raise Refused(ErrorCode.TOO_MANY_GUESSES, why)
            return players.redeem(database, _hashed(request.code), player_id(token), address, now)

        if (name := await self.write(redeem)) is None:
            why = gettext("That code is wrong, used or over ten minutes old. Make a new one.")
            raise Refused(ErrorCode.BAD_CODE, why)
        return Identity(id=request.id, name=name, token=token)

    async def delete_profile(self, client: Client, request: requests.DeleteProfile) -> Message:
        hall = self._hall
        for listing in hall.lobby.own_rooms(client.player):
            if listing.rated and listing.phase == "playing" and client.player in listing.players:
                why = gettext(
                    "Finish or resign your rated match in room {code} first.", code=listing.code
                )
                raise Refused(ErrorCode.IN_PROGRESS, why)
        for each in (each for each in hall.clients if each.player == client.player):
            each.has_played = each.has_claimed = False
        await self._writer.write()  # A result that is still being stored must not come after.
        await self.save()
        await self.write(players.delete_profile, client.player)
        log.info("%s deleted their profile", client.player, extra=client.log_fields)
        return Done(id=request.id)

    async def report(self, client: Client, request: requests.Report) -> Message:
        await self.save()
        known = await self.read(players.known, request.player)
        report = reporting.report_of(self._hall, client, request, known, self._now)
        await self.write(reporting.store, report)
        log.warning("%s reported %s (%s)", client.name, report.name, report.player)
        return Done(id=request.id)


def unavailable(error: StoreError) -> Refused:
    log.error("%s", error)
    return Refused(
        ErrorCode.STORAGE, gettext("The server cannot use its store ({cause}).", cause=error.cause)
    )


def _look_up(database: Database, login: str) -> tuple[str, players.KnownPlayer | None]:
    player = players.player_of(database, login)
    return player, players.known(database, player)


def _hashed(code: str) -> str:
    """Hash a code as people type it: in any case, with any dashes, and with 0 or 1 for O or I."""
    letters = "".join(filter(str.isalnum, code.upper())).replace("0", "O").replace("1", "I")
    return hashlib.sha256(letters.encode()).hexdigest()
