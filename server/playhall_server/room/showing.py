"""A room in which people watch a finished match together.

The server keeps only the playhead. Each client downloads the replay, and plays it from there.
"""

from dataclasses import replace

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol.messages import Playhead, Speed
from playhall_server.effects.outbox import Client
from playhall_server.room.room import Room


def require_able_to_follow(client: Client) -> None:
    if "together" not in client.features:
        raise Refused(
            ErrorCode.UPDATE_NEEDED,
            gettext(
                "That room plays a finished match, which your Playhall cannot follow. Update it."
            ),
        )


def enter(room: Room, client: Client, now: float) -> None:
    require_able_to_follow(client)
    room.enter(client, now, seat=False)
    room.server.outbox.send(client, _playhead(room, now))


def move(
    room: Room,
    now: float,
    *,
    paused: bool | None = None,
    speed: Speed | None = None,
    to: tuple[int, float] | None = None,
) -> None:
    """Pause or resume, change the speed, or go `to` a step and some seconds, for everyone."""
    assert room.settings.showing
    at = _playhead(room, now)
    step, seconds = to or (at.step, at.seconds)
    showing = replace(
        room.settings.showing,
        step=step,
        seconds=seconds,
        since=room.server.clock.at(now),
        paused=at.paused if paused is None else paused,
    )
    room.configure(showing=showing, speed=speed or at.speed)
    room.send_info()
    room.server.outbox.broadcast(room.members, _playhead(room, now))


def _playhead(room: Room, now: float) -> Playhead:
    showing, speed = room.settings.showing, room.settings.speed
    assert showing
    elapsed = 0.0 if showing.paused else max(room.server.clock.at(now) - showing.since, 0.0)
    seconds = showing.seconds + elapsed * speed
    return Playhead(
        room=room.code, step=showing.step, seconds=seconds, paused=showing.paused, speed=speed
    )
