"""People coming into a room, and going."""

from playhall.errors import ErrorCode
from playhall.protocol.messages import Left
from playhall_server.effects.outbox import Client
from playhall_server.room.describe import CROWD, describe
from playhall_server.room.room import Room


def enter(room: Room, client: Client, now: float, *, seat: bool, open_seat: bool = False) -> None:
    """With `seat`, take your own seats again; with `open_seat`, failing that, a free one."""
    has_seat = client.player in room.seating.players()
    if open_seat and not has_seat:
        room.server.writes.require_working()
        room.seating.seat_person(room.free_seat(), client)
    elif seat and has_seat:
        _give_back_seats(room, client, now)
    if not room.members:
        room.origin = client.origin
        room.wake_from_rest(now)
    newcomer = client not in room.members
    room.members[client] = None
    client.rooms.add(room.code)
    room.note_presence(client.player, now)
    room.find_owner()
    if not room.start_if_ready(now):
        _show_to(room, client, now)
    room.chat.repeat_to(client)
    if newcomer and not has_seat and 1 < len(room.members) <= CROWD:
        room.chat.notice_once(f"{client.name} {'joined' if open_seat else 'is watching'}.")


def leave(
    room: Room, client: Client, now: float, code: ErrorCode = ErrorCode.LEFT, why: str = "You left."
) -> None:
    """Someone goes, by choice or not. Nobody waits for them."""
    room.server.outbox.send(client, Left(room=room.code, code=code, message=why))
    seated = bool(room.seating.held_by(client))
    _remove(room, client, now)
    if room.members:
        if seated:
            room.chat.notice_once(f"{client.name} left.")
        owned = room.owner == client.player
        room.stop_waiting_for(client.player)
        _announce_departure(room, now, at_once=seated or owned)
    elif not (room.exhibition or room.absent_since.keys() - {client.player} or room.worth_keeping):
        room.closed = True


def drop(room: Room, client: Client, now: float) -> None:
    """A connection is lost. Its player's seats and ownership are kept for a while."""
    seated = bool(room.seating.held_by(client))
    _remove(room, client, now)
    if seated:
        room.chat.notice(f"{client.name} lost the connection.")
    _announce_departure(room, now, at_once=seated)


def _show_to(room: Room, client: Client, now: float) -> None:
    if room.seating.held_by(client) or len(room.members) <= CROWD:
        room.announce()
    else:
        room.server.outbox.send(client, describe(room))
        room.refresh_soon(now)
    if room.play:
        room.play.show([client], now)


def _give_back_seats(room: Room, client: Client, now: float) -> None:
    own = {n: seat for n, seat in enumerate(room.seating) if seat.player == client.player}
    was_away = any(seat.connection is None or seat.level for seat in own.values())
    if room.play:
        room.play.restart_clock([n for n, seat in own.items() if seat.level], now)
    for older in room.seating.claim(client):
        room.server.outbox.send(
            older,
            Left(
                room=room.code,
                code=ErrorCode.DISPLACED,
                message="You joined this room from another window, which now has your seat. "
                "To play as someone else there, use another name.",
            ),
        )
        del room.members[older]
        older.rooms.discard(room.code)
    if was_away:
        room.chat.notice(f"{client.name} is back.")


def _remove(room: Room, client: Client, now: float) -> None:
    del room.members[client]
    client.rooms.discard(room.code)
    room.seating.let_go(client)
    room.note_presence(client.player, now)
    room.listing_changed = True
    if not room.members:
        room.empty_since = now


def _announce_departure(room: Room, now: float, *, at_once: bool) -> None:
    if at_once or len(room.members) <= CROWD:
        room.announce()
    else:
        room.refresh_soon(now)
