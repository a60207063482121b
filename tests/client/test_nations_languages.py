"""World Nations Sim in other languages: the nations' names, and the commentary."""

import pytest
from babel import Locale

from playhall.games.nations import pool
from playhall_client.games.nations import LOOK, names
from playhall_client.i18n import languages


def in_turkish(text):
    return languages.load("tr").translate(text)


def test_each_iso_code_is_that_of_the_same_nation_in_cldr():
    in_cldr = Locale("en").territories
    for fifa_code, iso_code in names.ISO_CODES.items():
        name = in_cldr[iso_code].replace("& Grenadines", "and the Grenadines")
        assert pool.find(name).code == fifa_code


def test_every_nation_has_its_name_from_either_cldr_or_the_catalogue():
    codes = [*names.ISO_CODES, *(pool.find(name).code for name in names.CATALOGUE_NAMES)]
    assert sorted(codes) == sorted(nation.code for nation in pool.nations())
    shown = [LOOK.side_name(nation.name) for nation in pool.nations()]
    assert shown == [nation.name for nation in pool.nations()]
    assert len(set(map(in_turkish, shown))) == 211


@pytest.mark.parametrize(
    ("english", "turkish"),
    [
        ("Germany", "Almanya"),
        ("Korea Republic", "Güney Kore"),
        ("England", "İngiltere"),
        ("Côte d'Ivoire", "Fildişi Sahili"),
        ("USA", "ABD"),
        ("Narnia", "Narnia"),
    ],
)
def test_a_nations_name_in_turkish(english, turkish):
    assert in_turkish(LOOK.side_name(english)) == turkish
