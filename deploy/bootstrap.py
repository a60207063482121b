"""Installs Playhall into `.venv`, and runs it or its tests.

`run.py` calls this after checking Python's version. It may use only the standard library.
"""

import hashlib
import importlib.util
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "installed.txt"
"""A record of the last install: a digest of the project, and whether it had the test tools."""

SYSTEM_PACKAGES = (
    "libgl1", "libopengl0", "libegl1", "libegl-mesa0", "libglx-mesa0", "libgl1-mesa-dri",
    "xvfb", "xauth", "xdotool", "x11-xkb-utils", "git", "iproute2", "postgresql", "nodejs",
    "haproxy", "xclip", "xdg-utils", "libglib2.0-bin", "shared-mime-info",
    "nftables", "miniupnpd-nftables",  # This is miniupnpd's program alone, with no service.
)  # fmt: skip
CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports", "--no-logo"),
)
SOURCES = ("shared", "server", "client", "tests/support")
MAX_WORKERS = 12


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        return test(arguments[1:])
    install(testing=False)
    command = [str(PYTHON), "-P", "-m", "playhall_client", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # Replace this process, so that signals reach the server.
    # Otherwise Ctrl+C would kill the child before it has stopped cleanly.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def install(*, testing: bool) -> bool:
    """Install whatever `.venv` lacks, and return whether it lacked anything."""
    if not PYTHON.exists() or not _succeeds(PYTHON, "-c", ""):
        _make_environment()
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = STAMP.read_text("ascii").split() if STAMP.exists() else []
    if digest in installed and ("test" in installed or not testing):
        return False
    _log("Installing Playhall into .venv. The first time takes a minute or two.")
    target = f"{ROOT}[test]" if testing else str(ROOT)
    # An older release with a wheel is better than a newer one that needs a compiler.
    flags = ["--disable-pip-version-check", "--prefer-binary"]
    if testing:  # Compiling would take half of the install's time, and few modules are ever used.
        flags.append("--no-compile")
    _pip_install(*flags, "pip>=26")  # It takes half the time of the pip that Python 3.11 brings.
    _pip_install(*flags, "-e", target)
    make_paths_relative(VENV)
    if sys.platform == "darwin" and not any(VENV.glob("lib/*/site-packages/imgui_bundle")):
        _log("The server and bots are installed. The window needs macOS 14 and Apple silicon.")
    STAMP.write_text(f"{digest} {'test' if testing else ''}", "ascii")
    return True


def _pip_install(*arguments: str) -> None:
    done = _run_captured(PYTHON, "-m", "pip", "install", *arguments)
    if done.returncode:
        said = done.stdout.decode(errors="replace")
        _log("\n".join(said.splitlines()[-15:]))
        sys.exit(explain_failure(said))


def explain_failure(said: str) -> str:
    """Return the cause of a failed install, given what pip printed."""
    if re.search("No space left|not enough space", said):
        return "The install failed because the disk is full."
    if re.search("Permission denied|Access is denied|Read-only file system", said):
        return f"The install failed because it may not write a file. Can you write in {ROOT}?"
    if "CERTIFICATE_VERIFY_FAILED" in said:
        return "The install failed because pip does not trust the package index's certificate."
    # With no network pip also says that it found no version, so this comes before that.
    if re.search("ConnectionError|ConnectTimeout|ProxyError|timed out|connection broken", said):
        return "The install failed because pip cannot reach its index. Check the network."
    lacking = r"(?:No matching distribution found for|Failed building wheel for) ([\w.-]+)"
    if package := re.search(lacking, said):
        system = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
        return f"The install failed because pip found no wheel of {package[1]} for {system}."
    return "The install failed, for the reason above."


def make_paths_relative(venv: Path) -> None:
    """Keep the clone's own path, which may not be ASCII, out of the file that points to it.

    That file is written in UTF-8, but Python 3.11 reads it in the locale's code page.
    """
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for file in venv.glob(f"{pattern}/*playhall*.pth"):
            if not (text := file.read_text("utf-8")).isascii():
                paths = (os.path.relpath(line, file.parent) for line in text.splitlines())
                file.write_text("\n".join(paths), "utf-8")


def test(pytest_arguments: list[str]) -> int:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Else each process compiles its libraries.
    # Many tests wait on another process, so there are more workers than cores.
    workers = min(2 * (os.cpu_count() or 1) + 1, MAX_WORKERS)
    # A file's tests share a worker, and so the matches and servers that they cache.
    shares = [f"-n{workers}", "--dist=loadfile", "--no-loadscope-reorder"]
    pytest = [str(SCRIPTS / "pytest"), *shares, *pytest_arguments]
    with ThreadPoolExecutor(1) as pool:
        missing_packages = pool.submit(_install_system_packages)
        if not STAMP.exists():  # One core would be idle during the install.
            pool.submit(_run_captured, sys.executable, "-m", "compileall", "-q", *SOURCES)
        installed = install(testing=True)
        missing = missing_packages.result()
        checks = pool.map(_check, CHECKS)
        if installed:  # This compiles each module once. Otherwise every worker would.
            _run_captured(SCRIPTS / "pytest", "--collect-only", *pytest_arguments)
        failed = ["pytest"] if subprocess.call(pytest, cwd=ROOT) else []
        for command, done in zip(CHECKS, checks, strict=True):
            _log(f"\n== {' '.join(command)}\n{done.stdout.decode(errors='replace').rstrip()}")
            failed += [command[0]] if done.returncode else []
    if missing:
        _log("\nThe tests listed as SKIPPED need system packages. To install them, run:")
        _log(f"    sudo apt-get update && sudo apt-get install {' '.join(missing)}")
    _log(f"\nFailed: {', '.join(dict.fromkeys(failed))}." if failed else "\nAll checks passed.")
    return 1 if failed else 0


def _check(command: tuple[str, ...]) -> subprocess.CompletedProcess[bytes]:
    tool, *arguments = command
    return _run_captured(SCRIPTS / tool, *arguments)


def _run_captured(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )


def _make_environment() -> None:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
        sys.exit(
            "This Python lacks the venv module. On Debian or Ubuntu, run: "
            f"sudo apt-get install python{version}-venv"
        )
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        # A partial environment would be mistaken for a complete one next time.
        shutil.rmtree(VENV, ignore_errors=True)
        sys.exit(f"Cannot make {VENV}, for the reason above.")


def _install_system_packages() -> list[str]:
    """Install the tests' system packages, if apt is available and needs no password.

    Return the packages that are still missing.
    """
    if sys.platform == "win32":
        return []
    if not shutil.which("apt-get") or not (missing := _missing_packages()):
        return []
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if _succeeds(*sudo, "true"):
        _log(f"Installing system packages for the tests: {' '.join(missing)}")
        for step in (["update"], ["install", "-y", "--no-install-recommends", *missing]):
            subprocess.call([*apt, *step], stdout=subprocess.DEVNULL)
    return _missing_packages()


def _missing_packages() -> list[str]:
    query = ["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n", *SYSTEM_PACKAGES]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return [package for package in SYSTEM_PACKAGES if f"installed {package}" not in lines]


def _succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def _log(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
