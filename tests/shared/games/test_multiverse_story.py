"""What Multiverse Sim's characters say, and the chronicle of their world."""

from collections import Counter
from functools import cache
from itertools import pairwise, permutations
from zlib import crc32

import pytest

from playhall import Match
from playhall.dice import Stream, key_from_seed
from playhall.games.multiverse import cues
from playhall.games.multiverse.cast import roles
from playhall.games.multiverse.happenings import COSMIC_EVENTS
from playhall.games.multiverse.model import World
from playhall.games.multiverse.story import Story
from tests.bench.multiverse_worlds import opening_of
from tests.shared.games.test_multiverse import GAME, patch, press, world


@cache
def lives(consequences=False):
    """Return thirty whole worlds, each as its match and the events of each tick."""
    played = []
    for seed in range(30):
        match, ticks = world(seed, consequences=consequences), []
        while not match.result:
            ticks.append(match.tick().events)
        played.append((match, ticks))
    return played


def next_line(match):
    return press(match, "step")[0]


def chronicle_of(events):
    return " ".join(event["text"] for event in events if event["type"] == "chronicle")


def test_the_script_is_complete_and_no_line_is_in_it_twice():
    lines, topics = [], {*cues.TONES, *roles()["Goku"].reactions}
    for name, role in roles().items():
        assert set(role.reactions) == topics and set(role.pairs) == set(roles()) - {name}
        assert set(role.agrees) == set(role.refuses) == set(role.tones) - {"discuss"}
        tables = [role.tones, role.agrees, role.refuses, role.asides, role.reactions]
        lines += [x for table in [*tables, *role.pairs.values()] for g in table.values() for x in g]
        lines += [*role.lines, *(x for answers in role.lines.values() for x in answers.values())]
    for name, other in permutations(roles(), 2):
        assert [list(answers) for answers in roles()[name].lines.values()].count([other]) == 2
        assert {"won", "lost", "mourns"} <= set(roles()[name].pairs[other])
    assert len({crc32(line.encode()) for line in lines}) == len(lines)
    assert not any("{" in line.format(other="", about="") for line in lines)


def test_lines_are_picked_in_rounds_and_never_twice_running():
    story, draws = Story(), Stream(key_from_seed(0), "table")
    picks = [story.pick("abc", draws) for _ in range(60)]
    assert all(sorted(picks[n : n + 3]) == ["a", "b", "c"] for n in range(0, 60, 3))
    assert all(one != other for one, other in pairwise(picks))


def test_two_characters_use_all_sixty_of_their_openings_before_one_repeats():
    match, openings = world(), []
    while len(openings) < 120:
        patch(match, ticks=0, messages=0)  # Nobody joins, so with mercy nobody falls.
        if (said := next_line(match))["topic"] == "opening":
            openings.append(opening_of(said))
    assert len(set(openings[:60])) == len(set(openings[60:])) == 2 * (28 + 2)


def test_an_opening_is_answered_by_its_listener_unless_something_happens():
    answered = 0
    for _, ticks in lives():
        for (said, *happened), (following, *_) in pairwise(ticks):
            if said["topic"] == "opening" and not happened:
                answer = roles()[said["who"]].lines[opening_of(said)][said["other"]]
                assert (following["who"], following["other"]) == (said["other"], said["who"])
                assert following["line"].startswith(answer)
                answered += 1
    assert answered > 300


@pytest.mark.parametrize("seed", range(8))
def test_each_happening_is_the_subject_of_the_next_line(seed):
    (battle,) = press(match := world(seed), "battle")
    said = next_line(match)
    assert (said["topic"], said["who"]) in (("won", battle["who"]), ("lost", battle["other"]))
    assert said["line"] in roles()[said["who"]].pairs[said["other"]][said["topic"]]

    (event,) = press(match := world(seed), "world_event")
    assert next_line(match)["topic"] == COSMIC_EVENTS[event["text"]]

    (change,) = press(match := world(seed), "transform")
    said = next_line(match)
    assert said["topic"] == ("transformed" if said["who"] == change["who"] else "witnessed")

    press(match := world(seed), "add_character")
    greeting, *happened = press(match, "step")
    assert greeting["line"] in roles()[greeting["who"]].pairs["Naruto"]["greets"]
    if not any(event.get("defeated") for event in happened):
        assert next_line(match)["line"] in roles()["Naruto"].pairs[greeting["who"]]["arrives"]


@pytest.mark.parametrize("consequences", [False, True])
def test_a_death_is_spoken_of_at_once_by_name_and_the_dead_say_no_more(consequences):
    deaths = 0
    for _, ticks in lives(consequences):
        fallen = set()
        for events, (following, *_) in pairwise(ticks):
            for event in (event for event in events if event.get("defeated")):
                assert event["other"] in following["line"] and following["other"] == event["who"]
                fallen.add(event["other"])
                deaths += 1
            assert not fallen & {following["who"], following["other"]}
    assert deaths > 50


def test_personality_shows_in_what_each_proposes():
    tones = {name: Counter() for name in roles()}
    for said in (events[0] for _, ticks in lives() for events in ticks):
        tones[said["who"]][said["tone"]] += said["topic"] == "opening"
    favourites = {name: tones[name].most_common(1)[0][0] for name in ("Vegeta", "Naruto", "Madara")}
    assert favourites == {"Vegeta": "fight", "Naruto": "ally", "Madara": "discuss"}


@pytest.mark.parametrize("consequences", [False, True])
def test_the_chronicle_tells_this_worlds_own_story_briefly(consequences):
    for match, ticks in lives(consequences):
        told = chronicle_of(ticks[-1])
        battles = [(n, e) for n, es in enumerate(ticks, 1) for e in es if e["type"] == "battle"]
        for tick, battle in battles:
            if battle["defeated"]:
                sentence = next(s for s in told.split(". ") if f"at tick {tick}." in f"{s}.")
                assert battle["who"] in sentence and battle["other"] in sentence
        pairs = Counter(frozenset((battle["who"], battle["other"])) for _, battle in battles)
        assert (most := max(pairs.values())) < 3 or f"fought {most} times" in told
        assert all(name in told.split("”")[-1] for name in match.state.living())
        assert len(told) < 900


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ({"characters": {}}, "Nobody was left."),
        ({"messages": 500}, "Goku and Vegeta were still there"),
    ],
)
def test_a_world_that_a_patch_ends_has_a_chronicle(state, words):
    match = world()
    step = match.act(None, {"type": "patch", "state": match.view() | state, "whole": True})
    assert words in chronicle_of(step.events)


def test_the_view_is_a_world_and_no_more():
    assert all(set(match.view()) == set(World.model_fields) for match, _ in lives(True))


def test_a_world_of_version_1_goes_on_without_repeating_what_it_recalls():
    match = world(1)
    said = [next_line(match) for _ in range(12)]
    recalled = {opening_of(each) for each in said if each["topic"] == "opening"}
    old = Match.load(GAME, match.save() | {"version": 1, "state": match.view()}, match.dice.key)
    assert old.view() == match.view() and not old.state.consequences
    assert recalled and old.state.story.unused(list(recalled)) == []
