from collections import Counter

import pytest

from playhall import Match
from playhall.dice import key_from_seed
from playhall.games.multiverse import Multiverse, dialogue
from playhall.games.multiverse.cast import roles
from tests.support.halls import refused

GAME = Multiverse()


def world(seed=0, **options):
    return Match.start(GAME, GAME.parse_options(options), 0, key_from_seed(seed))


def press(match, button):
    return match.act(None, {"type": button}).events


def patch(match, **state):
    return match.act(None, {"type": "patch", "state": state}).events


def test_the_cast_is_as_described():
    assert [
        (name, r.power, *r.emotions.values(), r.goal, *r.forms) for name, r in roles().items()
    ] == [
        ("Goku", 9500, 10, 90, 50, 5, "Become stronger", "Super Saiyan", "Ultra Instinct"),
        ("Vegeta", 9200, 60, 20, 100, 5, "Surpass Goku", "Ultra Ego"),
        ("Naruto", 8700, 20, 80, 60, 10, "Protect the multiverse", "Six Paths Sage Mode"),
        ("Sasuke", 8800, 30, 10, 85, 5, "Understand dimensional threats", "Rinnegan Awakened"),
        ("Madara", 15000, 25, 10, 100, 0, "Control reality", "Divine Sage Form"),
    ]


def test_the_chances_and_the_caps_hold_over_many_ticks():
    seen, seed = Counter(), 0
    while seen["dialogue"] < 20_000:
        match, seed = world(seed), seed + 1
        while not match.result:
            before, events = match.state.stability, match.tick().events
            kinds = [event["type"] for event in events]
            seen.update([*kinds, *("defeat" for event in events if event.get("defeated"))])
            if before < 100 and not {"battle", "transform", "event"} & set(kinds):
                seen.update({"calm": 1, "mended": match.state.stability - before})
            assert ("join" in kinds) == (match.ticks in (10, 20, 30))
        assert GAME.load(match.save()["state"]) == match.state  # Loading checks every bound.
    shares = [seen[kind] / seen["dialogue"] for kind in ("battle", "transform", "event")]
    assert shares == pytest.approx([0.2, 0.12, 0.08], abs=0.008)
    assert seen["mended"] / seen["calm"] == pytest.approx(0.06, abs=0.008)
    assert seen["defeat"] / seen["battle"] == pytest.approx(0.15, abs=0.025)
    assert seen["retry"] == 0


@pytest.mark.parametrize(
    ("button", "gains", "costs"),
    [
        ("battle", (100, 700), range(4, 11)),
        ("transform", (2000, 5000), range(2, 6)),
        ("world_event", (0, 0), range(3, 9)),
    ],
)
def test_what_each_happening_gains_and_costs(button, gains, costs):
    lost = set()
    for seed in range(120):
        press(match := world(seed), button)
        assert gains[0] <= sum(c.power for c in match.state.characters.values()) - 18700 <= gains[1]
        lost.add(100 - match.state.stability)
    assert lost == set(costs)


@pytest.mark.parametrize("mercy", [True, False])
def test_with_mercy_the_first_two_cannot_fall_while_others_are_to_come(mercy):
    match = world(mercy=mercy)
    while match.step < 100 and not match.result:
        press(match, "battle")
    assert (match.result is None) == mercy


def test_fighters_are_added_in_order_with_relationships_both_ways():
    match = world()
    assert [press(match, "add_character")[0]["who"] for _ in range(3)] == [
        "Naruto",
        "Sasuke",
        "Madara",
    ]
    assert all(len(character.relationships) == 4 for character in match.state.characters.values())
    with refused("illegal", "joined already"):
        press(match, "add_character")
    press(match, "reset")
    assert list(match.state.characters) == ["Goku", "Vegeta"]


def test_a_line_moves_both_sides_and_a_full_memory_is_summarised_from_its_latest_six():
    match = world()
    before = match.view()["characters"]
    said = press(match, "step")[0]
    change = dialogue.TONES[said["tone"]].relationship["trust"]
    for one, other in (("Goku", "Vegeta"), ("Vegeta", "Goku")):
        trust = before[one]["relationships"][other]["trust"]
        assert match.state.characters[one].relationships[other].trust == trust + change
    patch(match, characters={"Goku": {"memory": [f"m{n}" for n in range(12)]}})
    press(match, "step")
    goku = match.state.characters["Goku"]
    assert (len(goku.memory), goku.summary.split(" | ")[:5]) == (
        12,
        ["m7", "m8", "m9", "m10", "m11"],
    )


@pytest.mark.parametrize("mood", ["fear", "rivalry", "trust"])
def test_a_strong_feeling_adds_to_a_line(mood):
    match, calm = world(), {"trust": 0, "rivalry": 0}
    for one, other in (("Goku", "Vegeta"), ("Vegeta", "Goku")):
        felt = {
            "emotions": {"fear": 99 * (mood == "fear")},
            "relationships": {other: calm | ({mood: 99} if mood in calm else {})},
        }
        patch(match, characters={one: felt})
    said = press(match, "step")[0]
    assert said["line"].endswith(tuple(roles()[said["who"]].asides[mood]))


def test_a_speaker_leaves_out_an_aside_that_they_remember():
    match = world()
    for name in ("Goku", "Vegeta"):
        worn = [" ".join(lines) for lines in roles()[name].asides.values()]
        patch(match, characters={name: {"emotions": {"fear": 99}, "memory": worn}})
    said = press(match, "step")[0]
    assert not said["line"].endswith(tuple(roles()[said["who"]].asides["fear"]))


def test_with_nothing_new_to_say_there_is_a_stock_line_and_a_retry():
    match = world()
    for name, other in (("Goku", "Vegeta"), ("Vegeta", "Goku")):
        lines = [line.format(other=other) for line in roles()[name].lines]
        patch(match, characters={name: {"memory": [" ".join(lines[n::6]) for n in range(6)]}})
    retry, said, *_ = press(match, "step")
    assert (retry["type"], said["line"].startswith("I need a moment")) == ("retry", True)


def test_a_world_stops_at_500_messages_or_with_one_left():
    patch(match := world(), messages=499)
    assert "500 messages" in press(match, "step")[-1]["text"]
    assert (match.result.winner, match.result.capped) == (None, True)
    patch(match := world(), characters={"Goku": {"alive": False}})
    assert (match.result.winner, match.result.capped) == (1, False)


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({"messages": 3, "stability": 101}, "stability: should be less than or equal to 100"),
        ({"characters": {"Goku": {"emotions": {"joy": "high"}}}}, "characters.Goku.emotions.joy"),
        ({"characters": {"Gokuu": {}}}, "no character 'Gokuu'"),
        ({"characters": {"Madara": {"power": 1}}}, "characters.Madara.goal is missing"),
        ({"weather": "fine"}, "weather is not one of its fields"),
        ({"story": {"mended": True}}, "story is not one of its fields"),
        ({"consequences": True}, "consequences is not one of its fields"),
    ],
)
def test_a_bad_patch_names_its_field_and_changes_nothing(state, words):
    before = (match := world()).save()
    with refused("bad_patch", words):
        patch(match, **state)
    assert match.save() == before
