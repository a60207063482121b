"""Tournaments through real processes: the commands, killed servers, and three windows."""

import json
import subprocess

import pytest
import trio

from playhall import connect
from tests.bench.tournament_run import tournament_run
from tests.support.processes import PLAYHALL, playhall

BOT = "def choose(view, legal, rng):\n    return legal[-1]\n"
BOTS = ("domination", "--entrants", "easy,normal,Last=mine.py:choose,Other=easy")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(BOT)


def test_a_seed_gives_the_same_tournaments_on_any_number_of_cores():
    one, two = (
        playhall("tournament", *BOTS, "--seed", 7, "--count", 3, "--json", "--jobs", jobs).stdout
        for jobs in (1, 2)
    )
    assert one == two
    lines = [json.loads(line) for line in one.splitlines()]
    assert [line["seed"] for line in lines] == [7, 8, 9]
    for line in lines:
        assert set(line) == {"game", "format", "seed", "winner", "standings", "matches"}
        assert line["standings"][0] == {"name": line["winner"], "rank": 1}
        assert "Last" in [each["name"] for each in line["standings"]]


def test_a_league_prints_its_table_and_cross_table_and_saves_replays_that_verify(tmp_path):
    done = playhall("tournament", *BOTS, "--format", "league", "--seed", 1, "--save", "out")
    assert all(words in done.stdout for words in ("Points", "Against", "95% interval", " wins."))
    replays = sorted((tmp_path / "out").iterdir())
    assert len(replays) == 6
    assert playhall("verify", replays[0]).returncode == 0


def test_many_tournaments_print_the_chance_of_reaching_each_round():
    done = playhall("tournament", *BOTS, "--count", 5)
    assert all(words in done.stdout for words in ("Chance of", "Final", "Winner"))


@pytest.mark.parametrize("command", [["tournament"], ["watch", "--tournament", "--text"]])
@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["kale", "--entrants", "easy"], "at least 2 entrants"),
        (["nations", "--entrants", "Peru,peru"], "Peru"),
        (["nations", "--entrants", "Peru,Atlantis"], "Atlantis"),
        (["nations", "--preset", "world-1930"], "world-1930"),
        (["kale", "--entrants", "easy,hard", "--best-of", 0], "best"),
    ],
)
def test_a_mistake_is_named(command, arguments, words):
    done = playhall(*command, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


def test_watching_as_text_ends_with_the_winner_that_the_seed_gives():
    terms = ("kale", "--entrants", "easy,normal", "--seed", 3)
    winner = json.loads(playhall("tournament", *terms, "--json").stdout)["winner"]
    done = playhall("watch", *terms, "--tournament", "--text", PLAYHALL_BOT_DELAY=0)
    assert done.stdout.splitlines()[-1].endswith(f": {winner} wins ==")
    assert "Final: " in done.stdout


async def test_a_bot_enters_a_servers_tournament_and_plays_it_to_the_end(serve):
    served = serve()
    async with connect(served.invite, name="Ada") as hall:
        cup = await hall.create_tournament("domination", format="league", entrants=["easy", "hard"])
        command = [*PLAYHALL, "bot", "mine.py:choose", "domination", served.invite_to(cup.code)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as bot:
            while "mine" not in cup.info.names:
                await cup.changed()
            await cup.start()
            winner = await cup.finished()
            printed, _ = await trio.to_thread.run_sync(bot.communicate)
    assert bot.returncode == 0 and f"{winner} wins. Placed " in printed.decode()
    assert sum("mine" in match["sides"] for match in cup.matches) == 2


async def test_every_result_counts_once_when_the_server_is_killed(tmp_path):
    counts = await tournament_run(tmp_path / "data", kills=2, players=4, best_of=3)
    assert counts["pairings"] == 3 and counts["kills while it ran"]


@pytest.mark.postgres
async def test_the_same_bracket_goes_on_when_its_node_is_lost(database):
    counts = await tournament_run(database, kills=1, players=4, best_of=5)
    assert counts["pairings"] == 3 and counts["kills while it ran"]


@pytest.mark.display
def test_three_windows_play_a_knockout_from_the_lobby_to_the_podium(serve, desktop):
    served = serve()
    ada, bo, cy = (
        desktop(name, "join", served.invite, "--name", name, "--size", "900x600")
        for name in ("Ada", "Bo", "Cy")
    )
    for name in ("new_tournament", "game", "game:domination", "submit"):
        ada.click(name)
    ada.find("add_bot")
    for window in (bo, cy):
        window.sees("World DOM-ination knockout")
        rows = window.until(lambda widgets, _: [w for w in widgets if w.startswith("tournament:")])
        window.click(rows[0])
        window.sees("The organiser will start it.")
    ada.sees("ENTRANTS  3")
    ada.click("start")
    ada.sees("You are through.")  # The first to enter has the bye.
    bo.sees("Bo v Cy")
    ada.click("play")
    ada.click("watch:1")

    def play_a_round_and_resign(winner, loser):
        def to_move(window):
            return window.until(lambda widgets, _: ["end_turn" in widgets])[0]

        for window in (winner, loser):
            window.sees("Round 1")
        first, second = (winner, loser) if to_move(winner) else (loser, winner)
        first.click("end_turn")
        second.click("end_turn")
        loser.sees("Round 2")
        loser.click("back")
        loser.sees("Leave the match?")  # The top bar has a button of the same name.
        loser.click("resign")

    play_a_round_and_resign(bo, cy)
    for window in (ada, bo, cy):
        window.click("tournament")
    cy.sees("YOU ARE OUT")
    play_a_round_and_resign(bo, ada)
    for window in (ada, bo):
        window.click("tournament")
    bo.sees("You win")
    for window in (ada, cy):
        window.sees("Bo wins")
