"""The server's log, on standard error. Nothing that a player typed can start a line of it."""

import json
import logging
from datetime import UTC, datetime

from playhall.text import printable
from playhall_server.config.settings import Settings


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if settings.log_format == "json" else _Text())
    logging.basicConfig(level="WARNING", handlers=[handler], force=True)
    logging.captureWarnings(True)
    for ours in ("playhall", "playhall_server"):
        logging.getLogger(ours).setLevel(settings.log_level.upper())


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        lines = [f"{when} {record.levelname} {record.getMessage()}"]
        lines += [f"    {line}" for line in self.trace(record).splitlines()]
        return "\n".join(map(printable, lines))

    def trace(self, record: logging.LogRecord) -> str:
        """Of an exception here, or of one in another process."""
        if record.exc_info:
            return self.formatException(record.exc_info)
        return getattr(record, "trace", "")


class _Json(_Text):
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
