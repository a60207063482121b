"""The desktop entry, the MIME type and the default handler of a Linux desktop.

`xdg-mime` is not used, because it cannot undo a default, and forgets the one that it replaces.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from playhall.files import write_private
from playhall.processes import is_download
from playhall.replay import MAGIC, SUFFIX
from playhall_client import assets

_ENTRY = "playhall-links.desktop"
_REPLAY_TYPE = "application/x-playhall-replay"
_TYPES = ("x-scheme-handler/playhall", _REPLAY_TYPE)
_ICON = assets.FOLDER / "icon.png"
_DEFAULTS = "[Default Applications]"
_MIME_PACKAGE = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{_REPLAY_TYPE}">
    <comment>Playhall replay</comment>
    <glob pattern="*{SUFFIX}"/>
    <magic><match type="string" offset="0" value="{MAGIC.decode()}"/></magic>
  </mime-type>
</mime-info>
"""
_MIME_INDEXES = (
    "aliases", "generic-icons", "globs", "globs2", "icons", "magic", "mime.cache", "subclasses",
    "treemagic", "types", "version", "XMLnamespaces", f"{_REPLAY_TYPE}.xml",
)  # fmt: skip
"""What `update-mime-database` makes from the packages."""


def is_registered(command: Sequence[str]) -> bool:
    lines = _read(_defaults_file()).split("\n")
    found = (_find_default(lines, kind) for kind in _TYPES)
    return all(_read(path) == text for path, text in _files(command).items()) and all(
        at is not None and lines[at].partition("=")[2].split(";")[0].strip() == _ENTRY
        for at in found
    )


def register(command: Sequence[str]) -> None:
    for path, text in _files(command).items():
        _write(path, text)
    _update_mime_database()
    lines = _read(_defaults_file()).split("\n")
    if _DEFAULTS not in lines:
        lines.insert(0, _DEFAULTS)
    for kind in _TYPES:
        if (at := _find_default(lines, kind)) is None:
            lines.insert(lines.index(_DEFAULTS) + 1, f"{kind}={_ENTRY};")
        else:  # The earlier handler stays in the list, and so comes back when ours is removed.
            lines[at] = lines[at].replace("=", f"={_ENTRY};", 1)
    _write(_defaults_file(), "\n".join(lines))


def unregister() -> None:
    if _ENTRY in (text := _read(_defaults_file())):
        entry = re.escape(_ENTRY)
        text = re.sub(rf"(?m)^[^=\n]+={entry};?$\n?|(?<=[=;]){entry}(;|$)", "", text)
        text = re.sub(rf"\A{re.escape(_DEFAULTS)}\n?(?=(\s*#.*\n)*\s*(\[|\Z))", "", text)
        if text or _defaults_file().is_symlink():
            _write(_defaults_file(), text)
        else:
            _defaults_file().unlink()
    if not (present := [path for path in _files([]) if path.exists()]):
        return
    for path in present:
        path.unlink()
    mime = _data_home() / "mime"
    if any(mime.glob("packages/*")):
        _update_mime_database()
    else:
        for name in _MIME_INDEXES:
            (mime / name).unlink(missing_ok=True)
    for folder in (mime / "packages", mime / "application", mime, _data_home() / "applications"):
        with suppress(OSError):  # Another program has files there.
            folder.rmdir()


def _files(command: Sequence[str]) -> dict[Path, str]:
    """Return the text of each file that is ours alone.

    The command is in a script, since `xdg-open` cannot run an entry that has a space in a path.
    """
    script = _data_home() / "applications" / "playhall-links.sh"
    entry = (
        f"[Desktop Entry]\nType=Application\nName=Playhall\nIcon={_escaped(str(_ICON))}\n"
        f"NoDisplay=true\nExec=/bin/sh {_exec_argument(str(script))} %u\n"
        f"MimeType={';'.join(_TYPES)};\n"
    )
    return {
        script: f'exec {shlex.join(command)} "$@"\n',
        script.with_name(_ENTRY): entry,
        _data_home() / "mime" / "packages" / "playhall.xml": _MIME_PACKAGE,
    }


def _exec_argument(text: str) -> str:
    """Quote an argument of `Exec`, and then escape it as any value of a desktop entry is."""
    if not re.fullmatch(r"[\w/.@+-]+", text):
        text = '"' + re.sub(r'["`$\\]', r"\\\g<0>", text) + '"'
    return _escaped(text).replace("%", "%%")


def _escaped(value: str) -> str:
    return value.replace("\\", "\\\\").replace("\n", "\\n")


def _find_default(lines: Sequence[str], kind: str) -> int | None:
    """Return the number of the line that lists a type's default handlers."""
    section = ""
    for number, line in enumerate(lines):
        section = line.strip() if line.startswith("[") else section
        if section == _DEFAULTS and line.partition("=")[0].strip() == kind:
            return number
    return None


def _update_mime_database() -> None:
    """Rebuild the index of file types. A desktop that lacks the program reads no such index."""
    if program := shutil.which("update-mime-database"):
        variables = dict(os.environ)
        if is_download():  # The system's program must not load the download's libraries.
            variables["LD_LIBRARY_PATH"] = variables.get("LD_LIBRARY_PATH_ORIG", "")
        command = [program, str(_data_home() / "mime")]
        subprocess.run(command, env=variables, capture_output=True, check=False)


def _data_home() -> Path:
    return Path(os.getenv("XDG_DATA_HOME") or Path.home() / ".local/share").absolute()


def _defaults_file() -> Path:
    return Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config") / "mimeapps.list"


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except FileNotFoundError:
        return ""


def _write(path: Path, text: str) -> None:
    """Replace a file atomically, so that a full disk cannot cost the user their other defaults."""
    path = path.resolve()
    mode = path.stat().st_mode if path.exists() else 0o644
    write_private(path, os.fsencode(text))
    path.chmod(mode)
