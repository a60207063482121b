"""The parts of AtWar Mini's window that draw nothing: its order queue, its runs and its map."""

from collections import deque
from random import Random

import pytest

from playhall import Match
from playhall.dice import key_from_seed
from playhall.errors import Refused
from playhall.games.atwar import AtWar
from playhall.games.atwar.world import CONTINENTS, TERRITORIES
from playhall.protocol.limits import MESSAGES_PER_SECOND
from playhall_client.base.log import Line, Log
from playhall_client.games.atwar.guide import next_guide_step
from playhall_client.games.atwar.map import regions
from playhall_client.games.atwar.map.runs import Runs
from playhall_client.games.atwar.narration import narrate
from playhall_client.games.atwar.orders.clicks import Orders
from playhall_client.games.atwar.orders.shortcuts import PHASES, march
from playhall_client.look import Cast
from playhall_client.scenes.step_animator import RecentEvent
from tests.shared.games.test_atwar import AMERICAS, attack, position

GAME = AtWar()
FRAME = 0.02


class SlowTable:
    """A table whose real match plays each action `delay` seconds after it is sent."""

    mine = (0, 1, 2)

    def __init__(self, match, delay=0.3):
        self.match, self.warnings, self.sent_at, self.now = match, [], [], 0.0
        self.refuse_next = False
        self._delay, self._on_the_way = delay, deque()
        self.orders = Orders(self, GAME.load(match.view()))

    @property
    def my_move(self):
        return self.match.to_move is not None

    def warn(self, text):
        self.warnings.append(text)

    def act(self, action, answered):
        self.sent_at.append(self.now)
        self._on_the_way.append((self.now + self._delay, self.match.to_move, action, answered))

    def wait(self, seconds):
        for _ in range(round(seconds / FRAME)):
            self.now += FRAME
            while self._on_the_way and self._on_the_way[0][0] <= self.now:
                self._play(*self._on_the_way.popleft()[1:])
            self.orders.advance(FRAME, dice_shown=True)

    def click(self, *codes):
        for code in codes:
            self.orders.click(code)

    def _play(self, seat, action, answered):
        try:
            if self.refuse_next:
                self.refuse_next = False
                raise Refused("rate_limited", "Too fast.")
            events = self.match.act(seat, action).events
        except Refused as refusal:
            answered(refusal)
        else:
            self.orders.on_state(GAME.load(self.match.view()), events)
            answered(None)


def americas(armies, **fields):
    return position(" ".join(f"{code}:0x1" for code in AMERICAS) + f" NAW:0x{armies}", **fields)


def dealt(seed):
    return Match.start(GAME, GAME.parse_options({"fair_deal": seed % 2}), 3, key_from_seed(seed))


def test_a_long_march_keeps_within_the_rate_limit():
    table = SlowTable(americas(301, phase="move"), delay=0)
    table.orders.size = "all"
    table.click("NAW", "BRA")
    table.wait(12)
    assert (table.match.state.tiles["BRA"].armies, len(table.sent_at)) == (301, 3 * 100)
    # A server's allowance begins full, and refills at the limit.
    assert all(n <= MESSAGES_PER_SECOND * (1 + at) for n, at in enumerate(table.sent_at))


def test_a_shortcut_that_would_use_up_the_turn_is_refused_whole():
    table = SlowTable(americas(31, phase="move", actions=470))
    table.orders.size = "all"
    table.click("NAW", "BRA")
    assert table.warnings == ["That takes 30 actions, and this turn ends after 30."]
    assert table.sent_at == []


def test_an_assault_stops_before_it_uses_up_the_turn():
    table = SlowTable(position("NAW:0x99 NAE:1x99", [1] * 99, phase="attack", actions=495))
    table.orders.size = "all"
    table.click("NAW", "NAE")
    table.wait(10)
    assert (table.match.state.actions, table.match.to_move) == (499, 0)


def test_a_refused_placement_cancels_the_end_of_the_turn_and_loses_no_troop():
    table = SlowTable(americas(1, troops=5))
    table.refuse_next = True
    table.orders.click("NAE", shift=True)
    table.orders.end_turn()
    table.wait(2)
    assert (table.warnings, table.match.to_move, table.match.state.troops) == (["Too fast."], 0, 1)
    assert table.orders.can_order and table.orders.state == table.match.state


@pytest.mark.parametrize("seed", range(6))
def test_after_any_hurried_clicks_the_prediction_agrees_with_the_match(seed):
    table, rng = SlowTable(dealt(seed)), Random(seed)
    orders = table.orders
    for _ in range(40):
        for _ in range(25):
            orders.size = rng.choice(["one", "three", "all"])
            orders.amount = rng.choice([None, 2])
            orders.follow_up()
            if rng.random() < 0.1:
                orders.go_to(rng.choice(PHASES))
            orders.click(rng.choice([*TERRITORIES, *orders.state.owned(orders.state.seat)]))
            table.wait(rng.choice([0, 0, 0.1, 0.4]))
        orders.end_turn()
        table.wait(4)
        assert orders.state == table.match.state
    assert table.match.step > 100


@pytest.mark.parametrize("seed", range(30))
def test_the_guide_leads_through_any_turn_with_no_refusal(seed):
    table = SlowTable(dealt(seed), delay=0)
    orders = table.orders
    for turn in range(1, 7):
        for _ in range(25):
            if table.match.turn != turn:
                break
            kind, _, name = next_guide_step(orders).widget.partition(":")
            if kind == "size":
                orders.size = name
            else:
                method = {"tile": "click", "phase": "go_to"}.get(kind, kind)
                getattr(orders, method)(*[name] * bool(name))
            table.wait(3)
        assert (table.match.turn, table.warnings) == (turn + 1, [])


def log_of(events, *, chat_after=None):
    log = Log()
    for n, event in enumerate(events):
        if line := narrate(event, {}, Cast(["Ada", "Bo", "Cy"])):
            log.add(line)
        if n == chat_after:
            log.add(Line("Bo: hm", "chat"))
    return [str(line) for line in log]


def marched(match, source, target, armies):
    actions = march(match.state, source, target, armies)
    return [event for action in actions for event in match.act(0, action.model_dump()).events]


def test_a_run_of_placements_is_one_line_until_someone_speaks():
    codes = ["BRA", "CAR", "BRA", "BRA"]
    events = [{"type": "reinforced", "seat": 0, "territory": code} for code in codes]
    assert log_of(events) == ["Ada reinforced Brazil ×3, Caribbean"]
    assert log_of(events, chat_after=2)[1:] == ["Bo: hm", "Ada reinforced Brazil"]


def test_a_fight_is_one_line_with_its_dice_and_its_losses():
    match = position(
        "NAW:0x9 NAE:1x2 CAW:1x9", [6, 2, 1, 5, 4, 3, 3, 3, 2, *[1] * 25], phase="attack"
    )
    events = [*attack(match), *attack(match)]
    events += [event for _ in range(2) for event in attack(match, target="CAW")]
    assert log_of(events) == [
        "North America West attacked North America East 2 times: 6-2-1 against 5-4, "
        "3-3-3 against 2. Ada lost 1. Bo lost 2.",
        "Ada conquered North America East with 3 armies.",
        "North America West attacked Central America West 2 times: 1-1-1 against 1-1, "
        "1-1 against 1-1. Ada lost 4.",
    ]


def test_moves_are_one_line_that_gives_their_net_effect():
    match = americas(9, phase="move")
    there = marched(match, "NAW", "BRA", 8)
    assert log_of(there) == ["Ada moved 8 armies from North America West to Brazil"]
    there += marched(match, "BRA", "CAR", 2)
    assert log_of(there) == ["Ada moved 8 armies from North America West to Brazil and Caribbean"]
    there += marched(match, "CAR", "NAW", 2) + marched(match, "BRA", "NAW", 6)
    assert log_of(there) == ["Ada moved armies there and back"]


def test_a_march_of_nine_steps_is_one_motion_along_one_path():
    runs, moments = Runs(), []
    for event in marched(americas(9, phase="move"), "NAW", "BRA", 8):
        moments.append(RecentEvent(event))
        runs.advance(moments, 0.05)
    (run,) = runs.shown
    assert (run.paths, run.changes) == ([["NAW", "CAW", "SAW", "BRA"]], {"NAW": -8, "BRA": 8})


@pytest.mark.parametrize("code", TERRITORIES)
def test_a_territorys_outline_runs_clockwise_round_its_tile(code):
    _, latitude, longitude = TERRITORIES[code]
    for (y, x), (to_y, to_x) in regions.edges(code):
        assert (x - longitude) * (to_y - latitude) < (y - latitude) * (to_x - longitude)


@pytest.mark.parametrize("continent", CONTINENTS)
def test_a_continents_outline_is_one_loop(continent):
    edges = regions.outline(continent)
    following, corner, seen = dict(edges), edges[0][0], set()
    while corner not in seen:
        seen.add(corner)
        corner = following[corner]
    assert len(seen) == len(edges)
