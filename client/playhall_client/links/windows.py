"""The entries in the user's own part of the Windows registry, which need no administrator."""

import ctypes
import json
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress

from playhall.replay import SUFFIX

assert sys.platform == "win32"

import winreg  # noqa: E402

_CLASSES = "Software\\Classes\\"
_FILE_TYPE = "Playhall.Replay"
_RECORD = (_FILE_TYPE, "Replaced")
"""A value that lists, as JSON, each key, name and value that was set, and the value before it."""
_ASSOCIATIONS_CHANGED = 0x08000000


def is_registered(command: Sequence[str]) -> bool:
    return all(_read(key, name) == value for key, name, value in _values(command))


def register(command: Sequence[str]) -> None:
    values = _values(command)
    _write(*_RECORD, json.dumps([(*each, _read(*each[:2])) for each in values]))
    for key, name, value in values:
        _write(key, name, value)
    _tell_explorer()


def unregister() -> None:
    """Put back what `register` replaced, except where another program has since taken over."""
    if record := _read(*_RECORD):
        for key, name, value, before in json.loads(record):
            if _read(key, name) == value:
                _write(key, name, before)
        _write(*_RECORD, None)
        _tell_explorer()


def _values(command: Sequence[str]) -> list[tuple[str, str, str]]:
    program, *arguments = command
    line = f'"{program}" {subprocess.list2cmdline(arguments)}'.replace("%", "%%") + ' "%1"'
    values = [
        ("playhall", "", "URL:Playhall invite"),
        ("playhall", "URL Protocol", ""),
        (_FILE_TYPE, "", "Playhall replay"),
        (SUFFIX, "", _FILE_TYPE),
    ]
    for key in ("playhall", _FILE_TYPE):
        values.append((f"{key}\\DefaultIcon", "", f"{program},0"))
        values.append((f"{key}\\shell\\open\\command", "", line))
    return values


def _read(key: str, name: str) -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _CLASSES + key) as opened:
            return str(winreg.QueryValueEx(opened, name)[0])
    except FileNotFoundError:
        return None


def _write(key: str, name: str, value: str | None) -> None:
    """Set a value. `None` deletes it, together with the keys that this leaves empty."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _CLASSES + key) as opened:
        if value is not None:
            winreg.SetValueEx(opened, name, 0, winreg.REG_SZ, value)
            return
        with suppress(FileNotFoundError):
            winreg.DeleteValue(opened, name)
    while key and _is_empty(key):
        winreg.DeleteKey(winreg.HKEY_CURRENT_USER, _CLASSES + key)
        key = key.rpartition("\\")[0]


def _is_empty(key: str) -> bool:
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _CLASSES + key) as opened:
        return winreg.QueryInfoKey(opened)[:2] == (0, 0)


def _tell_explorer() -> None:
    ctypes.windll.shell32.SHChangeNotify(_ASSOCIATIONS_CHANGED, 0, None, None)
