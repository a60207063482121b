"""A server's settings: a flag, then `PLAYHALL_<KEY>`, then the TOML file, then the default."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, EnvSettingsSource

from playhall.errors import Invalid, explain, unknown
from playhall.protocol.limits import DEFAULT_PORT

ENVIRONMENT_PREFIX = "PLAYHALL_"


def _default_data() -> Path:
    return platformdirs.user_data_path("playhall-server", False)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    host: str | None = None
    """`None` is every address of this machine, over IPv4 and IPv6."""
    port: int = Field(default=DEFAULT_PORT, ge=0, lt=1 << 16)
    data: Path = Field(default_factory=_default_data)
    tls: bool = True
    advertise: str | None = None
    """The `host:port` that invites carry, where others cannot reach the listening address."""
    password: SecretStr | None = None
    bot_delay: float = Field(default=0.9, ge=0)
    """Seconds of one beat. A game says how many beats each step needs to be followed."""
    stand_in_after: float = Field(default=30, ge=0)
    abandon_after: float = Field(default=900, ge=0)
    """Seconds for which a room with nobody in it waits for someone to come back."""
    rest_for: float = Field(default=7 * 86400, ge=0)
    """The same, where people have a match under way."""
    keep_for: float = Field(default=30 * 86400, ge=0)
    """Seconds for which a finished match is kept."""
    commit_every: float = Field(default=0.01, ge=0)
    """Seconds. Writes are stored in groups, at most this often."""
    rooms_per_player: int = Field(default=8, ge=1)
    clocks: bool = True
    """Whether a public room has a turn clock unless its owner says otherwise."""
    exhibitions: bool = True

    @field_validator(
        "port",
        "bot_delay",
        "stand_in_after",
        "abandon_after",
        "rest_for",
        "keep_for",
        "commit_every",
        "rooms_per_player",
        mode="before",
    )
    @classmethod
    def _not_a_boolean(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("should be a number, not true or false.")
        return value

    @field_validator("password", mode="before")
    @classmethod
    def _text(cls, value: object) -> object:
        if not isinstance(value, str | SecretStr | None):
            raise ValueError("should be text: put it in quotes.")
        return value

    @field_validator("data", mode="before")
    @classmethod
    def _a_folder(cls, value: object) -> object:
        if "://" in str(value):
            raise ValueError("should be a folder, not a URL.")
        return value


class _Environment(Settings, BaseSettings):  # type: ignore[misc]
    """Only here so that pydantic-settings can find the variables."""


def load_settings(flags: Mapping[str, Any], file: Path | None = None) -> Settings:
    """Merge the three sources. A flag that is `None` was not given."""
    environment = EnvSettingsSource(
        _Environment, env_prefix=ENVIRONMENT_PREFIX, env_ignore_empty=True
    )()
    given = {key: value for key, value in flags.items() if value is not None}
    try:
        return Settings.model_validate({**(_read(file) if file else {}), **environment, **given})
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        source = (
            f" in {ENVIRONMENT_PREFIX}{key.upper()}" if key in environment.keys() - given else ""
        )
        raise Invalid("bad_setting", f"Bad setting{source}: {explain(error)}") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        raw = file.read_bytes()
        text = raw.decode("utf-16" if raw[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        table = tomllib.loads(text)
    except OSError as error:
        raise Invalid("bad_config", f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise Invalid("bad_config", f"Cannot read {file}: save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise Invalid("bad_config", f"{file} is not valid TOML: {error}.") from None
    settings = {key.lower().replace("-", "_"): value for key, value in table.items()}
    for key in settings:
        if key not in Settings.model_fields:
            raise Invalid("bad_config", f"{file}: {unknown('setting', key, Settings.model_fields)}")
    return settings
