import gc
import os
import shutil
import subprocess
import sys
from contextlib import closing
from functools import cache

import pytest
from hypothesis import settings

from tests.support.cached_entry_points import cache_entry_points
from tests.support.cheap_passwords import use_cheap_hashes
from tests.support.forking import launcher
from tests.support.postgres import Postgres, programs
from tests.support.processes import ON_LOOPBACK, Served
from tests.support.routers import system_program

settings.register_profile(
    "seeded", derandomize=True, max_examples=100, deadline=None, database=None
)
settings.load_profile("seeded")

for variable in [name for name in os.environ if name.startswith("PLAYHALL_")]:
    del os.environ[variable]
for variable in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
    os.environ.pop(variable, None)  # No test may open a window on the desktop of whoever runs it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Else each process compiles the whole project.
sys.dont_write_bytecode = False
os.environ["LANGUAGE"] = "en"  # The window would speak the language of whoever runs the tests.
os.environ["SDL_AUDIODRIVER"] = "dummy"
# Mesa draws in the calling thread. The tests already use every core, and a frame costs less so.
os.environ["LP_NUM_THREADS"] = "0"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Else numpy starts threads that spin in every process.

SLOWEST_FIRST = ("tests/client/test_tour_", ("tests/e2e", "tests/compat", "tests/client"))
OPEN_A_WINDOW = """
from playhall_client.gl.window import Window
Window((400, 540), fullscreen=False, needs_display=False)
from OpenGL import GL
"""


@cache
def lacking(marker):
    if marker == "postgres":
        return not programs() and "PostgreSQL's server programs"
    if marker == "haproxy":
        return not shutil.which("haproxy", path=f"{os.environ['PATH']}:/usr/sbin") and "HAProxy"
    if marker == "node":
        return not shutil.which("node") and "Node.js"
    if marker == "router":
        return not all(map(system_program, ("miniupnpd", "nft"))) and "miniupnpd and nftables"
    if marker == "namespaces":
        made = subprocess.run("unshare -rn ip link", shell=True, capture_output=True)
        return made.returncode and "iproute2, and the right to make network namespaces"
    if marker == "display" and not all(map(shutil.which, ("Xvfb", "xdotool"))):
        return "Xvfb and xdotool"
    return not can_open_a_window() and "OpenGL 3.3 with no screen (Mesa and EGL)"


@cache
def can_open_a_window():
    return not subprocess.run([sys.executable, "-c", OPEN_A_WINDOW], capture_output=True).returncode


def pytest_collection_modifyitems(items):
    """Start with the slowest files, so that no core is idle at the end.

    Sorting by name mixes the folders, so that files that wait run beside files that compute.
    """

    def rank(item):
        found = (n for n, start in enumerate(SLOWEST_FIRST) if item.nodeid.startswith(start))
        return next(found, len(SLOWEST_FIRST)), item.path.name, item.path

    items.sort(key=rank)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keep the modules and the collected tests out of every garbage collection."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(100_000, 50)
        gc.enable()


def pytest_runtest_setup(item):
    for marker in ("graphics", "display", "namespaces", "router", "postgres", "node", "haproxy"):
        if item.get_closest_marker(marker) and (needed := lacking(marker)):
            (pytest.fail if os.getenv("CI") else pytest.skip)(f"needs {needed}")


@pytest.fixture(scope="session", autouse=True)
def _lower_costs():
    if sys.platform != "win32":
        os.nice(19)  # Else the tests would leave no CPU to a server's workers, which are as nice.
    use_cheap_hashes()
    cache_entry_points()


@pytest.fixture(autouse=True)
def _forking(request, monkeypatch):
    if not request.node.get_closest_marker("new_python"):
        launcher.turn_on(monkeypatch)


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """This is apart from `home`, which a test's parameter of that name would replace."""
    monkeypatch.setenv("PLAYHALL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PLAYHALL_HOST", "127.0.0.1")


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def _postgres():
    with closing(Postgres(synced=False)) as server:
        yield server


@pytest.fixture
def postgres(_postgres):
    _postgres.start()  # The test before may have left it stopped.
    return _postgres


@pytest.fixture(scope="session")
def _database(_postgres):
    _postgres.start()
    return _postgres.new_database()


@pytest.fixture
def database(postgres, _database):
    """Yield the URL of an empty database. Tests reuse it, because creating one is slow."""
    yield _database
    postgres.start()
    postgres.empty(_database)


@pytest.fixture
def serve(tmp_path):
    """Starts `playhall serve` as a process of its own."""
    started = []

    def start(*flags, command=ON_LOOPBACK, **variables):
        started.append(Served(tmp_path / "data", flags, variables, command))
        return started[-1]

    yield start
    for served in started:
        assert "Traceback" not in served.stop()
