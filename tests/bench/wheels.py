"""Checks that Playhall resolves to wheels alone on each system. It needs the package index.

python -m tests.bench.wheels
"""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ("3.11", "3.13")
SYSTEMS = (
    # uv's name for it, then `sys_platform`, `platform_machine`, and the version of macOS.
    ("x86_64-apple-darwin", "darwin", "x86_64", 13),
    ("aarch64-apple-darwin", "darwin", "arm64", 13),
    ("aarch64-apple-darwin", "darwin", "arm64", 14),
    ("aarch64-pc-windows-msvc", "win32", "ARM64", None),
    ("x86_64-pc-windows-msvc", "win32", "AMD64", None),
    ("x86_64-manylinux_2_28", "linux", "x86_64", None),
    ("aarch64-manylinux_2_28", "linux", "aarch64", None),
)
DARWIN_AHEAD = 9
"""macOS 13 is Darwin 22."""


def resolves(python, target, system, machine, macos):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    # uv leaves `platform_version` empty for another system, so the markers are judged here.
    facts = {
        "python_version": python,
        "sys_platform": system,
        "platform_machine": machine,
        "platform_version": f"Darwin Kernel Version {macos + DARWIN_AHEAD}.0.0" if macos else "",
    }
    every = map(Requirement, project["project"]["dependencies"])
    wanted = [each for each in every if not each.marker or each.marker.evaluate(facts)]
    flags = ["--only-binary", ":all:", "--python-platform", target, "--python-version", python]
    done = subprocess.run(
        [sys.executable, "-m", "uv", "pip", "compile", "-", *flags],
        input="\n".join(f"{each.name}{each.specifier}" for each in wanted),
        env=os.environ | ({"MACOSX_DEPLOYMENT_TARGET": f"{macos}.0"} if macos else {}),
        capture_output=True,
        text=True,
    )
    parts = "server and window" if "imgui-bundle" in done.stdout else "server"
    outcome = done.stderr if done.returncode else parts
    print(f"{target} {macos or ''} Python {python}: {outcome}", flush=True)
    return not done.returncode


if __name__ == "__main__":
    sys.exit(not min(resolves(python, *system) for python in PYTHONS for system in SYSTEMS))
