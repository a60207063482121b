import pytest

from playhall_client.games.atwar import LOOK
from playhall_client.games.atwar.choice import Choice
from playhall_client.look import Cast
from tests.server.evaluators.test_atwar import END, NEXT, attack, move, place
from tests.support.driver import offline

BRAZIL, AFRICA = attack("SAE", "BRA"), attack("SAE", "AFW")


@pytest.mark.parametrize(
    ("actions", "troops", "words"),
    [
        (place("BRA", 3), 3, "Place 3 on Brazil"),
        (place("BRA"), 3, "Place 1 on Brazil"),
        (place("IND") + place("CHN", 2), 3, "Place 3 on China and India"),
        ([NEXT, BRAZIL, BRAZIL], 0, "Attack Brazil from South America East"),
        ([BRAZIL, AFRICA], 0, "Attack Brazil, then Africa West"),
        ([BRAZIL, AFRICA, attack("AFW", "AFE")], 0, "Attack Brazil, then 2 more"),
        ([*place("IND", 2), NEXT, attack("IND", "CHN")], 2, "Place 2 on India, then attack China"),
        (
            [move("SEA", "IND"), move("IND", "CHN"), END],
            0,
            "Move armies to China, then end the turn",
        ),
        ([NEXT, END], 0, "End the turn"),
        ([END], 5, "Forfeit 5 troops, then end the turn"),
        ([*place("IND", 2), NEXT], 3, "Place 2 on India, then forfeit 1 troop"),
    ],
)
def test_a_decision_is_put_into_a_few_words(actions, troops, words):
    assert LOOK.describe(actions, {"troops": troops}, Cast(["Ada", "Bo"])) == words


def test_moves_there_and_back_cancel_out():
    choice = Choice.of([move("SEA", "IND", 3), move("IND", "SEA", 1), move("IND", "CHN", 2)])
    assert choice.moved == {"CHN": 2, "SEA": -2}
    assert choice.hops == [("SEA", "IND"), ("IND", "CHN")]


@pytest.mark.graphics
@pytest.mark.parametrize("size", [(1280, 720), (420, 800)])
def test_the_better_move_is_marked_on_its_tiles(window, size):
    driver = offline(window, "atwar", ("me", "normal"), size, seed=1)
    driver.step(10, dt=0.4)  # The banner of the turn covers the middle of the map.
    table = driver.table

    def marks(*texts):
        driver.step(2)
        return {text: rect.centre for text, rect, _ in driver.page.texts if text in texts}

    table.better = [*place("SAE", 13), NEXT, AFRICA, attack("AFW", "AFE")]
    shown = marks("+13", "1st", "2nd")
    assert shown["+13"][0] < shown["1st"][0] < shown["2nd"][0]  # The three run from west to east.
    table.better = [END]
    assert list(marks("+13", "Better: end the turn")) == ["Better: end the turn"]
    table.better = ()
    assert not marks("Better: end the turn")
