"""Prints a server's requirements, with the PostgreSQL driver and without the window's packages."""

import tomllib
from pathlib import Path

WINDOW_ONLY = ("babel", "imgui-bundle", "numpy", "pygame-ce", "PyGLM", "PyOpenGL")

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))[
    "project"
]
for requirement in (*project["dependencies"], *project["optional-dependencies"]["postgres"]):
    if not requirement.startswith(WINDOW_ONLY):
        print(requirement)
