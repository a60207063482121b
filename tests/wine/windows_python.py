"""Sets up a real Windows Python under Wine, with Playhall installed from this clone.

python -m tests.wine.windows_python [--folder FOLDER] [--python 3.12] [--add REQUIREMENT]...

It needs Wine, binutils, micromamba and uv. Everything is kept in the folder, and a later run does
only what is missing. `FOLDER/python ARGS` then runs that Python.
"""

import argparse
import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DEFAULT_FOLDER = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache") / "playhall-wine"
DEFAULT_VERSION = "3.12"
PROGRAMS = {
    "wine": "apt-get install wine wine64",
    "ld": "apt-get install binutils",
    "micromamba": "see https://mamba.readthedocs.io",
}
BUILD_TOOLS = ("pip", "hatchling", "editables")
PATCHES = (
    # Wine 8 lacks the ioctl with which trio looks behind a layered socket provider.
    ("trio/_core/_io_windows.py", b"WSAIoctls.SIO_BSP_HANDLE_SELECT", b"WSAIoctls.SIO_BASE_HANDLE"),
    # It refuses a certificate engine's settings if they have this last field, from Windows 8.
    ("truststore/_windows.py", b'("dwExclusiveFlags", DWORD),', b""),
)


class WindowsPython:
    """A Windows Python and the Wine prefix that it runs in, both inside `folder`."""

    def __init__(self, folder: Path = DEFAULT_FOLDER, version: str = DEFAULT_VERSION) -> None:
        self.folder, self.version = folder.resolve(), version
        self.home = self.folder / "winpy"
        self.packages = self.home / "Lib" / "site-packages"
        self.prefix = self.folder / "prefix"
        self.command = ["wine", str(self.home / "python.exe")]

    def variables(self) -> dict[str, str]:
        """Return the environment variables that Wine needs in order to run this Python."""
        path = (self.home, self.home / "Library" / "bin", self.home / "Scripts")
        return {
            "WINEPREFIX": str(self.prefix),
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            # Wine must not offer to download Mono or Gecko, or wait in a debugger after a crash.
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d;ucrtbase=n,b",
            "WINEPATH": ";".join(map(windows_path, path)),
        }

    def set_up(self) -> None:
        """Install whatever is missing: Python, the prefix, Playhall and the test tools."""
        for program, advice in PROGRAMS.items():
            if not shutil.which(program):
                sys.exit(f"Windows Python needs {program}: {advice}")
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Two runs must not install at once.
            self._install_what_is_missing()

    def _install_what_is_missing(self) -> None:
        project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
        for name, wanted, step in (
            ("python", self.version, self._install_python),
            ("prefix", "win10", self._make_prefix),
            ("playhall", f"{self.version} {project}", self._install_playhall),
        ):
            stamp = self.folder / f"{name}.done"
            if not stamp.exists() or stamp.read_text("ascii") != wanted:
                print(f"Setting up {name} in {self.folder}", file=sys.stderr, flush=True)
                step()
                stamp.write_text(wanted, "ascii")
        self._write_launcher()

    def install(self, *requirements: str) -> None:
        """Install Windows wheels. Unlike pip, uv judges markers by the platform it is given."""
        target = ["--target", str(self.packages), "--python-version", self.version]
        platform = ["--python-platform", "x86_64-pc-windows-msvc", "--only-binary", ":all:"]
        # A patched file must not be a hard link into uv's cache.
        options = ["--quiet", "--link-mode", "copy", "--python", sys.executable]
        _run(
            sys.executable,
            "-m",
            "uv",
            "pip",
            "install",
            *target,
            *platform,
            *options,
            *requirements,
        )
        for name, lacking, known in PATCHES:
            if (file := self.packages / name).exists():
                file.write_bytes(file.read_bytes().replace(lacking, known))

    def run(self, *arguments: str | Path) -> None:
        """Run this Python, and exit with what it printed if it fails."""
        self.start_services()
        _run(*self.command, *arguments, variables=self.variables())

    def start_services(self) -> None:
        """Start Wine's services, which would otherwise hold the next command's pipes open."""
        nothing = subprocess.DEVNULL
        command, variables = ["wine", "cmd", "/c", "exit"], os.environ | self.variables()
        subprocess.call(command, stdin=nothing, stdout=nothing, stderr=nothing, env=variables)

    def _install_python(self) -> None:
        shutil.rmtree(self.home, ignore_errors=True)
        source = ["--platform", "win-64", "-c", "conda-forge", "--override-channels"]
        _run("micromamba", "create", "-y", "-p", self.home, *source, f"python={self.version}")
        # On Linux micromamba puts pip in `lib`, which Windows would confuse with `Lib`.
        shutil.rmtree(self.home / "lib", ignore_errors=True)
        # Wine 8 crashes on the query that `platform` makes, and Python can do without the module.
        (self.home / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)
        # Nor has it `CopyFile2`, which `shutil` uses only if it finds it.
        hide = "import _winapi; vars(_winapi).pop('CopyFile2', None)\n"
        (self.packages / "wine.pth").write_text(hide, "ascii")
        _link_random_numbers(self.home / "bcryptprimitives.dll")

    def _make_prefix(self) -> None:
        _run("wine", "wineboot", "--init", variables=self.variables())
        _run("wine", "winecfg", "-v", "win10", variables=self.variables())

    def _install_playhall(self) -> None:
        self.install(*BUILD_TOOLS, "-r", str(ROOT / "pyproject.toml"), "--extra", "test")
        offline = ["--no-deps", "--no-index", "--no-build-isolation"]
        self.run("-m", "pip", "--isolated", "install", *offline, "-e", windows_path(ROOT))

    def _write_launcher(self) -> None:
        exports = [f"export {name}={shlex.quote(text)}" for name, text in self.variables().items()]
        lines = ["#!/bin/sh", "unset PYTHONPATH", *exports, f'exec {shlex.join(self.command)} "$@"']
        launcher = self.folder / "python"
        launcher.write_text("\n".join(lines) + "\n", "utf-8")
        launcher.chmod(0o755)


def windows_path(path: Path) -> str:
    """Return the name that Wine gives to an absolute path."""
    return "Z:" + str(path).replace("/", "\\")


def _link_random_numbers(library: Path) -> None:
    """Make a DLL that forwards `ProcessPrng`, which Rust's wheels call and Wine 8 lacks."""
    with tempfile.TemporaryDirectory() as scratch:
        exports, elf, coff = (Path(scratch, name) for name in ("a.def", "a.o", "a.obj"))
        forward = "ProcessPrng = advapi32.SystemFunction036"
        exports.write_text(f"LIBRARY {library.name}\nEXPORTS\n{forward}\n", "ascii")
        _run("as", "-o", elf, os.devnull)
        _run("objcopy", "-O", "pe-x86-64", elf, coff)
        _run("ld", "-m", "i386pep", "--shared", "-e", "0", "-o", library, coff, exports)


def _run(*command: str | Path, variables: dict[str, str] | None = None) -> None:
    # Wine 8 cannot hand Python a file as its output, so this must be a pipe.
    inherited = {name: text for name, text in os.environ.items() if not name.startswith("PYTHON")}
    done = subprocess.run(
        command,
        input=b"",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=inherited | (variables or {}),
        check=False,
    )
    if done.returncode:
        said = done.stdout.decode(errors="replace")
        sys.exit(f"{said}\nThis failed: {shlex.join(map(str, command))}")


def add_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that choose a `WindowsPython`."""
    parser.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="where it is kept")
    parser.add_argument("--python", default=DEFAULT_VERSION, help="its version")


def main() -> None:
    parser = argparse.ArgumentParser(description="Set up a Windows Python under Wine.")
    add_options(parser)
    parser.add_argument("--add", action="append", metavar="REQUIREMENT", help="install this too")
    chosen = parser.parse_args()
    python = WindowsPython(chosen.folder, chosen.python)
    python.set_up()
    if chosen.add:
        python.install(*chosen.add)
    print(f"Ready. Run it with {python.folder / 'python'}")


if __name__ == "__main__":
    main()
