"""Reads the settings. A flag overrides `PLAYHALL_<KEY>`, which overrides the TOML file."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from playhall.errors import Invalid, explain, quote, unknown
from playhall.files import expand
from playhall.i18n import gettext
from playhall_server.config.database_url import looks_like_url
from playhall_server.config.settings import Settings

PREFIX = "PLAYHALL_"
_NOT_SETTINGS = ("language", "home", "config")
_PATHS = ("data", "certificate", "key")
_UP_TO_A_VALUE = re.compile(r"""^[^"'\n]*""", re.MULTILINE)
_TOML_HINTS = {
    "Unescaped|Invalid hex": "Put a Windows path in single quotes.",
    "Invalid value|Expected newline": "Put text in quotes, and true and false in lower case.",
    "Expected '='|Invalid statement": "A line is: key = value",
}


def load_settings(flags: Mapping[str, Any], file: Path | None = None) -> Settings:
    """Merge the three sources. A flag that is `None` was not given."""
    written = _read(file) if file else {}
    variables = _read_environment()
    given = {key: value for key, value in flags.items() if value is not None}
    try:
        return Settings.model_validate(written | variables | given)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        if key in given:
            why = gettext("Bad setting: {reason}", reason=explain(error))
        else:
            source = PREFIX + key.upper() if key in variables else file
            why = gettext("Bad setting in {source}: {reason}", source=source, reason=explain(error))
        raise Invalid("bad_setting", why) from None


def _read_environment() -> dict[str, str]:
    """Return the settings in the environment. Names ignore case, and an empty value is unset."""
    keys = {PREFIX + key.upper(): key for key in Settings.model_fields}
    return {
        keys[n.upper()]: value for n, value in os.environ.items() if value and n.upper() in keys
    }


def stray_variables() -> list[str]:
    """Return a warning for each environment variable that looks like a misspelt setting.

    These are not errors, because Docker and Kubernetes create variables from a service's name.
    """
    known = [PREFIX + key.upper() for key in (*Settings.model_fields, *_NOT_SETTINGS)]
    return [
        f"{name} is not a setting, and is ignored. "
        f"Did you mean {difflib.get_close_matches(name.upper(), known, 1, 0)[0]}?"
        for name in os.environ
        if name.upper().startswith(PREFIX) and name.upper() not in known
    ]


def _read(file: Path) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for written, value in _parse(file).items():
        key = _normalise_key(written)
        if isinstance(value, dict):
            raise _file_error(file, f"Settings go under no heading. Remove [{written}].")
        if key not in Settings.model_fields:
            raise _file_error(file, unknown("setting", written, Settings.model_fields))
        if key in settings:
            raise _file_error(file, f"{quote(key)} is set twice.")
        if key in _PATHS and isinstance(value, str) and not looks_like_url(value):
            value = file.parent / expand(value)
        settings[key] = value
    return settings


def _normalise_key(written: str) -> str:
    """Return the setting that a key means: `Bot-Delay` and `botDelay` are both `bot_delay`."""
    spelt = {key.replace("_", ""): key for key in Settings.model_fields}
    return spelt.get(re.sub(r"[-_ ]", "", written).lower(), written)


def _parse(file: Path) -> dict[str, Any]:
    try:
        raw = file.read_bytes()
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        text = re.sub(r"\r\n?", "\n", text)
        # Text that was copied from a web page may have no-break spaces around its keys.
        return tomllib.loads(_UP_TO_A_VALUE.sub(lambda lead: lead[0].replace("\xa0", " "), text))
    except OSError as error:
        raise Invalid("bad_config", f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise Invalid("bad_config", f"Cannot read {file}: save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        hints = [hint for cause, hint in _TOML_HINTS.items() if re.match(cause, str(error))]
        raise _file_error(file, " ".join([f"It is not valid TOML: {error}.", *hints])) from None


def _file_error(file: Path, reason: str) -> Invalid:
    return Invalid("bad_config", f"{file}: {reason}")
