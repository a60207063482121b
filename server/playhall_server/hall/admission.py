"""Creates rooms, and lets people into them."""

import logging
from dataclasses import replace

from playhall import catalog
from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.address import room_code
from playhall_server.bots.registry import DEFAULT_LEVEL
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.outbox import Client
from playhall_server.effects.transaction import RoomChanges
from playhall_server.hall.people.access import AccessControl
from playhall_server.hall.rate_limits import RateLimits
from playhall_server.hall.room_lifecycle import RoomLifecycle
from playhall_server.hall.room_limits import check_running_games
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.match.context import ServerContext
from playhall_server.match.seats import Seating
from playhall_server.passwords import PasswordHash
from playhall_server.room import showing
from playhall_server.room.access import RoomAccess
from playhall_server.room.commands import assign_seat
from playhall_server.room.model import PendingStart, RoomSettings, Showing, Waiting
from playhall_server.room.options import without_padding
from playhall_server.room.rated_matches import ratings_allowed
from playhall_server.room.room import Room
from playhall_server.tournament.room import TournamentRoom

log = logging.getLogger(__name__)


def require_creator(server: ServerContext, client: Client) -> None:
    """Raise `Refused` unless the client may make a room or a tournament now."""
    server.writes.require_working()
    if server.settings.creators is not None and client.player not in server.settings.creators:
        raise Refused(
            ErrorCode.NOT_A_CREATOR,
            gettext(
                "In this hall only some players may make rooms. To be one, give its host your id: "
                "{player}.",
                player=client.player,
            ),
        )


class Admission:
    """Checks a request to create or enter a room, and carries it out.

    Each `password` here is the hash of the request's, which the caller has made in a thread.
    """

    def __init__(
        self,
        server: ServerContext,
        registry: RoomRegistry,
        lifecycle: RoomLifecycle,
        access: AccessControl,
        limits: RateLimits,
    ) -> None:
        self._server, self._registry, self._lifecycle = server, registry, lifecycle
        self._access, self._limits = access, limits

    def check_create(self, client: Client, request: requests.Create) -> tuple[AnyGame, list[str]]:
        """Return the game and its seats, or raise `Refused` for most of what `create` would."""
        settings = self._server.settings
        require_creator(self._server, client)
        game = catalog.find_game(request.game, self._server.games)
        seats = request.seats or ["open" if n else "me" for n in range(game.default_seats)]
        game.check_seat_count(len(seats))
        game.parse_options(request.options)
        check_running_games(self._registry, settings, client.ip, game)
        return game, seats

    def create(
        self,
        client: Client,
        request: requests.Create,
        now: float,
        password: PasswordHash | None = None,
        *,
        quick: bool = False,
        invited: str | None = None,
    ) -> Room:
        """Create a room, and let its owner in."""
        game, seats = self.check_create(client, request)
        self._server.storage_budget.require(client.ip, now)
        rated = request.rated and ratings_allowed(self._server.settings, request.seed)
        settings = RoomSettings(
            game, without_padding(game, request.options), request.clock, request.seed,
            request.repeat, rated=rated and not request.position, position=request.position,
        )  # fmt: skip
        room = Room(
            self._registry.new_code(),
            self._server,
            settings,
            Seating(len(seats), RoomChanges()),
            owner=client.player,
            access=RoomAccess(password),
            state=Waiting(
                start=PendingStart() if request.start else None, quick=quick, invited=invited
            ),
        )
        for seat, to in enumerate(seats):
            assign_seat(room, client, seat, to)
        self._add(room, client, now, password)
        with self._lifecycle.transaction(room, now):
            room.enter(client, now, seat=True)
        return room

    def create_showing(
        self, client: Client, shown: Showing, now: float, password: PasswordHash | None
    ) -> Room:
        """Create a room that plays a finished match, and let its owner in."""
        require_creator(self._server, client)
        showing.require_able_to_follow(client)
        game = catalog.find_game(shown.header.game, self._server.games)
        self._server.storage_budget.require(client.ip, now)
        room = Room(
            self._registry.new_code(),
            self._server,
            RoomSettings(game, showing=replace(shown, since=self._server.clock.at(now))),
            Seating(0, RoomChanges()),
            owner=client.player,
            access=RoomAccess(password),
            state=Waiting(),
        )
        self._add(room, client, now, password)
        with self._lifecycle.transaction(room, now):
            showing.enter(room, client, now)
        return room

    def _add(self, room: Room, client: Client, now: float, password: PasswordHash | None) -> None:
        room.members.access.admit(client.player, password)
        self._lifecycle.add(room, now)
        fields = client.log_fields | {"room": room.code}
        log.info("%s made room %s, for %s", client.name, room.code, room.game.key, extra=fields)

    def create_exhibition(self, game: AnyGame, now: float) -> None:
        """Create an endless room of this game, if it can be played without people."""
        if game.default_seats and DEFAULT_LEVEL not in self._server.bot_registry.levels(game):
            return
        seating = Seating(game.default_seats, RoomChanges())
        for seat in range(game.default_seats):
            seating.seat_bot(seat, DEFAULT_LEVEL)
        room = Room(
            self._registry.new_code(),
            self._server,
            RoomSettings(game, repeat=True),
            seating,
            owner=None,
            access=RoomAccess(None),
            state=Waiting(start=PendingStart()),
        )
        with self._server.transaction:
            room.start_if_ready(now, vary=True)  # A game that fails here leaves no room behind.
            self._lifecycle.add(room, now)
            self._lifecycle.reschedule(room, now)

    def password_to_try(self, client: Client, code: str, now: float) -> PasswordHash | None:
        """Return the room's password if this player needs it. Raises `Refused` after guessing."""
        room = self._registry.loaded.get(code)
        if room and room.members.access.needs_password(client.player):
            self._limits.check_room_guesses(client, now)
            return room.members.access.password
        return None

    def enter(
        self,
        client: Client,
        request: requests.Join | requests.Watch | requests.Follow,
        now: float,
        password: PasswordHash | None = None,
    ) -> Room:
        """Let a client into a loaded room. A wrong code or password counts as a guess."""
        if remote := self._registry.remote.get(room_code(request.room)):
            if not self._knows_remote(client, remote):
                self._limits.check_room_guesses(client, now)
            raise self._server.cluster.redirect(remote)
        try:
            room = self._registry.find(request.room)
            if not self._knows(client, room):
                self._limits.check_room_guesses(client, now)
            with self._lifecycle.transaction(room, now):
                self._enter(room, client, request, now, password)
        except Refused as refusal:
            if refusal.code in (ErrorCode.NO_ROOM, ErrorCode.WRONG_PASSWORD):
                self._limits.check_room_guesses(client, now)
                self._limits.count_room_guess(client, now)
            raise
        return room

    def _enter(
        self,
        room: Room,
        client: Client,
        request: requests.Join | requests.Watch | requests.Follow,
        now: float,
        password: PasswordHash | None,
    ) -> None:
        if isinstance(room, TournamentRoom) != isinstance(request, requests.Follow):
            raise wrong_kind(room)
        if room.invited and client.player not in (room.invited, room.owner):
            raise Refused(ErrorCode.ROOM_FULL, gettext("That room is a challenge to someone else."))
        kept = (room.parent or room).players
        room.members.access.admit(client.player, password, [room.owner, *kept])
        if not (room.members or room.settings.showing or isinstance(room, TournamentRoom)):
            check_running_games(self._registry, self._server.settings, client.ip, room.game)
        if isinstance(room, TournamentRoom):
            room.follow(client, now)
        elif room.settings.showing:
            showing.enter(room, client, now)
        elif isinstance(request, requests.Join):
            room.enter(client, now, seat=True, open_seat=not request.resume)
        else:
            room.enter(client, now, seat=False)
        if failure := self._server.writes.failure:
            self._server.outbox.send(client, room.chat.transient_notice(failure))

    def _knows(self, client: Client, room: Room) -> bool:
        """Return whether the client can know this room without guessing its code or password.

        Such a client is let in even while wrong guesses from its address are being limited.
        """
        if room.members.access.private:
            return not room.members.access.needs_password(client.player)
        return bool(
            (room.members and not room.private)
            or room.exhibition
            or room.parent
            or room.tournament_listing
            or client.player in (room.owner, *room.players)
            or self._access.was_in_room(client.player, room.code)
        )

    def _knows_remote(self, client: Client, room: RoomOverview) -> bool:
        return (
            room.listed
            or (room.tournament is not None and not room.listing.private)
            or client.player in (room.owner, *room.listing.players)
            or self._access.was_in_room(client.player, room.listing.code)
        )


def wrong_kind(room: Room) -> Refused:
    """Return the refusal for taking a tournament for a room, or a room for a tournament."""
    if isinstance(room, TournamentRoom):
        return Refused(
            ErrorCode.IS_TOURNAMENT,
            gettext(
                "{code} is a tournament, not a room. Follow it with a Playhall newer than 1.0.",
                code=room.code,
            ),
        )
    return Refused(
        ErrorCode.NOT_A_TOURNAMENT, gettext("{code} is a room, not a tournament.", code=room.code)
    )
