"""A log that nobody reads."""

import logging
import os
import subprocess

from playhall import connect
from playhall_server.runtime import logs
from tests.support.processes import ON_LOOPBACK, PATIENCE_SECONDS


def test_lines_are_queued_then_dropped_and_counted(monkeypatch, caplog):
    monkeypatch.setattr(logs, "LINES_QUEUED", 5)
    ours, theirs = os.pipe()
    with os.fdopen(ours) as reader, os.fdopen(theirs, "w") as stream:
        handler = logs.QueuedLog(stream)
        for _ in range(20):  # Each is more than a pipe holds.
            handler.handle(logging.makeLogRecord({"msg": "x" * 100_000}))
        assert handler.dropped in (14, 15)
        assert {len(reader.readline()) for _ in range(20 - handler.dropped)} == {100_001}
        handler.handle(logging.makeLogRecord({"msg": "later"}))
        assert (reader.readline(), handler.wait_until_written(60)) == ("later\n", True)
    assert f"Dropped {handler.dropped} lines" in caplog.text


async def test_a_server_whose_log_is_not_read_plays_on_and_can_be_stopped(tmp_path):
    ours, theirs = os.pipe()
    os.set_blocking(theirs, False)
    os.write(theirs, bytes(1 << 20))  # This fills the pipe.
    os.set_blocking(theirs, True)
    command = [*ON_LOOPBACK, "--port", "0", "--data", tmp_path / "data", "--no-tls"]
    with (
        os.fdopen(ours),
        os.fdopen(theirs, "w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            address = server.stdout.readline().split()[-1]
            async with connect(f"tcp://{address}", name="Ada") as hall:
                room = await hall.create("atwar", ["me", "me"])
                await room.act(room.legal[0])
        finally:
            server.terminate()
        assert (room.step, server.wait(PATIENCE_SECONDS)) == (1, 0)
