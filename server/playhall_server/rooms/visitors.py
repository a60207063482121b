"""People coming into a room, and going."""

from playhall.protocol.messages import Left
from playhall_server.outboxes.post import Peer
from playhall_server.rooms.portrait import CROWD, describe
from playhall_server.rooms.room import Room


def enter(room: Room, peer: Peer, now: float, *, seat: bool, open_seat: bool = False) -> None:
    """With `seat`, take your own seats again; with `open_seat`, failing that, a free one."""
    has_seat = peer.player in room.seating.players()
    if open_seat and not has_seat:
        room.services.journal.require_working()
        room.seating.seat_person(room.free_seat(), peer)
    elif seat and has_seat:
        _give_back_seats(room, peer, now)
    if not room.members:
        room.origin = peer.origin
        room.wake_from_rest(now)
    newcomer = peer not in room.members
    room.members[peer] = None
    peer.rooms.add(room.code)
    room.note_presence(peer.player, now)
    room.find_owner()
    if not room.start_if_ready(now):
        _show_to(room, peer, now)
    room.chat.repeat_to(peer)
    if newcomer and not has_seat and 1 < len(room.members) <= CROWD:
        room.chat.mention(f"{peer.name} {'joined' if open_seat else 'is watching'}.")


def leave(room: Room, peer: Peer, now: float, code: str = "left", why: str = "You left.") -> None:
    """Someone goes, by choice or not. Nobody waits for them."""
    room.services.post.send(peer, Left(room=room.code, code=code, message=why))
    seated = bool(room.seating.held_by(peer))
    _remove(room, peer, now)
    if room.members:
        if seated:
            room.chat.mention(f"{peer.name} left.")
        owned = room.owner == peer.player
        room.stop_waiting_for(peer.player)
        _announce_departure(room, now, at_once=seated or owned)
    elif not (room.exhibition or room.absent_since.keys() - {peer.player} or room.worth_keeping):
        room.closed = True


def drop(room: Room, peer: Peer, now: float) -> None:
    """A connection is lost. Its player's seats and ownership are kept for a while."""
    seated = bool(room.seating.held_by(peer))
    _remove(room, peer, now)
    if seated:
        room.chat.notice(f"{peer.name} lost the connection.")
    _announce_departure(room, now, at_once=seated)


def _show_to(room: Room, peer: Peer, now: float) -> None:
    if room.seating.held_by(peer) or len(room.members) <= CROWD:
        room.announce()
    else:
        room.services.post.send(peer, describe(room))
        room.refresh_soon(now)
    if room.play:
        room.play.show([peer], now)


def _give_back_seats(room: Room, peer: Peer, now: float) -> None:
    own = {n: seat for n, seat in enumerate(room.seating) if seat.player == peer.player}
    was_away = any(seat.holder is None or seat.level for seat in own.values())
    if room.play:
        room.play.restart_clock([n for n, seat in own.items() if seat.level], now)
    for older in room.seating.claim(peer):
        room.services.post.send(
            older,
            Left(
                room=room.code,
                code="displaced",
                message="You joined this room from another window, which now has your seat. "
                "To play as someone else there, use another name.",
            ),
        )
        del room.members[older]
        older.rooms.discard(room.code)
    if was_away:
        room.chat.notice(f"{peer.name} is back.")


def _remove(room: Room, peer: Peer, now: float) -> None:
    del room.members[peer]
    peer.rooms.discard(room.code)
    room.seating.let_go(peer)
    room.note_presence(peer.player, now)
    room.listing_changed = True
    if not room.members:
        room.empty_since = now


def _announce_departure(room: Room, now: float, *, at_once: bool) -> None:
    if at_once or len(room.members) <= CROWD:
        room.announce()
    else:
        room.refresh_soon(now)
