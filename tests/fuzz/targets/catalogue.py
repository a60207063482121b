"""A `.po` file. Whatever of it can be used is, and the rest stays in English."""

import io
from functools import partial
from types import SimpleNamespace

from playhall.i18n import Language, Phrase
from playhall_client.i18n.catalogue import read_entries

_HEADER = r"""msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=2; plural=(n%10 != 1 ? 1 : 0);\n"
"""
_MESSAGES = [
    '#: room.py:1\n#, python-brace-format\nmsgid "{name} has left."\nmsgstr "{name} ayrıldı."\n',
    'msgctxt "result"\nmsgid "Draw"\nmsgstr ""\n"Berabere"\n\n#, fuzzy\nmsgid "A"\nmsgstr "B"\n',
    'msgid "{count} army"\nmsgid_plural "{count} armies"\nmsgstr[0] "ordu"\nmsgstr[1] "{count}"\n',
]


def seeds():
    return [f"{_HEADER}\n{message}".encode() for message in _MESSAGES]


def read(data):
    file = SimpleNamespace(stem="tr", open=partial(io.TextIOWrapper, io.BytesIO(data)))
    language = Language("tr", read_entries(file))
    for key in language.entries:
        for count in (0, 1, 2):
            assert language.translate(Phrase.new("English", key, {"name": "Ada", "count": count}))
    return bool(language.entries)
