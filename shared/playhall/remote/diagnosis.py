"""Says at which step joining a hall failed, and who can mend that."""

from typing import Literal, NamedTuple

from playhall.errors import ErrorCode, PlayhallError, Unreachable, Untrusted
from playhall.i18n import gettext
from playhall.remote.dial import NoNetwork, UnknownHost

_TITLES = {
    "name": gettext("Joining failed at the name"),
    "connection": gettext("Joining failed at the connection"),
    "certificate": gettext("Joining failed at the certificate"),
    "password": gettext("Joining failed at the password"),
    "version": gettext("Joining failed at the version"),
}


class Diagnosis(NamedTuple):
    step: Literal["name", "connection", "certificate", "password", "version"]
    remedy: str
    """A sentence or two that begin with who can mend it."""

    @property
    def title(self) -> str:
        return _TITLES[self.step]


_CONNECTION = Diagnosis(
    "connection",
    gettext(
        "The host can mend this: the server must be running, and its port open in their router "
        "and firewall. Ask whether the invite is the current one, and meant for your network."
    ),
)
_PASSWORD = Diagnosis(
    "password", gettext("You can mend this, with the password that the host gives you.")
)
_OWN_FILES = Diagnosis("certificate", gettext("You can mend this, on this computer."))
_BY_CODE = {
    "no_tls": Diagnosis("connection", gettext("The host can mend this, with a new invite.")),
    ErrorCode.TLS_REQUIRED: Diagnosis(
        "connection", gettext("You can mend this, with the whole invite.")
    ),
    "certificate_expired": Diagnosis(
        "certificate", gettext("The host can mend this by renewing it, unless your clock is wrong.")
    ),
    "wrong_fingerprint": Diagnosis("certificate", gettext("The host can mend this.")),
    "trust_unreadable": _OWN_FILES,
    "trust_unwritable": _OWN_FILES,
    ErrorCode.PASSWORD_NEEDED: _PASSWORD,
    ErrorCode.WRONG_PASSWORD: _PASSWORD,
    ErrorCode.VERSION: Diagnosis(
        "version", gettext("Whoever has the older Playhall can mend this, by updating it.")
    ),
    ErrorCode.BAD_NAME: Diagnosis("name", gettext("You can mend this, by choosing another name.")),
}


def diagnose(error: PlayhallError) -> Diagnosis | None:
    """Return the diagnosis of an error from `connect`, or `None` if the hall simply refused."""
    if found := _BY_CODE.get(error.code):
        return found
    if isinstance(error, UnknownHost):
        return Diagnosis(
            "name",
            gettext(
                "You can mend this if it is mistyped, or if you are offline. If not, the host "
                "can, with a new invite."
            ),
        )
    if isinstance(error, NoNetwork):
        return Diagnosis(
            "connection",
            gettext(
                "You can mend this by going online. If the address is IPv6 and your network is "
                "not, the host can, with another."
            ),
        )
    if isinstance(error, Untrusted):
        return Diagnosis("certificate", gettext("You can mend this, but ask the host first."))
    return _CONNECTION if isinstance(error, Unreachable) else None


def explained(error: PlayhallError) -> PlayhallError:
    """Return an error from `connect` with its step and its remedy in front, all in one line."""
    if not (found := diagnose(error)):
        return error
    text = gettext(
        "{title}. {remedy} {error}",
        title=found.title,
        remedy=found.remedy,
        error=error.translatable,
    )
    return PlayhallError(error.code, text)
