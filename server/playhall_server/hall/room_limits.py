"""How many rooms and tournaments a player, an address and the whole hall may have."""

from collections import Counter
from collections.abc import Collection, Container
from itertools import chain

from playhall.errors import ErrorCode, Refused
from playhall.game import AnyGame
from playhall.i18n import gettext
from playhall_server.config.settings import Settings
from playhall_server.effects.cluster_state import RoomOverview
from playhall_server.effects.outbox import Client
from playhall_server.hall.room_registry import RoomRegistry
from playhall_server.tournament.room import TournamentRoom

FAIR_SHARE = 16
"""In a full hall, an address keeps this many rooms with matches, or a tenth of the hall if more."""


def room_to_evict(registry: RoomRegistry, settings: Settings, player: str) -> str | None:
    """Return the room that must close before this player can have another, if any must.

    It raises `Refused` if the player or the hall is at the limit and no room may be closed.
    """
    return _own_room_to_evict(registry, settings, player) or _any_room_to_evict(registry, settings)


def _own_room_to_evict(registry: RoomRegistry, settings: Settings, player: str) -> str | None:
    """Choose the player's oldest disposable room."""
    rooms, most = registry.owned_by(player), settings.rooms_per_player
    if len(rooms) < most:
        return None
    for code, disposable in rooms.items():
        if disposable:
            return code
    raise Refused(
        ErrorCode.TOO_MANY_ROOMS,
        gettext(
            "A player owns at most {most} rooms. Leave one, resigning first if you are playing "
            "there: {codes}.",
            most=most,
            codes=", ".join(rooms),
        ),
    )


def _any_room_to_evict(registry: RoomRegistry, settings: Settings) -> str | None:
    """Choose the room that has been empty for longest, among those with nothing at stake or,
    failing that, among those of an address that has more than its share."""
    if len(registry) < (most := settings.max_rooms):
        return None
    owned = [summary for summary in registry.unloaded if summary.owner]
    per_address, share = Counter(summary.origin for summary in owned), max(most // 10, FAIR_SHARE)
    surplus = (summary for summary in owned if per_address[summary.origin] > share)
    for summary in chain((each for each in owned if not each.at_stake), surplus):
        return summary.listing.code
    raise Refused(
        ErrorCode.TOO_MANY_ROOMS,
        gettext("This hall holds at most {most} rooms. Join one, or try again later.", most=most),
    )


def tournament_to_evict(
    tournaments: Collection[RoomOverview],
    remote: Container[str],
    settings: Settings,
    client: Client,
) -> str | None:
    """Return the tournament that must go before this client can have another, if any must.

    One that nobody follows can go if it is over, or if it is the client's own and has no people.
    It raises `Refused` if the address or the hall is at the limit and none can go.
    """
    own = [room for room in tournaments if client.ip and room.origin == client.ip]
    if len(own) >= (most := settings.tournaments_per_address):
        among = own
        rule = gettext(
            "One address has at most {most} tournaments. Finish or cancel one.", most=most
        )
    elif len(tournaments) >= (most := settings.max_tournaments):
        among = list(tournaments)
        rule = gettext("This hall holds at most {most} tournaments.", most=most)
    else:
        return None
    idle = [
        (room.tournament, client.player in room.listing.players)
        for room in among
        if room.tournament and not (room.occupied or room.listing.code in remote)
    ]
    idle.sort(key=lambda pair: pair[0].created)
    over = (each for each, _ in idle if each.phase == "finished" and not each.exhibition)
    bare = (each for each, theirs in idle if theirs and not each.people)
    for listing in chain(over, bare):
        return listing.code
    raise Refused(ErrorCode.TOO_MANY_TOURNAMENTS, rule)


def check_running_games(
    registry: RoomRegistry, settings: Settings, ip: str | None, game: AnyGame
) -> None:
    """Raise `Refused` if this address may not run one more game that ticks.

    Such a game costs the server time without any message, so no rate limit covers it.
    """
    if not (game.tick_seconds and ip):
        return
    rooms = (room for room in registry.loaded.values() if not isinstance(room, TournamentRoom))
    ticking = (room for room in rooms if room.game.tick_seconds and room.members)
    ticking = (room for room in ticking if not room.settings.showing)
    if sum(room.members.origin == ip for room in ticking) >= (most := settings.max_per_address):
        raise Refused(
            ErrorCode.TOO_MANY_ROOMS,
            gettext(
                "One address runs at most {most} games that play by themselves. Leave one.",
                most=most,
            ),
        )
