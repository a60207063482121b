"""Builds a Playhall that needs no Python, for the system that this runs on.

Usage: python deploy/build_download.py

It uses only the standard library, and installs the rest into an environment of its own.
"""

import argparse
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ("pyinstaller>=6.22", "pillow>=13.0")
"""PyInstaller needs Pillow to turn the icon into the formats of Windows and macOS."""
MOST_BYTES = 120_000_000
SYSTEMS = {"linux": "linux", "win32": "windows", "darwin": "macos"}


def main() -> None:
    parser = argparse.ArgumentParser(description="Build a download for this system.")
    parser.add_argument(
        "--output", type=Path, default=ROOT / "dist", metavar="DIR", help="else dist"
    )
    output = parser.parse_args().output.resolve()
    if sys.version_info < (3, 11) or sys.platform not in SYSTEMS:
        sys.exit("A download is built with Python 3.11 or later, on Linux, Windows or macOS.")
    work = output / f"build-{SYSTEMS[sys.platform]}"
    shutil.rmtree(work, ignore_errors=True)
    python = make_environment(work / "environment")
    archive = pack(freeze(python, work), output)
    size = archive.stat().st_size
    print(f"{archive}: {size / 1e6:.1f} MB")
    if size >= MOST_BYTES:
        sys.exit(f"A download must be under {MOST_BYTES // 10**6} MB.")


def make_environment(folder: Path) -> Path:
    """Install Playhall and the tools into a new environment, and return its Python."""
    _run("Making an environment", sys.executable, "-m", "venv", folder)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile")
    _run("Installing Playhall and PyInstaller", python, *pip, f"{ROOT}[postgres]", *TOOLS)
    return python


def freeze(python: Path, work: Path) -> Path:
    """Run PyInstaller, and return the folder that a player gets."""
    places = ("--workpath", work / "analysis", "--distpath", work / "frozen")
    options = ("--noconfirm", "--log-level", "WARN", *places)
    spec = ROOT / "deploy" / "download" / "playhall.spec"
    _run("Running PyInstaller", python, "-P", "-m", "PyInstaller", *options, spec)
    return work / "frozen" / "Playhall"


def pack(folder: Path, output: Path) -> Path:
    version = runpy.run_path(str(ROOT / "shared" / "playhall" / "version.py"))["__version__"]
    name = f"playhall-{version}-{SYSTEMS[sys.platform]}-{platform.machine().lower()}"
    print("Packing", flush=True)
    if os.name == "nt":
        return Path(shutil.make_archive(str(output / name), "zip", folder.parent, folder.name))
    # Unlike a zip file, this keeps symbolic links and the right to run a program.
    with tarfile.open(path := output / f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(folder, folder.name, filter=_without_owner)
    return path


def _without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def _run(step: str, *command: str | Path) -> None:
    print(step, flush=True)
    # With PYTHONPATH, packages from outside the new environment could get into the download.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if subprocess.call(command, env=variables):
        sys.exit(f"{step} failed, for the reason above.")


if __name__ == "__main__":
    main()
