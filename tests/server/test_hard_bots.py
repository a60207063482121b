"""How often they win is measured by `playhall match`. These check how they get there."""

from random import Random

import pytest
import trio

from playhall import Match, imagine
from playhall.catalog import find_game
from playhall.dice import key_from_seed
from playhall.games.atwar.model import Tile
from playhall.games.atwar.world import TERRITORIES
from playhall.games.domination.model import Square
from playhall_server.arena.report import interval
from playhall_server.bots.registry import BotRegistry, decide
from playhall_server.games import atwar, domination, kale
from playhall_server.games.atwar.forces import fight
from playhall_server.games.domination.hard import Position, outcomes, recruited
from tests.support.halls import open_hall


def start(key, seats=2, seed=1, **options):
    game = find_game(key)
    return Match.start(game, game.parse_options(options, "unattended"), seats, key_from_seed(seed))


@pytest.mark.parametrize(
    ("key", "seats", "options"),
    [
        ("atwar", 2, {}),
        ("atwar", 5, {}),
        ("domination", 2, {"size": "4x4"}),
        ("domination", 2, {"size": "6x5"}),
        ("kale", 2, {"moves": True}),
    ],
)
def test_it_plays_only_legal_moves_from_the_view_alone(key, seats, options):
    match, bot_registry = start(key, seats, **options), BotRegistry()
    while (seat := match.to_move) is not None:
        bot = bot_registry.find(match.game, "normal" if seat else "hard")
        action = decide(bot, match)
        if not seat and match.step < 30:
            assert action == bot(match.view(), match.legal(), Random(match.step))
        match.act(seat, action)
    assert not match.result.capped


def test_atwars_odds_are_those_of_the_rule_book():
    assert fight(1, 1).chance == pytest.approx(15 / 36)
    assert fight(2, 1).chance == pytest.approx(125 / 216 + 91 / 216 * 15 / 36)
    assert fight(400, 100).chance > 0.99


def test_in_atwar_it_brings_armies_from_afar_to_finish_a_rival():
    match = start("atwar")
    match.state.tiles = {code: Tile(0, 1) for code in TERRITORIES}
    match.state.tiles |= {"OCA": Tile(1, 3), "RUS": Tile(0, 20)}
    match.state.troops = 0
    while match.to_move == 0:
        match.act(0, decide(atwar.hard, match))
    assert match.result.winner == 0


@pytest.mark.parametrize("bot", [domination.normal, domination.hard])
def test_in_domination_a_large_army_goes_for_the_last_square(bot):
    match = start("domination")
    match.state.squares = [Square(1, 2), Square(0, 500), *(Square(0, 1) for _ in range(18))]
    match.state.seat = 0
    assert decide(bot, match) == {"type": "send", "source": 1, "target": 0}


def test_dominations_search_foresees_what_the_rules_do():
    match, rng = start("domination"), Random(1)
    while (seat := match.to_move) is not None:
        before, action = Position.of(match.state, seat), decide(domination.easy, match)
        events = [event["type"] for event in match.act(seat, action).events]
        if action["type"] == "send" and not {"stole", "ended"} & set(events):
            foreseen = list(outcomes(before, (action["source"], action["target"])))
            boards = [recruited(p) if "recruited" in events else p.board for _, p in foreseen]
            assert Position.of(match.state, seat).board in boards
            assert sum(chance for chance, _ in foreseen) == pytest.approx(1)
    assert imagine("domination", match.view(), rng).result == match.result


@pytest.mark.parametrize(("seat", "x"), [(0, 760.0), (1, 240.0)])
def test_in_kale_it_shoots_past_the_keeper(seat, x):
    view = start("kale").view() | {"seat": seat, "die": 6, "ball": [x, 200.0]}
    view["players"] = [view["ball"]] * 2
    shot = kale.hard(view, [{"type": "shoot"}], Random(0))
    tries = [imagine("kale", view, Random(seed)) for seed in range(20)]
    for match in tries:
        match.act(seat, shot)
    assert sum(match.state.score[seat] for match in tries) >= 16


async def test_on_a_server_it_thinks_in_another_process():
    async with open_hall(bot_delay=0) as place:
        assert not BotRegistry().is_quick(find_game("atwar"), "hard")
        room = await (await place.person("Ada")).create("atwar", ["hard", "me"], seed=1)
        with trio.fail_after(60):
            await anext(room.turns())
        assert (room.step > 3, place.hall.counters.bot_faults) == (True, 0)


def test_the_interval_is_wilsons():
    assert interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
