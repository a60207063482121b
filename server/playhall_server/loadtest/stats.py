"""The counters of a load test, and its report."""

import math
from collections import Counter
from itertools import accumulate

from playhall.game import Data
from playhall.text import printable

_BUCKETS_PER_SECOND = 10_000
_QUANTILES = {"p50": 0.5, "p95": 0.95, "p99": 0.99, "max": 1.0}


class Delays:
    """A histogram of delays in buckets of 0.1 ms, so that it does not grow with every sample."""

    def __init__(self) -> None:
        self._counts = Counter[int]()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[int(seconds * _BUCKETS_PER_SECOND)] += 1

    def percentiles(self) -> dict[str, float]:
        """Return the percentiles in milliseconds, or an empty dict if there are no samples."""
        buckets, total = sorted(self._counts), len(self)
        ranks = list(
            zip(accumulate(self._counts[bucket] for bucket in buckets), buckets, strict=True)
        )
        return {
            name: next(bucket for rank, bucket in ranks if rank >= math.ceil(quantile * total))
            * 1000
            / _BUCKETS_PER_SECOND
            for name, quantile in _QUANTILES.items()
            if ranks
        }


class Stats:
    """The counters that all the clients of a load test share."""

    def __init__(self) -> None:
        self.errors = Counter[str]()
        """How often each error message occurred. `reset` does not clear it."""
        self.reset()

    def reset(self) -> None:
        self.actions = self.updates = self.skipped = self.missed = 0
        self.reply_delays, self.lateness = Delays(), Delays()

    def report(self, connections: int, seconds: float, received: int, busy: float) -> Data:
        """Return the report. `received` is in bytes, and `busy` is our share of one core."""
        return {
            "connections": connections,
            "seconds": round(seconds, 3),
            "actions": self.actions,
            "actions_skipped": self.skipped,
            "updates": self.updates,
            "frames": len(self.lateness),
            "frames_missed": self.missed,
            "bytes": received,
            "answer_ms": self.reply_delays.percentiles(),
            "frame_late_ms": self.lateness.percentiles(),
            "errors": dict(self.errors),
            "own_cpu": round(busy, 2),
        }


def format_report(report: Data) -> list[str]:
    """Return the report as lines of text for a person to read."""
    seconds = report["seconds"]

    def rate(key: str) -> str:
        return f"{report[key] / seconds:,.1f} a second"

    def spread(key: str) -> str:
        return ", ".join(f"{name} {ms:g} ms" for name, ms in report[key].items())

    acted, streamed = report["actions"] or report["actions_skipped"], report["frames"]
    rows = {
        "Connections": f"{report['connections']:,}, for {seconds:.0f} s",
        "Actions": acted and f"{rate('actions')}; {report['actions_skipped']:,} could not be sent",
        "Answered in": spread("answer_ms"),
        "Updates": rate("updates"),
        "Frames": streamed and f"{rate('frames')}; {report['frames_missed']:,} missed",
        "Late by": spread("frame_late_ms"),
        "Received": f"{report['bytes'] / seconds / 1000:,.0f} KB a second",
        "Errors": str(sum(report["errors"].values())),
    }
    lines = [f"{label:13}{value}" for label, value in rows.items() if value]
    lines += [printable(f"  {count} × {error}") for error, count in report["errors"].items()]
    if report["own_cpu"] > 0.85:
        lines.append("This program was short of CPU itself, so the delays are partly its own.")
    return lines
