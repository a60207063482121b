"""Spectators in a crowd get several frames in each write."""

import sys
from itertools import groupby, pairwise

import pytest
import trio

from playhall.protocol.messages import Frame
from playhall_client.scenes.interpolation import Playback
from playhall_server.match.broadcast import FRAMES_PER_WRITE
from tests.support.halls import open_hall
from tests.support.toys import Drift

PICTURE = 1 / 60


def arrivals(hall):
    """The time and the number of each frame that this client is sent from now on."""
    frames = []
    hall.listener = lambda m: (
        isinstance(m, Frame) and frames.append((trio.current_time(), m.number))
    )
    return frames


def bunches(frames):
    return [len(list(bunch)) for _, bunch in groupby(frames, lambda frame: frame[0])]


def unbroken(frames):
    numbers = [number for _, number in frames]
    return numbers == list(range(numbers[0], numbers[-1] + 1))


async def gather(place, spectators):
    ada = await place.person("Ada")
    own, room, crowd = arrivals(ada), await ada.create("nations", seed=1), {}
    for number in range(spectators):
        hall = await place.person(f"Fan {number}")
        frames = arrivals(hall)
        crowd[await hall.watch(room.code)] = frames
        await trio.sleep(0.07)
    return room, own, crowd


async def test_each_gets_every_frame_once_and_at_most_150_ms_late(autojump_clock):
    async with open_hall(crowd_size=3) as place:
        room, own, crowd = await gather(place, 8)
        async for _ in room.updates():
            pass
        await trio.sleep(1)
    sent = {number: time for time, number in own}
    assert set(bunches(own[1:])) == {1}
    for frames in crowd.values():
        assert unbroken(frames) and frames[-1][1] == own[-1][1]
        assert max(time - sent[number] for time, number in frames) == pytest.approx(0.15)
        assert len(bunches(frames)) < 0.27 * len(frames)


async def test_a_player_is_never_in_the_crowd(autojump_clock):
    async with open_hall({"drift": Drift()}, crowd_size=1) as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        room = await ada.create("drift", ["me", "open"])
        await bo.join(room.code)
        await cy.watch(room.code)
        played, watched = arrivals(bo), arrivals(cy)
        await trio.sleep(3)
    assert (max(bunches(played)), max(bunches(watched))) == (1, FRAMES_PER_WRITE)


async def test_a_pause_shows_everyone_the_same_frame(autojump_clock):
    async with open_hall(crowd_size=3) as place:
        room, own, crowd = await gather(place, 8)
        await trio.sleep(1)
        await room.pace(paused=True)
        await trio.sleep(1)
    assert {frames[-1][1] for frames in crowd.values()} == {own[-1][1]}


async def test_when_the_crowd_has_gone_those_left_lose_nothing(autojump_clock):
    async with open_hall(crowd_size=3) as place:
        _, _, crowd = await gather(place, 4)
        await trio.sleep(1)
        for room in list(crowd)[:2]:
            await room.leave()
        await trio.sleep(1)
    for frames in list(crowd.values())[2:]:
        assert (
            unbroken(frames)
            and FRAMES_PER_WRITE in bunches(frames)
            and bunches(frames)[-10:] == [1] * 10
        )


async def test_a_spectator_is_answered_within_a_frame_and_at_once_after_a_pause(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("nations")
        await bo.watch(room.code)
        await trio.sleep(1.01)
        wait = 0 if sys.platform == "win32" else 0.04  # Windows does not read sockets in rounds.
        assert (await ada.ping(), await bo.ping()) == (0, pytest.approx(wait))
        await room.pace(paused=True)
        await trio.sleep(0.06)
        assert await bo.ping() == 0


def test_the_picture_is_even_when_frames_come_in_bunches():
    playback, shown = Playback(), []
    for picture in range(1200):
        if picture % (3 * FRAMES_PER_WRITE) == 0:
            for number in range(picture // 3, picture // 3 + FRAMES_PER_WRITE):
                playback.add(Frame("ROOM", 1, number, number, 0, b""))
        if moment := playback.advance(PICTURE):
            shown.append(moment.earlier.number + moment.share)
            assert playback.buffered < 0.3
    rates = [3 * (later - earlier) for earlier, later in pairwise(shown[120:])]
    assert min(rates) > 0.94 and max(rates) < 1.06
