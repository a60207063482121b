"""The last release, unpacked from the repository's own history so that tests can run it."""

import io
import os
import subprocess
import tarfile
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

from tests.bench.window_cost import NO_RASTERISING

ROOT = Path(__file__).parents[2]
COMMIT = "d9ea758"
SOURCE_FOLDERS = ("shared", "server", "client")


def in_history():
    probe = ["git", "-C", ROOT, "cat-file", "-e", f"{COMMIT}^{{commit}}"]
    try:
        return subprocess.run(probe, capture_output=True).returncode == 0
    except FileNotFoundError:
        return False


class Release:
    """A process that is started with `variables` imports the release instead of this checkout."""

    def __init__(self, folder):
        """Unpack the release into a new folder, unless another process has done so."""
        if not folder.exists():
            _unpack(unpacked := Path(tempfile.mkdtemp(dir=folder.parent)))
            with suppress(OSError):  # Another process was quicker.
                unpacked.rename(folder)
        self.folder = folder
        path = [folder, *(folder / name for name in SOURCE_FOLDERS)]
        self.variables = {"PYTHONPATH": os.pathsep.join(map(str, path))}
        self.unpainted = self.variables | NO_RASTERISING
        """The variables for a window whose pixels nothing looks at. It still builds every frame."""


def _unpack(folder):
    wanted = [*SOURCE_FOLDERS, "pyproject.toml", "tests/fixtures/surface.txt"]
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", COMMIT, *wanted])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    _write_entry_points(folder)


def _write_entry_points(folder):
    """The release finds its games through these. They hide the installed ones of that name."""
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    (info := folder / "playhall-0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: playhall\nVersion: 0\n")
    (info / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in points.items())
            for group, points in project["entry-points"].items()
        )
    )
