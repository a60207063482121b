"""What a load has counted, and its report."""

import math
from collections import Counter
from itertools import accumulate

from playhall.game import Data
from playhall.text import printable

_STEPS_A_SECOND = 10_000
_SHARES = {"p50": 0.5, "p95": 0.95, "p99": 0.99, "max": 1.0}


class Delays:
    """To a tenth of a millisecond, so that its size does not grow with the run."""

    def __init__(self) -> None:
        self._counts = Counter[int]()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[int(seconds * _STEPS_A_SECOND)] += 1

    def percentiles(self) -> dict[str, float]:
        """In milliseconds. Empty if nothing was timed."""
        steps, total = sorted(self._counts), len(self)
        ranks = list(zip(accumulate(self._counts[step] for step in steps), steps, strict=True))
        return {
            name: next(step for rank, step in ranks if rank >= math.ceil(share * total))
            * 1000
            / _STEPS_A_SECOND
            for name, share in _SHARES.items()
            if ranks
        }


class Tally:
    def __init__(self) -> None:
        self.errors = Counter[str]()
        """These are kept through a `restart`."""
        self.restart()

    def restart(self) -> None:
        self.actions = self.updates = self.skipped = self.missed = 0
        self.answers, self.lateness = Delays(), Delays()

    def report(self, connections: int, seconds: float, received: int, busy: float) -> Data:
        return {
            "connections": connections,
            "seconds": round(seconds, 3),
            "actions": self.actions,
            "actions_skipped": self.skipped,
            "updates": self.updates,
            "frames": len(self.lateness),
            "frames_missed": self.missed,
            "bytes": received,
            "answer_ms": self.answers.percentiles(),
            "frame_late_ms": self.lateness.percentiles(),
            "errors": dict(self.errors),
            "own_cpu": round(busy, 2),
        }


def in_words(report: Data) -> list[str]:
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
