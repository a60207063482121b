"""Who may change a room's seats, settings and pace."""

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.ladder import PAUSE_SECONDS, PAUSES
from playhall.protocol.limits import BOTS_OFFERED_SECONDS
from playhall_server.effects.outbox import Client
from playhall_server.room.describe import pauses_left
from playhall_server.room.model import ReadOnlyRoom

_WHILE_SHOWING = requests.Pace | requests.Seek | requests.Kick


def check_permission(room: ReadOnlyRoom, client: Client, request: requests.RoomRequest) -> None:
    """Raise `Refused` unless the client may make this request in the room as it is now.

    An owner has no power that would decide a rated match, or a quick match among strangers.
    """
    seated = bool(room.seating.held_by(client))
    rated = room.at_stake and room.runner and room.runner.info.rated
    if room.settings.showing and not isinstance(request, _WHILE_SHOWING):
        raise Refused(
            ErrorCode.IS_REPLAY, gettext("This room plays a finished match. It can be watched.")
        )
    match request:
        case requests.Pace() if room.parent and client.player == room.pacer:
            return
        case requests.Sit(name=None) if room.parent and seated and room.phase == "playing":
            return
        case _ if room.parent:
            raise Refused(ErrorCode.IS_TOURNAMENT, gettext("This room's tournament decides that."))
        case requests.Pace() if room.contested and (seated or client.player == room.owner):
            _check_contested_pace(room, client, request)
        case requests.Pace(paused=False, speed=None) if seated and (rated or room.state.quick):
            return
        case requests.Fill() if seated and room.bots_offered:
            return
        case requests.OwnerRequest() if client.player != room.owner:
            raise Refused(ErrorCode.NOT_OWNER, gettext("Only the room's owner can do that."))
        case requests.Kick(player=player) if rated and player in room.seating.players():
            raise Refused(
                ErrorCode.IN_PROGRESS, gettext("A player cannot be removed from a rated match.")
            )
        case requests.Kick() if room.contested and room.state.quick:
            raise Refused(
                ErrorCode.QUICK_PLAY, gettext("Nobody can be removed from a quick match.")
            )
        case _ if room.invited and client.player != room.invited:
            raise Refused(
                ErrorCode.IN_PROGRESS, gettext("A challenge cannot be changed. Leave to end it.")
            )
        case requests.OwnerRequest() | requests.Sit() | requests.Stand() if (
            room.state.quick and room.phase == "waiting"
        ):
            if seated or isinstance(request, requests.OwnerRequest):
                raise Refused(
                    ErrorCode.QUICK_PLAY,
                    gettext(
                        "Quick play sets the seats and the options. It offers bots after "
                        "{seconds} s.",
                        seconds=round(BOTS_OFFERED_SECONDS),
                    ),
                )


def _check_contested_pace(room: ReadOnlyRoom, client: Client, request: requests.Pace) -> None:
    if request.speed is not None and room.state.quick:
        raise Refused(
            ErrorCode.QUICK_PLAY, gettext("Nobody can change the speed of a quick match.")
        )
    if request.speed is not None and client.player != room.owner:
        raise Refused(ErrorCode.NOT_OWNER, gettext("Only the room's owner can do that."))
    left = pauses_left(room)
    may_pause = any(left[seat] for seat in room.seating.held_by(client))
    if request.paused and not (may_pause or room.require_match().paused):
        raise Refused(
            ErrorCode.NO_PAUSES_LEFT,
            gettext(
                "Each player has {pauses} pauses of up to {seconds} s in this match, and you have "
                "none left.",
                pauses=PAUSES,
                seconds=f"{PAUSE_SECONDS:g}",
            ),
        )
