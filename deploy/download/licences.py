"""Gathers the licences of everything that is in a download."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).parent
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|^l?gpl", re.IGNORECASE)


def write_licences(folder: Path, bundled: Iterable[Path]) -> None:
    """Fill a folder with the licences of these files' packages. Exit if a package has none."""
    files = {file.resolve() for file in bundled if file.parent.suffix != ".dist-info"}
    lines = [f"Python {sys.version.split()[0]}: PSF-2.0"]
    _copy(_pythons_licence(), folder / "Python" / "LICENSE.txt")
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        own = [Path(str(file.locate())).resolve() for file in package.files or ()]
        if files.isdisjoint(own):
            continue
        if not (texts := [file for file in own if _is_licence(file)]):
            sys.exit(f"{package.name} is in the download, but comes with no licence file.")
        for text in texts:
            _copy(text, _unused(folder / package.name / text.name))
        lines.append(f"{package.name} {package.version}: {_licence_name(package)}")
    for file in sorted(files):
        if file.name.startswith("lib") and (notice := _debian_copyright(file)):
            _copy(notice, folder / "system" / f"{notice.parent.name}.txt")
    _copy(HERE.parents[1] / "NOTICE.md", folder / "playhall" / "NOTICE.md")
    introduction = (HERE / "licences.txt").read_text("utf-8")
    (folder / "README.txt").write_text("\n".join([introduction, *lines, ""]), "utf-8")


def _is_licence(file: Path) -> bool:
    named = LICENCE_FILE.search(file.name) or "licenses" in file.parts
    return bool(named) and file.suffix not in (".py", ".pyc", ".pyi") and file.is_file()


def _licence_name(package: Distribution) -> str:
    fields = package.metadata
    classes = [text for text in fields.get_all("Classifier") or () if text.startswith("License")]
    names = [
        *(fields.get_all("License-Expression") or ()),
        *(text.rpartition(" :: ")[2] for text in classes),
        *(text for text in fields.get_all("License") or () if "\n" not in text),
    ]
    return str(names[0]) if names else "see its folder"


def _pythons_licence() -> Path:
    for place in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for file in sorted(Path(place).glob("LICENSE*.txt")):
            return file
    sys.exit("This Python comes with no licence file.")


def _debian_copyright(library: Path) -> Path | None:
    """Return the licence of a library that was taken from Debian or Ubuntu."""
    if not (library.is_relative_to("/usr/lib") and shutil.which("dpkg-query")):
        return None
    query = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
    package = subprocess.run(query, capture_output=True, text=True).stdout.partition(":")[0]
    text = Path("/usr/share/doc", package, "copyright")
    return text if text.is_file() else None


def _unused(path: Path) -> Path:
    """Number a file's name if it is taken, since one package may have many called LICENSE."""
    found, number = path, 1
    while found.exists():
        found = path.with_stem(f"{path.stem}-{(number := number + 1)}")
    return found


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
