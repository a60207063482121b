"""Where a PostgreSQL database is. Nothing that is shown of it holds the password."""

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
_MEANT_AS_ONE = re.compile(rf"://|^\W*{_SCHEME}|:[^/\\]*@|(^|\s)(password|dbname)\s*=")


def meant_as_url(text: str) -> bool:
    """A mistyped one must not become a folder with a password in its name."""
    return bool(_MEANT_AS_ONE.search(text))


def misplaced(arguments: Sequence[str]) -> bool:
    """Whether a command line has one where none belongs, so that an error would quote it."""
    return "migrate" not in arguments and any(
        re.match(rf"(?!--data=)(-[\w-]+=)?{_SCHEME}/", argument) and before != "--data"
        for before, argument in pairwise(["", *arguments])
    )


class DatabaseUrl:
    def __init__(self, text: str) -> None:
        """Raises `ValueError`, whose message quotes none of the text."""
        self.whole = text.strip()
        if not (found := _URL.fullmatch(self.whole)):
            raise ValueError(
                f"should be a folder, or a URL such as {_FORM}. In a password, write @ as %40, "
                "/ as %2F and % as %25."
            )
        self._shown = f"postgresql://{found['user'] + '@' if found['user'] else ''}{found['place']}"
        given = [found["password"], *re.findall(r"password=([^&]*)", found["query"] or "")]
        self._secrets = {form for each in given if each for form in (each, unquote(each))}

    def __str__(self) -> str:
        return self._shown

    __repr__ = __str__

    def scrubbed(self, text: str) -> str:
        """For what a library or the database has said."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        return text
