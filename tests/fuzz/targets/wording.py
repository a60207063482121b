"""The `wording` beside a server's English, and its translation. A bad one leaves the English."""

import msgpack

from playhall.errors import PlayhallError
from playhall.i18n import Entry, Language, gettext, ngettext
from playhall.protocol.framing import decode
from playhall.protocol.messages import Error, parse_message
from playhall.text import printable

ENTRIES = {
    "{name} has left.": Entry(["{name} ayrıldı."], int),
    "{count} army": Entry(["bir ordu", "{count} ordu"], lambda count: int(count != 1)),
    "{first} {second}": Entry(["{second} {first}"], int),
}
LANGUAGES = (Language("tr", ENTRIES), Language("tr", ENTRIES, longest_name=8))


def seeds():
    left, armies = gettext("{name} has left.", name="Ada"), ngettext("{count} army", "armies", 3)
    texts = [left, armies]
    for _ in range(3):
        texts.append(gettext("{first} {second}", first=texts[-1], second=left))
    return [msgpack.packb(Error(code="c", message=text).wording) for text in texts]


def read(data):
    try:
        wording = decode(len(data).to_bytes(4) + data)
    except PlayhallError:
        return False
    error = parse_message({"type": "error", "code": "c", "message": "English", "wording": wording})
    assert error.translatable == "English"
    for language in LANGUAGES:
        shown = language.translate(error.translatable)
        assert shown == printable(shown) and language.translate(error.translatable.upper())
    return shown != "English"
