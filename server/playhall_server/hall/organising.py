"""Creates tournaments: those that people organise, and the server's own cup."""

import logging
from collections.abc import Iterable

from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.protocol.requests import CreateTournament
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.outbox import Client
from playhall_server.hall.admission import require_creator
from playhall_server.hall.lobby.lobby import Lobby
from playhall_server.hall.room_lifecycle import RoomLifecycle
from playhall_server.hall.room_limits import tournament_to_evict
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.passwords import PasswordHash
from playhall_server.room.access import RoomAccess
from playhall_server.tournament.commands import check_match_count
from playhall_server.tournament.model import Tournament
from playhall_server.tournament.room import TournamentRoom

log = logging.getLogger(__name__)

EXHIBITION_BREAK_SECONDS = 30.0


class Organising:
    def __init__(
        self, server: ServerContext, registry: RoomRegistry, lifecycle: RoomLifecycle, lobby: Lobby
    ) -> None:
        self._server, self._registry = server, registry
        self._lifecycle, self._lobby = lifecycle, lobby

    def check_create(self, client: Client, request: CreateTournament) -> Tournament:
        """Return the tournament that was asked for, or raise `Refused`."""
        server = self._server
        require_creator(server, client)
        tournament = Tournament.create(request, server.games, server.bot_registry, client.person)
        check_match_count(tournament.plan, len(tournament.entrants))
        return tournament

    def create(
        self, client: Client, request: CreateTournament, now: float, password: PasswordHash | None
    ) -> TournamentRoom:
        """Create a tournament, and let its organiser follow it."""
        server, lifecycle = self._server, self._lifecycle
        tournament = self.check_create(client, request)
        server.storage_budget.require(client.ip, now)
        remote = self._registry.remote
        if code := tournament_to_evict(self._lobby.tournaments(), remote, server.settings, client):
            lifecycle.close(
                code, gettext("The tournament was deleted to make way for a new one."), now
            )
        room = TournamentRoom(
            lifecycle.new_code(), server, lifecycle, tournament,
            organiser=client.player, origin=client.ip,
            access=RoomAccess(password), break_seconds=request.break_seconds,
        )  # fmt: skip
        room.members.access.admit(client.player, password)
        lifecycle.add(room, now)
        fields = client.log_fields | {"room": room.code}
        log.info("%s made tournament %s", client.name, room.code, extra=fields)
        with lifecycle.transaction(room, now):
            room.follow(client, now)
        return room

    def create_exhibition(self, game: AnyGame, old: Iterable[RoomOverview], now: float) -> None:
        """Start the server's endless cups of a game, in place of any `old` exhibition of it."""
        assert game.competition
        server, lifecycle = self._server, self._lifecycle
        request = CreateTournament(games=[game.key], preset=next(iter(game.competition.presets)))
        room = TournamentRoom(
            lifecycle.new_code(), server, lifecycle,
            Tournament.create(request, server.games, server.bot_registry),
            organiser=None, origin=None,
            access=RoomAccess(None), break_seconds=EXHIBITION_BREAK_SECONDS,
        )  # fmt: skip
        for code in {each.listing.code for each in old} - self._registry.remote.keys():
            lifecycle.close(
                code, gettext("The exhibition is now a cup, which the lobby lists."), now
            )
        lifecycle.add(room, now)
        with lifecycle.transaction(room, now):
            room.start()
            room.rounds.end_break()  # Its first viewer finds a match under way.
            room.advance(now)
