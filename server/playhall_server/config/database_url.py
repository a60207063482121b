"""Parses PostgreSQL URLs, and keeps their passwords out of everything that is displayed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import unquote

_FORM = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
_HOST = r"(?:\[[0-9A-Fa-f:.%\w]+\]|[\w.%-]*)(?::[0-9]{1,5})?"
_URL = re.compile(
    rf"postgres(?:ql)?://(?:(?P<user>[^:@/]*)(?::(?P<password>[^@/]*))?@)?"
    rf"(?P<place>{_HOST}(?:,{_HOST})*(?:/[^?@=&]*)?)(?:\?(?P<query>[^@]*))?"
)
_SCHEME = r"(?i:postgres(?:ql)?(?::|//))"
_LOOKS_LIKE_URL = re.compile(rf"://|^\W*{_SCHEME}|:[^/\\]*@|(^|\s)(password|dbname)\s*=")


def looks_like_url(text: str) -> bool:
    """Return whether the text looks like a database URL, even a malformed one.

    A mistyped URL must not be taken for a folder, whose name would then contain the password.
    """
    return bool(_LOOKS_LIKE_URL.search(text))


def has_misplaced_url(arguments: Sequence[str]) -> bool:
    """Return whether a command line has a database URL where none is expected.

    The usage error for such an argument would quote the URL, with its password.
    """
    return "migrate" not in arguments and any(
        re.match(rf"(?!--data=)(-[\w-]+=)?{_SCHEME}/", argument) and before != "--data"
        for before, argument in pairwise(["", *arguments])
    )


class DatabaseUrl:
    """A PostgreSQL URL. `whole` is its full text; `str` and `repr` omit the password."""

    def __init__(self, text: str) -> None:
        """Parse the URL, or raise a `ValueError` whose message quotes none of it."""
        self.whole = text.strip()
        if not (found := _URL.fullmatch(self.whole)):
            raise ValueError(
                f"should be a folder, or a URL such as {_FORM}. In a password, write @ as %40, "
                "/ as %2F and % as %25."
            )
        self._without_password = (
            f"postgresql://{found['user'] + '@' if found['user'] else ''}{found['place']}"
        )
        given = [found["password"], *re.findall(r"password=([^&]*)", found["query"] or "")]
        self._secrets = {form for each in given if each for form in (each, unquote(each))}

    def __str__(self) -> str:
        return self._without_password

    __repr__ = __str__

    def redact(self, text: str) -> str:
        """Return a message from the driver or the database, with the password masked."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return text
