"""The reference pages are current and complete, and their examples run."""

import json
import re
import runpy
from pathlib import Path
from random import Random

import griffe
import pytest

from playhall import new_match, testing
from playhall_client import kit
from playhall_client.assets import FONTS
from tests.compat.surface import surface
from tests.support.driver import offline
from tests.support.whist import whist_installed

ROOT = Path(__file__).parents[2]
TOOL = runpy.run_path(str(ROOT / "client" / "tools" / "make_reference.py"))
GAME, SCENE = TOOL["PAGES"]
GUIDE = "adding-a-game.md"
AUTHORS_API = {
    GAME: r"playhall\.(Game|Options|Action|Result|Pose|Dice|Refused|quick|Evaluator|Decision"
    r"|competition|testing)\b|-> Dice\.",
    SCENE: r"playhall_client\.|playhall\.files\.|-> (Director|Playback|Props|Table|Ui\.(?!input))",
}
"""The lines of the public API's list that each page answers for."""

SOURCE = '''
from dataclasses import dataclass

@dataclass
class Card:
    """A card with a `suit`."""

    suit: str
    rank: int = 2
    """From 2 to 14."""
    back: str = "red"

    def beats(self, other: "Card", *, trumps: str = "") -> bool:
        """Return whether it wins."""

    def flip(self) -> None: ...

    def register(self) -> None: ...

    def _secret(self) -> None: ...
'''


def written(name):
    return (ROOT / "docs" / "authors" / name).read_text("utf-8")


def page_of(outline):
    with griffe.temporary_visited_package("cards", {"__init__.py": SOURCE}) as package:
        return TOOL["Page"](outline, package.modules_collection)


@pytest.mark.parametrize("name", TOOL["PAGES"])
def test_a_page_is_up_to_date_and_describes_all_that_it_lists(name):
    page = TOOL["make_page"](name)
    assert page.undescribed == []
    assert written(name) == page.text, "Run: python client/tools/make_reference.py"


@pytest.mark.parametrize("name", TOOL["PAGES"])
def test_a_page_has_every_public_name_unless_its_outline_leaves_it_out(name):
    outline = (TOOL["OUTLINES"] / name).read_text("utf-8")
    code = re.findall(r"`([^`]+)`", re.sub(r"(?s)```.*?```", "", written(name)))
    left_out = re.findall(r"(?m)^::- \S+ (.*)$", outline)
    known = {"__init__", *re.findall(r"\w+", " ".join(code + left_out))}
    public = [line for line in surface() if re.match(AUTHORS_API[name], line)]
    assert len(public) > 50
    names = {line: re.findall(r"\w+", re.sub(r"\([^)]*\)", "", line))[-1] for line in public}
    assert [line for line, last in names.items() if last not in known] == []


def test_a_class_is_listed_with_its_signatures_defaults_and_docstrings():
    text = page_of("::: cards.Card\n::- cards.Card register\n").text
    assert "**`Card(suit, rank, back)`**: A card with a `suit`." in text
    assert "- `rank: int = 2`: From 2 to 14." in text
    assert (
        "- `beats(other: Card, *, trumps: str = '') -> bool`\\\n  Return whether it wins." in text
    )
    assert "register" not in text and "_secret" not in text


def test_a_member_with_no_docstring_is_reported_unless_it_is_a_field_that_the_text_names():
    page = page_of("Call `flip`.\n\n::: cards.Card\n::- cards.Card register\n")
    assert page.undescribed == ["cards.Card.back", "cards.Card.flip"]


def test_an_outline_cannot_name_a_member_that_is_gone():
    with pytest.raises(KeyError, match="shuffle"):
        page_of("::- cards.Card shuffle\n")


def test_every_check_of_a_game_is_explained():
    explained = re.findall(r"(?m)^\| `(\w+)` \|", written(GAME).split("## Testing")[1])
    assert explained == [check.__name__ for check in testing.CHECKS]


def test_every_icon_that_is_named_exists():
    rows = re.findall(r"(?m)^\|.*", written(SCENE).split("### Icons")[1].split("\n## ")[0])
    named = set(re.findall(r"`(.+?)`", "".join(rows)))
    assert named and not named - json.loads((FONTS / "lucide.json").read_bytes()).keys()


def example(page, words):
    """Run the page's example that has these words, and return what it defines."""
    (code,) = (c for c in re.findall(r"(?s)```python\n(.*?)```", written(page)) if words in c)
    names = {name: getattr(kit, name) for name in kit.__all__}
    exec(code, names)
    return names


def show(window, scene):
    """Return a driver whose window has this scene in place of the game's own."""
    driver = offline(window, "domination", ["me", "me"])
    driver.app.screen.scene = scene(driver.scene.props, driver.table.update)
    driver.step(2)
    return driver


@pytest.mark.graphics
def test_the_3d_example_draws_a_cube_for_each_seat(window):
    driver = show(window, example(SCENE, "class Cubes")["Cubes"])
    assert len(driver.scene.cubes.instances) == 2


@pytest.mark.graphics
def test_the_guides_scene_plays_the_action_that_is_clicked(window):
    driver = show(window, example(GUIDE, "class Buttons")["Buttons"])
    driver.by_keys("action:0")
    driver.until(lambda: driver.table.update.step)
    assert driver.table.update.step == 1


def test_the_guides_tests_pass_on_whist(tmp_path):
    with whist_installed(tmp_path):
        tests = [each for name, each in example(GUIDE, "def test_").items() if "test_" in name]
        assert len(tests) == 2
        for test in tests:
            test()


def test_the_guides_guess_looks_like_the_real_match_and_can_be_played_out(tmp_path):
    with whist_installed(tmp_path):
        guess, rng = example(GUIDE, "def guess")["guess"], Random(1)
        match = new_match("whist", seed=1)
        while not match.result:
            seat = match.to_move
            if not (view := match.view(seat))["giving"]:
                made_up = guess(view, rng)
                assert (made_up.view(seat), made_up.turn) == (view, match.turn)
                while not made_up.result:
                    made_up.act(made_up.to_move, made_up.legal()[0])
                assert made_up.result.length == 7
            match.act(seat, rng.choice(match.legal()))
