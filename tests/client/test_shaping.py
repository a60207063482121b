"""Names and chat in scripts other than Latin."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playhall_client.ui import theme
from playhall_client.ui.text_shaping import shape_line
from tests.support import tour


def letters(*names):
    return "".join(map(unicodedata.lookup, names))


def test_hebrew_runs_leftward_inside_an_english_line():
    assert shape_line("שרה joined.") == "הרש joined."


def test_brackets_still_face_their_text():
    assert shape_line("אב (גד)") == "(דג) בא"


def test_arabic_letters_are_joined():
    assert shape_line("علي") == letters(
        "ARABIC LETTER YEH FINAL FORM",
        "ARABIC LETTER LAM MEDIAL FORM",
        "ARABIC LETTER AIN INITIAL FORM",
    )


def test_the_devanagari_i_is_written_before_its_consonants():
    vowel, consonants = "\u093f", "\u092a\u094d\u0930"
    assert shape_line(consonants + vowel) == vowel + consonants


@given(st.text(st.characters() | st.sampled_from("\u2066\u2069\u202e\u202c\u200d\t\u0378(1لاّ")))
def test_no_text_is_too_odd_to_be_set(text):
    assert "ש" in shape_line(f"ש{text}")


@pytest.mark.graphics
def test_each_weight_has_a_glyph_for_every_letter_of_a_mixed_company(window):
    fonts = window((400, 540)).app.ui.paint.fonts
    text = shape_line(" ".join([*tour.OTHERS, tour.CHAT, "陳臺灣 Արամ ნინო Ελένη Nguyễn"]))
    for face in fonts.faces.values():
        assert [c for c in text if not face.is_glyph_in_font(ord(c))] == []
    # A Chinese character is an em wide, and Inter's line is 1.21 em.
    assert fonts.measure("山" * 10, theme.BODY)[0] == pytest.approx(10 * 17 / 1.21, rel=0.05)


@pytest.mark.graphics
def test_a_wrapped_line_that_runs_leftward_still_begins_at_the_top(window):
    fonts = window((400, 540)).app.ui.paint.fonts
    assert fonts.arrange("אאאא בבבב גגגג", theme.BODY, 50).split("\n") == ["אאאא", "בבבב", "גגגג"]
