"""Builds the Windows download under Wine, or checks one there in a prefix that has no Python.

python -m tests.download.under_wine build
python -m tests.download.under_wine check ARCHIVE

What Wine 8 needs is done to the Python that builds, the prefix and the unpacked copy. None of it
gets into the archive.
"""

import argparse
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.download import check
from tests.download.unpacked import Unpacked
from tests.wine.windows_python import DEFAULT_FOLDER, ROOT, WindowsPython, windows_path

VERSION = "3.11"
"""Later ones call what Wine 8 lacks, and the workarounds for that would get into the archive."""
SYSTEM = Path("drive_c", "windows", "system32")
STAND_IN = "bcryptprimitives.dll"
TRIO_WORKAROUND = """
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec

spec = PathFinder.find_spec("trio", [sys._MEIPASS])
sys.modules["trio"] = trio = module_from_spec(spec)
spec.loader.exec_module(trio)
sockets = trio._core._io_windows
ask = sockets._get_underlying_socket
sockets._get_underlying_socket = lambda sock, **_: ask(sock)
"""
"""This loads the download's own trio, which then asks for no ioctl that Wine 8 lacks."""


class BarePython(WindowsPython):
    def _install_playhall(self):
        """The build installs Playhall itself, with no workaround, in an environment of its own."""

    def set_up(self):
        super().set_up()
        # Beside Python, PyInstaller would take this stand-in for a part of it.
        if (stand_in := self.home / STAND_IN).exists():
            shutil.move(stand_in, self.prefix / SYSTEM / STAND_IN)


def build(python, output):
    script = windows_path(ROOT / "deploy" / "build_download.py")
    python.run(script, "--output", windows_path(output.resolve()))
    for archive in output.glob("playhall-*-windows-*.zip"):
        print(f"{archive}: {archive.stat().st_size / 1e6:.1f} MB")


class UnderWine(Unpacked):
    def __init__(self, archive, folder, python):
        super().__init__(archive, folder, [shutil.which("wine")])
        variables = python.variables() | {"WINEPREFIX": str(folder / "prefix")}
        del variables["WINEPATH"]
        # Wine does not pass this PATH on: a Windows program gets the prefix's own.
        self.variables |= variables | {"PATH": os.defpath, "LANG": "C.UTF-8"}
        self.wine("wineboot", "--init")
        self.wine("winecfg", "-v", "win10")
        # Windows 10 has both of these.
        for library in (python.prefix / SYSTEM / STAND_IN, python.home / "ucrtbase.dll"):
            assert not (self.libraries / library.name).exists()
            shutil.copy(library, folder / "prefix" / SYSTEM)
        (self.libraries / "_wmi.pyd").unlink(missing_ok=True)  # A build with Python 3.12 has it.
        with zipfile.ZipFile(self.libraries / "base_library.zip", "a") as first_on_the_path:
            first_on_the_path.writestr("trio.py", TRIO_WORKAROUND)

    def wine(self, *arguments):
        command = [*self.through, *arguments]
        subprocess.run(command, env=self.variables, capture_output=True, input=b"", check=True)

    def window_command(self):
        """Through `start` it has no standard streams, as after a double click."""
        return [*self.through, "start", "/wait", windows_path(self.program("Playhall"))]


def main():
    parser = argparse.ArgumentParser(description="Build or check the Windows download under Wine.")
    kept = DEFAULT_FOLDER.with_name("playhall-wine-download")
    parser.add_argument("--folder", type=Path, default=kept, help="where Windows Python is kept")
    steps = parser.add_subparsers(dest="step", required=True)
    steps.add_parser("build").add_argument("--output", type=Path, default=ROOT / "dist")
    checking = steps.add_parser("check")
    checking.add_argument("archive", type=Path)
    check.add_options(checking)
    chosen = parser.parse_args()
    python = BarePython(chosen.folder, VERSION)
    python.set_up()
    if chosen.step == "build":
        build(python, chosen.output)
    else:
        download = UnderWine(chosen.archive, check.work_folder(chosen), python)
        try:
            sys.exit(not check.check(download, only=chosen.only))
        finally:  # A window that hangs would outlive `start`. This ends only the new prefix.
            subprocess.run([shutil.which("wineserver"), "--kill"], env=download.variables)


if __name__ == "__main__":
    main()
