"""What `run.py` does once it knows that Python is new enough. Standard library only."""

import hashlib
import importlib.util
import os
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
"""What the environment was last installed for: a digest, and whether with the test tools."""

SYSTEM_PACKAGES = (
    "libgl1", "libopengl0", "libegl1", "libegl-mesa0", "libglx-mesa0", "libgl1-mesa-dri",
    "xvfb", "xauth", "xdotool", "x11-xkb-utils", "git", "iproute2", "postgresql",
)  # fmt: skip
CHECKS = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports", "--no-logo"),
)
MOST_WORKERS = 12


def main(arguments: list[str]) -> int:
    testing = arguments[:1] == ["test"]
    install(testing=testing)
    if testing:
        return test(arguments[1:])
    command = [str(PYTHON), "-P", "-m", "playhall_client", *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # So that a signal to this process reaches the server.
    signal.signal(signal.SIGINT, lambda *_: None)  # Else Ctrl+C kills it before it has stopped.
    return subprocess.call(command)


def install(*, testing: bool) -> None:
    if not PYTHON.exists() or not _succeeds(PYTHON, "-c", ""):
        _make_environment()
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = STAMP.read_text("ascii").split() if STAMP.exists() else []
    if digest in installed and ("test" in installed or not testing):
        return
    _say("Installing Playhall into .venv. The first time takes a minute or two.")
    target = f"{ROOT}[test]" if testing else str(ROOT)
    done = _captured(PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "-e", target)
    if done.returncode:
        _say("\n".join(done.stdout.decode(errors="replace").splitlines()[-15:]))
        sys.exit("The install failed, for the reason above. Check the network, and try again.")
    STAMP.write_text(f"{digest} {'test' if testing else ''}", "ascii")


def test(pytest_arguments: list[str]) -> int:
    missing = _install_system_packages()
    # Many tests wait on another process, so there are more workers than cores.
    workers = min(2 * (os.cpu_count() or 1), MOST_WORKERS)
    pytest = [str(SCRIPTS / "pytest"), f"-n{workers}", "--dist=worksteal", *pytest_arguments]
    with ThreadPoolExecutor(1) as meanwhile:
        checks = meanwhile.map(_check, CHECKS)
        failed = ["pytest"] if subprocess.call(pytest, cwd=ROOT) else []
        for command, done in zip(CHECKS, checks, strict=True):
            _say(f"\n== {' '.join(command)}\n{done.stdout.decode(errors='replace').rstrip()}")
            failed += [command[0]] if done.returncode else []
    if missing:
        _say("\nThe tests listed as SKIPPED need system packages. To install them, run:")
        _say(f"    sudo apt-get update && sudo apt-get install {' '.join(missing)}")
    _say(f"\nFailed: {', '.join(dict.fromkeys(failed))}." if failed else "\nAll checks passed.")
    return 1 if failed else 0


def _check(command: tuple[str, ...]) -> subprocess.CompletedProcess[bytes]:
    tool, *arguments = command
    return _captured(SCRIPTS / tool, *arguments)


def _captured(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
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
        shutil.rmtree(VENV, ignore_errors=True)  # Half of one would pass for a whole next time.
        sys.exit(f"Cannot make {VENV}, for the reason above.")


def _install_system_packages() -> list[str]:
    """Where apt is there and needs no password. Returns the packages that are still missing."""
    if sys.platform == "win32":
        return []
    if not shutil.which("apt-get") or not (missing := _missing_packages()):
        return []
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if _succeeds(*sudo, "true"):
        _say(f"Installing system packages for the tests: {' '.join(missing)}")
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


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
