"""Prints what a server needs installed: the project's dependencies, but for the window's."""

import tomllib
from pathlib import Path

GRAPHICS = ("imgui-bundle", "numpy", "pygame-ce", "PyGLM", "PyOpenGL")

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
for requirement in project["project"]["dependencies"]:
    if not requirement.startswith(GRAPHICS):
        print(requirement)
