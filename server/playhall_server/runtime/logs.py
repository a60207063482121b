"""The server's log, on standard error. Text from a player can never start a new log line."""

import json
import logging
from datetime import UTC, datetime

from playhall.text import printable
from playhall_server.config.settings import Settings


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter() if settings.log_format == "json" else _TextFormatter())
    logging.basicConfig(level="WARNING", handlers=[handler], force=True)
    logging.captureWarnings(True)
    for ours in ("playhall", "playhall_server"):
        logging.getLogger(ours).setLevel(settings.log_level.upper())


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
