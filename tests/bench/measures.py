"""Functions that measure a server's process for the benchmarks, on Linux."""

import os
import re
from pathlib import Path


def megabytes(pid, field="VmRSS"):
    """Return a process's resident memory in MB. Pass `VmHWM` for its peak."""
    found = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0  # A process that has exited has none.


def descriptors(pid):
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))


def with_children(pid):
    """Return the ids of a process and of its children."""
    return [pid, *map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def percentile(values, share):
    return sorted(values)[int(share * (len(values) - 1))]


def cpu_seconds(pid):
    """Return the user and system CPU time of all of a process's threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
