"""What the benchmarks read off a server's process, on Linux."""

import os
import re
from pathlib import Path


def megabytes(pid, field="VmRSS"):
    """`VmHWM` is the most that it has ever held."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def descriptors(pid):
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))


def family(pid):
    """It and its children."""
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def percentile(values, share):
    return sorted(values)[int(share * (len(values) - 1))]


def cpu_seconds(pid):
    """User and system time, of all its threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
