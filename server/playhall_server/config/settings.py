"""The model of a server's settings. `config.sources` reads their values."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal

import platformdirs
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    SecretStr,
    field_validator,
)

from playhall.errors import Invalid, quote, unknown
from playhall.files import expand
from playhall.i18n import gettext
from playhall.protocol.address import parse_node
from playhall.protocol.limits import CHAT_LINES, DEFAULT_PORT, MAX_PASSWORD, MESSAGES_PER_SECOND
from playhall_server.config.database_url import DatabaseUrl, looks_like_url

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


def _not_a_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false.")
    return value


def _switch(value: object) -> object:
    if isinstance(value, str) and (value := value.strip().lower()) not in (*_YES, *_NO):
        raise ValueError(unknown("value", value, ("true", "false")))
    return value


def _choice(*choices: str) -> BeforeValidator:
    def check(value: object) -> str:
        if (chosen := str(value).strip().lower()) not in choices:
            raise ValueError(unknown("value", value, choices))
        return chosen

    return BeforeValidator(check)


def _checked_path(path: Path) -> Path:
    if any(character < " " for character in str(path)):
        raise ValueError("holds a control character. Put a Windows path in single quotes.")
    return expand(path)


def _folder_or_url(value: object) -> Path | DatabaseUrl:
    if isinstance(value, DatabaseUrl):
        return value
    if not isinstance(value, str | Path):
        raise ValueError("should be a folder or a URL: put it in quotes.")
    if isinstance(value, str) and looks_like_url(value):
        return DatabaseUrl(value)
    return _checked_path(Path(value))


def _player_id(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{24}", text):
        raise ValueError(
            f"{quote(text)} is not a player's id. `playhall admin players` shows them."
        )
    return text


def _network(value: object) -> IPv4Network | IPv6Network:
    try:
        return ip_network(str(value).strip(), strict=False)
    except ValueError:
        why = f"{quote(value)} is not an address or a range, such as 127.0.0.1 or 10.0.0.0/8."
        raise ValueError(why) from None


def _split(value: object) -> object:
    """Split a list from an environment variable, where commas or spaces separate the items."""
    return value.replace(",", " ").split() if isinstance(value, str) else value


Seconds = Annotated[float, BeforeValidator(_not_a_boolean), Field(ge=0)]
Megabytes = Annotated[float, BeforeValidator(_not_a_boolean), Field(gt=0)]
Count = Annotated[int, BeforeValidator(_not_a_boolean), Field(ge=1)]
Port = Annotated[int, BeforeValidator(_not_a_boolean), Field(ge=0, lt=1 << 16)]
Switch = Annotated[bool, BeforeValidator(_switch)]
LocalPath = Annotated[Path, AfterValidator(_checked_path)]
Network = Annotated[IPv4Network | IPv6Network, PlainValidator(_network)]
PlayerId = Annotated[str, AfterValidator(_player_id)]


def _default_data() -> Path:
    return platformdirs.user_data_path("playhall-server", False)


class Settings(BaseModel):
    """A server's settings. docs/hosts/server-settings.md describes each one."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    host: str | None = None
    port: Port = DEFAULT_PORT
    data: Annotated[Path | DatabaseUrl, PlainValidator(_folder_or_url)] = Field(
        default_factory=_default_data
    )
    advertise: str | None = None
    announce: Switch = False
    open_port: Switch = False
    name: Annotated[str, Field(max_length=40)] | None = None

    tls: Switch = True
    certificate: LocalPath | None = None
    key: LocalPath | None = None
    password: SecretStr | None = None
    password_in_invite: Switch = False
    trusted_proxies: Annotated[list[Network], BeforeValidator(_split)] = []

    creators: Annotated[list[PlayerId] | None, BeforeValidator(_split)] = None
    rooms_per_player: Count = 8
    max_rooms: Count = 10_000
    max_tournaments: Count = 200
    tournaments_per_address: Count = 8
    max_per_address: Count = 64
    messages_per_second: Annotated[Seconds, Field(ge=1)] = MESSAGES_PER_SECOND
    chat_lines: Count = CHAT_LINES

    exhibitions: Switch = True
    clocks: Switch = True
    ratings: Switch = True
    bot_delay: Seconds = 0.9
    bot_timeout: Annotated[Seconds, Field(gt=0, le=3600)] = 10
    stand_in_after: Seconds = 30
    abandon_after: Seconds = 900
    rest_for: Seconds = 7 * 86400
    keep_for: Seconds = 30 * 86400
    keep_names_for: Seconds = 90 * 86400
    max_store_mb: Megabytes | None = None
    daily_mb_per_address: Megabytes = 250
    daily_cpu_per_address: Annotated[Seconds, Field(gt=0)] = 1800
    commit_every: Seconds = 0.01
    crowd_size: Count = 500

    log_format: Annotated[Literal["text", "json"], _choice("text", "json")] = "text"
    log_level: Annotated[str, _choice("debug", "info", "warning", "error")] = "info"
    metrics_host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    metrics_port: Port | None = None

    @field_validator("password", mode="before")
    @classmethod
    def _check_password(cls, value: object) -> object:
        if not isinstance(value, str | SecretStr | None):
            raise ValueError("should be text: put it in quotes.")
        if value and len(value) > MAX_PASSWORD:
            raise ValueError(f"should have at most {MAX_PASSWORD} characters.")
        return value or None

    @field_validator("advertise")
    @classmethod
    def _check_advertise(cls, value: str | None) -> str | None:
        try:
            if value and parse_node(value).unspecified:
                why = gettext("nobody can connect to {address}. Give a public name or address.")
                raise ValueError(why.format(address=value))
        except Invalid:
            why = gettext("should be host or host:port, not {value}.", value=quote(value))
            raise ValueError(why) from None
        return value or None
