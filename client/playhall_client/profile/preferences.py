"""The player's preferences, which are stored as `settings.json` in the client's home folder.

The file is a JSON object with the fields below. A field that is missing or invalid takes its
default, and one that this version does not know is kept.
"""

import contextlib
import json
import shutil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from playhall.errors import Invalid, PlayhallError, explain
from playhall.files import home, write_private
from playhall.i18n import gettext
from playhall.protocol.limits import DEFAULT_PORT
from playhall.text import clean_name
from playhall_client.i18n.formats import joined

RECENT_SERVERS = 5
DEFAULT_NAME = "Player"


def _name(text: str) -> str:
    try:
        return clean_name(text)
    except Invalid as error:
        raise ValueError(str(error)) from None


class Preferences(BaseModel):
    model_config = ConfigDict(extra="allow", allow_inf_nan=False)

    format: int = 1
    name: Annotated[str, AfterValidator(_name)] = DEFAULT_NAME
    language: str = ""
    """The code of the window's language, such as `tr`. If it is empty, the system's is used."""
    volume: float = Field(default=0.7, ge=0, le=1)
    scale: float = Field(default=1.0, ge=0.5, le=3)
    quality: Literal["auto", "low", "medium", "high"] = "auto"
    marks: bool = False
    """Whether each seat has a shape as well as a colour."""
    live_chances: bool = False
    """Whether a match that the player only watches has a bar of everyone's chances to win."""
    servers: list[str] = []
    """The servers that were joined recently, the latest first."""
    seated_at: str | None = None
    """The server on which the player is in a match, so that a restarted client can rejoin it."""
    port: int = Field(default=DEFAULT_PORT, ge=0, lt=1 << 16)
    public_address: str = ""
    announce: bool = False
    open_port: bool = False
    """This and the three before it are the last values of the "Host a game" form."""
    muted: list[str] = []
    """The ids of the players whose chat, challenges and offers are hidden."""
    guided: list[str] = []
    """The keys of the games whose guided turn has been played or skipped."""
    games: dict[str, dict[str, Any]] = {}
    """The settings that each game's scene stores, by the game's key."""

    @classmethod
    def load(cls) -> tuple[Self, str | None]:
        """Return the preferences, and a message that says what was wrong with the file, or None.

        A file with invalid content is first copied to `settings.faulty.json`.
        """
        try:
            saved = json.loads(_path().read_bytes().strip() or b"{}")
        except FileNotFoundError:
            return cls(), None
        except OSError as error:
            return cls(), gettext(
                "Cannot read {file}: {reason}. The defaults apply.",
                file=str(_path()),
                reason=error.strerror,
            )
        except (ValueError, RecursionError) as error:
            fault = gettext(
                "{file} has a fault: it is not JSON ({reason}).",
                file=str(_path()),
                reason=str(error),
            )
            return cls(), _back_up_faulty_file(fault)
        if not isinstance(saved, dict):
            fault = gettext("{file} has a fault: it must hold a JSON object.", file=str(_path()))
            return cls(), _back_up_faulty_file(fault)
        return cls._salvage(
            {k.lower() if k.lower() in cls.model_fields else k: v for k, v in saved.items()}
        )

    def change(self, **changes: Any) -> None:
        """Set these fields and save them. Raise `PlayhallError` if the file cannot be written.

        The other fields keep their values in the file, which another window may have changed.
        """
        for field, value in changes.items():
            setattr(self, field, value)
        saved = self.load()[0].model_dump() | changes
        try:
            write_private(_path(), json.dumps(saved, indent=2).encode() + b"\n")
        except OSError as error:
            raise PlayhallError(
                "cannot_save",
                gettext(
                    "Your settings cannot be saved in {folder}: {reason}.",
                    folder=str(home()),
                    reason=error.strerror,
                ),
            ) from None

    def with_server(self, server: str) -> list[str]:
        """Return the list of recent servers with this one first."""
        return list(dict.fromkeys([server, *self.servers]))[:RECENT_SERVERS]

    @classmethod
    def _salvage(cls, saved: dict[str, Any]) -> tuple[Self, str | None]:
        """Validate the saved fields, and use the default for each one that is invalid."""
        try:
            return cls.model_validate(saved), None
        except ValidationError as error:
            wrong = {each["loc"][0] for each in error.errors()}
            valid = {field: value for field, value in saved.items() if field not in wrong}
            fault = gettext(
                "{file} has a fault: {reason}", file=str(_path()), reason=explain(error)
            )
            return cls.model_validate(valid), _back_up_faulty_file(fault)


def _path() -> Path:
    return home() / "settings.json"


def _back_up_faulty_file(fault: str) -> str:
    """Keep a copy of the faulty file, and return the message for the player."""
    copy = _path().with_name("settings.faulty.json")
    with contextlib.suppress(OSError):
        shutil.copyfile(_path(), copy)
    kept = gettext("The default applies, and {file} keeps a copy.", file=copy.name)
    return joined(" ", [fault, kept])
