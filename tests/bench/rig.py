"""Runs one contender under one load, on loopback, and reads what that costs its process."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.bench.measures import cpu_seconds, megabytes
from tests.support.processes import PLAYHALL, Served, environment

HERE = Path(__file__).parent
WARM_UP, SECONDS = 3, 10


class Cost(NamedTuple):
    """The unit is an action that every player saw; or with no players, a delivered frame."""

    per_second: float
    cpu_us: float
    bytes: float
    mb: float
    report: dict


def playhall(load, *, tls=False, data=None, **settings):
    """The real `playhall serve` under `playhall load LOAD`, with its store on disk."""
    with tempfile.TemporaryDirectory() as scratch:
        variables = {"PYTHONPATH": _path(), "PLAYHALL_HOME": scratch}
        settings = {"max_per_address": 20_000, "messages_per_second": 50, **settings}
        variables |= {f"PLAYHALL_{key.upper()}": value for key, value in settings.items()}
        served = Served(data or Path(scratch, "data"), [] if tls else ["--no-tls"], variables)
        command = [*PLAYHALL, "load", served.invite, *load.split(), "--json"]
        command += ["--warm-up", str(WARM_UP), "--seconds", str(SECONDS)]
        try:
            return _measure(served.process.pid, command, environment(variables))
        finally:
            assert "Traceback" not in (log := served.stop()), log


def _measure(pid, command, variables):
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env=variables
    ) as load:
        said, samples = "", []
        for line in load.stderr:
            said += line
            if line.startswith(("Measuring", "Leaving")):
                samples.append((cpu_seconds(pid), time.monotonic(), megabytes(pid)))
        printed = load.stdout.read()
    assert load.returncode == 0, said + printed
    report, ((cpu_before, started, _), (cpu, ended, mb)) = json.loads(printed), samples
    units = report["actions"] or report["frames"]
    per_second = units / report["seconds"]
    cpu_us = 1e6 * (cpu - cpu_before) / (ended - started) / per_second
    return Cost(per_second, cpu_us, report["bytes"] / units, mb, report)


def peer(target, workload):
    """Through `peers/bench.mjs`, which drives each with its own client."""
    printed = subprocess.check_output(
        ["node", installed_peers() / "bench.mjs", target, workload],
        env=environment({"WARM": WARM_UP, "SECONDS_MEASURED": SECONDS}),
    )
    report = json.loads(printed)
    return Cost(report["per_s"], report["cpu_us"], report["bytes"], report["rss_mb"], report)


@cache
def installed_peers():
    folder = Path(tempfile.gettempdir(), f"playhall-peers-{os.getuid()}")
    shutil.copytree(HERE / "peers", folder, dirs_exist_ok=True)
    install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
    subprocess.run(install, cwd=folder, check=True)
    return folder


def _path():
    return os.pathsep.join(filter(None, [str(HERE / "mirror"), os.getenv("PYTHONPATH")]))
