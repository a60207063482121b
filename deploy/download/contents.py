"""What a download must hold that PyInstaller would miss, and what it must not hold."""

import importlib.util
import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LEFT_OUT = (
    # These need Tk or a library under the GPL, or are for developing Python itself.
    "tkinter", "_tkinter", "turtle", "turtledemo", "idlelib", "readline", "curses", "_curses",
    "_curses_panel", "_gdbm", "_dbm", "nis", "test", "lib2to3", "distutils", "ensurepip", "venv",
    "pydoc_data", "antigravity", "this",
    # These belong to the machine that builds, or to the build's tools.
    "sitecustomize", "usercustomize", "PIL", "pip", "setuptools", "pkg_resources", "PyInstaller",
    "_distutils_hack",
)  # fmt: skip
FOLLOWED = {
    "async-upnp-client", "cffi", "imgui-bundle", "numpy", "pycparser", "pydantic", "pygame-ce",
    "pygments", "pyopengl", "python-didl-lite", "trio",
}  # fmt: skip
"""Much of these packages is of no use here, so only what is imported from them is taken."""
NOT_DATA = {".py", ".pyc", ".pyi", ".pyx", ".pxd", ".c", ".h", ".so", ".pyd", ".dll", ".dylib"}
PYTHONS_LIBRARIES = re.compile(r"lib(python3.*|ssl|crypto|sqlite3|ffi|bz2|mpdec)\.so")
"""The only libraries that are taken from a Linux system. Their names differ between systems."""
WINDOWS_LIBRARIES = re.compile(r"(api-ms-win-.*|ucrtbase|bcryptprimitives)\.dll", re.IGNORECASE)
"""Windows 10 has these, and ignores a program's own copies."""


def packages(name: str, *extras: str) -> dict[str, Distribution]:
    """Return an installed package and all that it needs on this system, by name."""
    package = distribution(name)
    found: dict[str, Distribution] = {canonicalize_name(name): package}
    for needed in map(Requirement, package.requires or ()):
        if not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in ("", *extras)):
            found |= packages(needed.name, *needed.extras)
    return found


def modules_of(package: Distribution) -> Iterator[str]:
    """Yield every module, since entry points, scenes and compiled code import by name."""
    for file in _own_files(package):
        if module := _module_name(file):
            yield module


def data_of(package: Distribution) -> Iterator[tuple[str, str]]:
    """Yield the path of each file that is not code, with its folder in the download."""
    for file in _own_files(package):
        if NOT_DATA.isdisjoint(file.suffixes):
            yield str(package.locate_file(str(file))), str(file.parent)


def dlls_of(package: Distribution) -> Iterator[tuple[str, str]]:
    """Yield a wheel's DLLs, each with the folder in which its package looks for it.

    PyInstaller would move pygame's, and take only one of two that have the same name.
    """
    for file in package.files or ():
        if file.suffix == ".dll":
            yield str(file.locate()), str(file.parent)


def standard_modules() -> Iterator[str]:
    """Yield the standard library's modules, any of which a user's bot may import."""
    folder = Path(sysconfig.get_path("stdlib"))
    for name in sorted(sys.stdlib_module_names.difference(LEFT_OUT)):
        if name.startswith("_") or not importlib.util.find_spec(name):
            continue
        yield name
        for file in (folder / name).rglob("*.py"):
            if module := _module_name(file.relative_to(folder)):
                yield module


def comes_from_the_system(library: Path) -> bool:
    """Return whether the player's system must supply a library that PyInstaller would copy.

    On Linux the graphics driver loads libstdc++, libX11, zlib and more. It would get our copies,
    and fail wherever it needs newer ones.
    """
    if sys.platform == "win32":
        return bool(WINDOWS_LIBRARIES.fullmatch(library.name))
    if sys.platform != "linux" or library.is_relative_to(sysconfig.get_path("platlib")):
        return False
    return not PYTHONS_LIBRARIES.match(library.name)


def _own_files(package: Distribution) -> Iterator[PurePath]:
    for file in package.files or ():
        *folders, _ = file.parts
        if all(part.isidentifier() and part not in ("test", "tests") for part in folders):
            yield file


def _module_name(file: PurePath) -> str | None:
    parts = [*file.parent.parts, file.name.partition(".")[0]]
    if file.suffix not in (".py", ".so", ".pyd") or {"__main__", "test", "tests"} & set(parts):
        return None
    return ".".join(parts).removesuffix(".__init__")
