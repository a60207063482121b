from itertools import pairwise

import trio

from playhall import connect
from tests.bench.crash_run import crash_run
from tests.support.processes import playhall


async def test_no_acknowledged_step_is_lost_or_doubled_when_the_server_is_killed(tmp_path):
    tally = await crash_run(
        tmp_path / "data", kills=4, rooms=6, keys=["atwar", "domination", "kale"]
    )
    assert tally["kills"] == 4 and tally["matches"] >= tally["rated"] >= 6


async def test_football_resumes_from_at_most_two_seconds_earlier_with_no_step_taken_back(serve):
    served = serve()
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("nations", seed=1)
        await room.pace(speed=4)
        frames = room.frames()
        while (frame := await anext(frames)).tick < 130:
            pass
        served.process.kill()
        await trio.to_thread.run_sync(served.stop)
        step, connection = room.step, hall.welcome.connection
        await trio.to_thread.run_sync(serve, "--port", str(served.port))
        ticks = [frame.tick]
        while ticks[-1] < 400:
            ticks.append((await anext(frames)).tick)
        assert hall.welcome.connection != connection and room.step >= step > 0
        assert all(-40 <= later - earlier <= 4 for earlier, later in pairwise(ticks))


def test_a_second_server_on_the_same_folder_is_refused(serve, tmp_path):
    serve()
    done = playhall("serve", "--port", 0, "--data", tmp_path / "data")
    assert (done.returncode, "Another server is using" in done.stderr) == (1, True)
