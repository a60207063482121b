"""A PostgreSQL server of the tests' own, on loopback, with its files in a temporary folder."""

import itertools
import os
import random
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psycopg

PASSWORD = "open-sesame"
PORTS = range(20_000, 30_000)
"""Below those that the system hands out, so that none is taken during a restart."""
PATIENCE_SECONDS = 60


def programs():
    """The folder with `initdb` and `postgres` in it, if there is one."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"),
        key=lambda path: float(path.parts[-3]),
        default=None,
    )
    return found and Path(found).resolve().parent


def quiet_port():
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", random.SystemRandom().choice(PORTS)))
            return probe.getsockname()[1]


class Postgres:
    def __init__(self, *, synced=True):
        """Unless it is `synced`, a commit outlives a crash of its processes but not a power cut."""
        self._flags = ["-h", "127.0.0.1", "-k", "", *([] if synced else ["-F"])]
        self._folder = Path(tempfile.mkdtemp(prefix="playhall-postgres-"))
        self._as = {"cwd": self._folder}
        self._numbers = itertools.count(1)
        (secret := self._folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:  # It refuses to run as root.
            self._as["user"] = "nobody"
            for path in (self._folder, secret):
                shutil.chown(path, "nobody")
        flags = "-D data -U root --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        initdb = [programs() / "initdb", *flags.split()]
        subprocess.run(initdb, stdout=subprocess.DEVNULL, check=True, **self._as)
        self.port, self.process = quiet_port(), None
        self.start()
        self.run(f"CREATE ROLE playhall LOGIN PASSWORD '{PASSWORD}'")

    def url(self, database, user="playhall"):
        return f"postgresql://{user}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self, more=""):
        """Its URL, for an owner with no other rights."""
        name = f"hall{next(self._numbers)}"
        self.run(f"CREATE DATABASE {name} OWNER playhall {more}")
        return self.url(name)

    def empty(self, url):
        """End every connection to a database, and delete all that Playhall has stored in it."""
        others = "pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
        ending = f"SELECT pg_terminate_backend(pid) FROM {others}"
        as_root = self.url(url.rpartition("/")[2], "root")
        query(as_root, f"{ending}; DROP SCHEMA IF EXISTS playhall CASCADE")

    def run(self, statement):
        return query(self.url("postgres", "root"), statement)

    def start(self):
        if self.process:
            return
        command = [programs() / "postgres", "-D", "data", *self._flags]
        with (self._folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*command, "-p", str(self.port)], stderr=log, **self._as
            )
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None and time.monotonic() < give_up_at:
            with suppress(psycopg.OperationalError):
                self.run("SELECT")
                return
            time.sleep(0.02)
        raise AssertionError((self._folder / "log").read_text())

    def stop(self, *, crash=False):
        if self.process:
            self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self.process.wait(PATIENCE_SECONDS)
            self.process = None

    def close(self):
        self.stop(crash=True)
        shutil.rmtree(self._folder)


def query(url, statement, *values):
    with closing(psycopg.connect(url, autocommit=True, options="-c search_path=playhall")) as db:
        cursor = db.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else []
