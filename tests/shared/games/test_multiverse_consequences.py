"""Multiverse Sim with the option `consequences`."""

from collections import Counter

import pytest

from playhall.games.multiverse import Multiverse
from playhall.games.multiverse.cast import roles
from playhall.testing import check_game
from tests.bench.multiverse_worlds import HATE, LOVE, begin, live
from tests.shared.games.test_multiverse import patch, press

NEUTRAL = {"trust": 30, "friendship": 30, "rivalry": 0}
CALM = {"anger": 0, "fear": 0}


def feel(match, one, other, feeling):
    ties = {one: {"relationships": {other: feeling}}, other: {"relationships": {one: feeling}}}
    patch(match, characters=ties)


def of_type(kind, events):
    return [event for event in events if event["type"] == kind]


def test_the_contract_holds():
    presets = {"unattended": {"consequences": True}}
    check_game(type("WithConsequences", (Multiverse,), {"presets": presets})())


def test_rivalry_picks_the_fight():
    picked = 0
    for seed in range(60):
        feel(match := begin(seed, True, NEUTRAL), "Naruto", "Sasuke", HATE)
        challenges = of_type("challenge", press(match, "battle"))
        picked += [{e["who"], e["other"]} for e in challenges] == [{"Naruto", "Sasuke"}]
    assert picked >= 50  # Their weight is 10,100 of 11,000. By chance alone it would be 6.


@pytest.mark.parametrize(
    ("emotions", "share"),
    [(CALM, 1 / 2), (CALM | {"anger": 100}, 175 / 275), (CALM | {"fear": 100}, 25 / 125)],
)
def test_anger_and_fear_sway_a_battle_between_equals(emotions, share):
    match, wins, count = begin(0, True), 0, 800
    equals = {
        "Goku": {"power": 10_000, "emotions": emotions},
        "Vegeta": {"power": 10_000, "emotions": CALM},
    }
    for _ in range(count):
        patch(match, characters=equals, stability=100)
        events = press(match, "battle")
        assert len(of_type("sway", events)) == (emotions != CALM)
        wins += of_type("battle", events)[0]["who"] == "Goku"
    assert wins / count == pytest.approx(share, abs=0.05)


def test_trust_brings_an_ally_whose_power_counts():
    helped = Counter()
    for seed in range(80):
        feel(match := begin(seed, True, NEUTRAL), "Naruto", "Sasuke", HATE)
        feel(match, "Goku", "Naruto", LOVE)
        patch(match, characters={"Goku": {"power": 10**8}})
        events = press(match, "battle")
        helped.update((e["who"], e["other"], e["won"]) for e in of_type("ally", events))
    assert set(helped) <= {("Goku", "Naruto", True), ("Naruto", "Goku", True)}
    assert helped.total() == pytest.approx(0.6 * 80, abs=14)


def test_a_feud_costs_stability_and_a_bond_gives_some():
    for feeling, kind, changes in ((HATE, "feud", {-3, -4, -5, -6}), (LOVE, "bond", {1, 2, 3})):
        match, seen = begin(0, True), set()
        for _ in range(400):
            feel(match, "Goku", "Vegeta", feeling)
            patch(match, stability=50, ticks=0, messages=0)
            _, *happened = press(match, "step")
            if [event["type"] for event in happened] == [kind]:
                seen.add(change := happened[0]["change"])
                assert match.state.stability - 50 - change in (0, 1)  # It may recover by chance.
        assert seen == changes


def test_at_zero_the_finale_begins_with_everyone_and_a_patch_can_call_it_off():
    match = begin(0, True)
    assert [e["type"] for e in patch(match, stability=0)] == ["system", *["join"] * 3, "finale"]
    assert press(match, "step")[0]["topic"] == "finale" and match.state.in_finale()
    patch(match, stability=40)
    assert (match.state.story.finale, match.state.in_finale()) == (None, False)
    press(match, "reset")
    assert of_type("finale", patch(match, stability=0))


def test_the_classic_form_has_none_of_this():
    new = {"challenge", "sway", "ally", "spare", "feud", "bond", "finale", "hold"}
    for feeling in (LOVE, HATE):
        match = begin(0, False, feeling)
        assert not new & {
            e["type"] for _ in range(60) if not match.result for e in match.tick().events
        }


@pytest.mark.parametrize("seed", range(6))
def test_love_mends_the_timeline_and_hate_leaves_one_standing(seed):
    love, hate = (live(begin(seed, True, feeling)).match for feeling in (LOVE, HATE))
    assert (love.state.living(), love.result.winner) == (list(roles()), None)
    assert (love.state.stability, love.result.capped) == (50, False)
    assert hate.state.living() == [list(roles())[hate.result.winner]]
