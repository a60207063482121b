"""The server's log, on standard error. Text from a player can never start a new log line."""

import json
import logging
import sys
from contextlib import suppress
from datetime import UTC, datetime
from queue import Full, Queue
from threading import Event, Thread
from typing import TextIO

from playhall.text import printable
from playhall_server.config.settings import Settings

log = logging.getLogger(__name__)

LINES_QUEUED = 10_000


class QueuedLog(logging.Handler):
    """Writes from a thread, so that play goes on while nobody reads the log.

    Once `LINES_QUEUED` lines are waiting, more are dropped and counted.
    """

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self.dropped = self._reported = 0
        self._stream = stream
        self._queue: Queue[str | Event] = Queue(LINES_QUEUED)
        Thread(target=self._keep_writing, name="log", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._queue.put_nowait(self.format(record))
        except Full:
            self.dropped += 1
        except Exception:
            self.handleError(record)

    def wait_until_written(self, seconds: float = 1.0) -> bool:
        """Wait a moment for the queued lines to be written, and return whether they were."""
        with suppress(Full):
            self._queue.put(written := Event(), timeout=seconds)
            return written.wait(seconds)
        return False

    def _keep_writing(self) -> None:
        while True:
            if isinstance(line := self._queue.get(), str):
                with suppress(OSError):  # The reader has gone.
                    print(line, file=self._stream, flush=True)
            if self._queue.empty() and (count := self.dropped - self._reported):
                self._reported += count
                log.warning("Dropped %d lines of this log, while it was not being read", count)
            if isinstance(line, Event):
                line.set()


def start_logging(settings: Settings) -> QueuedLog:
    handler = QueuedLog(sys.stderr)
    handler.setFormatter(_JsonFormatter() if settings.log_format == "json" else _TextFormatter())
    logging.basicConfig(level="WARNING", handlers=[handler], force=True)
    logging.captureWarnings(True)
    for ours in ("playhall", "playhall_server"):
        logging.getLogger(ours).setLevel(settings.log_level.upper())
    return handler


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        lines = [f"{when} {record.levelname} {record.getMessage()}"]
        lines += [f"    {line}" for line in self.trace(record).splitlines()]
        return "\n".join(map(printable, lines))

    def trace(self, record: logging.LogRecord) -> str:
        """Return the record's traceback, which may come from this process or from a worker."""
        if record.exc_info:
            return self.formatException(record.exc_info)
        return getattr(record, "trace", "")


class _JsonFormatter(_TextFormatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        entry |= {key: getattr(record, key) for key in _FIELDS if hasattr(record, key)}
        return json.dumps(entry | ({"trace": trace} if (trace := self.trace(record)) else {}))


_FIELDS = ("player", "address", "room")
