"""Runs one server under one load, on loopback, and measures what its process uses."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.bench.measures import cpu_seconds, megabytes, with_children
from tests.support.postgres import Postgres
from tests.support.processes import PLAYHALL, Served, environment

HERE = Path(__file__).parent
WARM_UP, SECONDS = 3, 10


class Cost(NamedTuple):
    """A server's cost per unit of work.

    The unit is an action that every player saw or, with no players, a delivered frame.
    """

    per_second: float
    cpu_us: float
    bytes: float
    mb: float
    report: dict


def playhall(load, *, tls=False, data=None, **settings):
    """Measure the real `playhall serve` under `playhall load LOAD`, with its store on disk."""
    with tempfile.TemporaryDirectory() as scratch:
        variables = _variables(scratch, settings)
        with _serving(data or Path(scratch, "data"), tls, variables) as served:
            return _measure(served.invite, load, variables, [served.process.pid])[0]


def cluster(nodes, load):
    """Return the total cost of this many nodes, and the cost of their own PostgreSQL server."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        postgres, variables = stack.enter_context(closing(Postgres())), _variables(scratch, {})
        url = postgres.new_database()
        servers = [stack.enter_context(_serving(url, False, variables)) for _ in range(nodes)]
        pids = [served.process.pid for served in servers]
        return _measure(
            servers[-1].invite, load, variables, pids, with_children(postgres.process.pid)
        )


def _variables(scratch, settings):
    settings = {"max_per_address": 20_000, "messages_per_second": 50, "home": scratch, **settings}
    return {"PYTHONPATH": _path()} | {f"PLAYHALL_{k.upper()}": v for k, v in settings.items()}


@contextmanager
def _serving(data, tls, variables):
    served = Served(data, [] if tls else ["--no-tls"], variables)
    try:
        yield served
    finally:
        assert "Traceback" not in (log := served.stop()), log


def _measure(invite, load, variables, *groups):
    """Run the load, and return a `Cost` for each group of processes."""
    command = [*PLAYHALL, "load", invite, *load.split(), "--json"]
    command += ["--warm-up", str(WARM_UP), "--seconds", str(SECONDS)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, env=environment(variables)) as run:
        stderr, samples = "", []
        for line in run.stderr:
            stderr += line
            if line.startswith(("Measuring", "Leaving")):
                samples.append([_sample(pids) for pids in groups])
        printed = run.stdout.read()
    assert run.returncode == 0, stderr + printed
    report, costs = json.loads(printed), []
    units = report["actions"] or report["frames"]
    per_second = units / report["seconds"]
    for (cpu_before, started, _), (cpu, ended, mb) in zip(*samples, strict=True):
        cpu_us = 1e6 * (cpu - cpu_before) / (ended - started) / per_second
        costs.append(Cost(per_second, cpu_us, report["bytes"] / units, mb, report))
    return costs


def _sample(pids):
    return sum(map(cpu_seconds, pids)), time.monotonic(), sum(map(megabytes, pids))


def peer(target, workload):
    """Measure another framework with `peers/bench.mjs`, which uses that framework's own client."""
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
