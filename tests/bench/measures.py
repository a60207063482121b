"""What the benchmarks read off a server's process, on Linux."""

import re
from pathlib import Path


def megabytes(pid, field="VmRSS"):
    """`VmHWM` is the most that it has ever held."""
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def descriptors(pid):
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))


def percentile(values, share):
    return sorted(values)[int(share * (len(values) - 1))]
