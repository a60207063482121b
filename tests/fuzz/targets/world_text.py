"""A text of Multiverse Sim, which the window matches against the script in order to translate it.

A patch or an imported world can hold any text.
"""

from playhall.games.multiverse.sentences import FIRST_LINE, Broke, Cause, Report, Speech, Tale
from playhall.i18n import ENGLISH, Language, Translatable
from playhall_client.games.multiverse.recognition import recognise

_PAIR = {"name": "Goku", "other": "Vegeta", "winner": "Goku"}
TEXTS = [
    Speech.REPORTED.fill(**_PAIR, line=FIRST_LINE),
    Report.FOUGHT.fill(**_PAIR, gain=100) + " " + Report.DEFEATED.fill(**_PAIR),
    Report.FEUD.fill(**_PAIR, change="-3%"),
    Report.HELD.fill(names="Goku, Naruto and Sasuke", held=1, rounds=3),
    Tale.WON_MOST.fill(**_PAIR, times="12 times", won=7),
    Tale.ALONE_IN_FORM.fill(**_PAIR, own_form="Giant", battles="1 battle"),
    Broke.PLAIN.fill(tick=9, cause=Cause.BATTLE.fill(**_PAIR)),
]


def seeds():
    return [text.encode() for text in TEXTS]


def read(data):
    marked = recognise(text := data.decode(errors="replace"))
    assert marked == text == ENGLISH.translate(marked)
    assert isinstance(Language("tr", longest_name=8).translate(marked), str)
    return isinstance(marked, Translatable)
