"""A bug in a game, a bot, a rating or a store costs one step at most, and never the server."""

from typing import Literal

import pytest
import trio

from playhall import Action, Game, Options, Pose, Refused
from playhall.verify import verify
from playhall_server import ratings
from playhall_server.bots.registry import BotRegistry
from playhall_server.runtime import bot_pool
from playhall_server.runtime.storage import maintenance
from playhall_server.store import Batch, SqliteStore
from tests.support.halls import heard, lose, open_hall, refused, settle
from tests.support.toys import TOYS, Cards, Clock, Count, Hands

BAD_VALUES = {"set": {1, 2}, "huge": 1 << 70, "number keys": {1: 2}, "surrogate": "\ud800"}
"""What msgpack cannot pack, or cannot unpack."""


class Misplay(Action):
    type: Literal["play"] = "play"
    fault: str = ""


class Faulty(Game[Options, Hands, Misplay]):
    """Two seats take turns for four steps. An action names the fault that its step has."""

    key, title, hidden, rated = "faulty", "Faulty", True, True
    setup, to_move, turn, result = Cards.setup, Cards.to_move, Cards.turn, Cards.result
    fault = ""

    def legal(self, state):
        self._fail("legal", state)
        return [Misplay()]

    def apply(self, state, action, dice):
        state.played += 1
        state.cards[0] = -1 if action.fault else dice.table.below(1000)
        self.fault = action.fault
        return [{"type": "played", "value": BAD_VALUES.get(action.fault)}]

    def view(self, state, seat):
        self._fail("view" if seat is None else f"view of seat {seat}", state)
        broken = self.fault == "unpackable view" and state.cards[0] < 0
        if self.fault == "refusing view" and state.cards[0] < 0:
            raise Refused("illegal", "No.")
        return {"played": {1} if broken else state.played}

    def beats(self, events):
        if self.fault == "beats":
            raise RuntimeError("a bug in the pacing")
        return 1.0

    def _fail(self, part, state):
        if self.fault == part and state.cards[0] < 0:
            raise RuntimeError(f"a bug in {part}")


@pytest.mark.parametrize(
    "fault",
    [*BAD_VALUES, "view", "view of seat 0", "view of seat 1", "unpackable view", "legal",
     "beats", "refusing view"],
)  # fmt: skip
async def test_a_step_that_cannot_be_stored_or_shown_is_taken_back(autojump_clock, fault):
    game, bug = Faulty(), fault != "refusing view"
    async with open_hall({"faulty": game}, errors=bug) as place:
        ada, bo = await place.people("Ada", "Bo")
        first = await ada.create("faulty")
        rooms = [first, await bo.join(first.code)]
        await settle()
        runner = place.hall.rooms[first.code].runner
        before = runner.match.save()
        with refused("internal" if bug else "illegal"):
            await first.act({"type": "play", "fault": fault})
        assert (runner.match.save(), runner.participation.moved) == (before, [])
        for step in range(4):
            await rooms[step % 2].act({"type": "play"})
            await settle()
        assert [room.step for room in rooms] == [4, 4]
        assert verify(await first.replay(), game).sound


@pytest.mark.parametrize("part", ["tick", "pose"])
async def test_a_tick_that_cannot_be_stored_pauses_its_match_at_the_last_step(autojump_clock, part):
    class Broken(Clock):
        def tick(self, state, dice):
            events = super().tick(state, dice)
            return [{"type": {1}}] if part == "tick" and state.ticks == 30 else events

        def pose(self, state):
            return Pose(0, {1}) if part == "pose" and state.ticks == 30 else super().pose(state)

    async with open_hall({"clock": Broken()}, errors=1) as place:
        room = await (await place.person("Ada")).create("clock")
        await trio.sleep(5)
        match = place.hall.rooms[room.code].runner.match
        assert (room.info.paused, room.step, match.step, match.ticks) == (True, 1, 1, 20)


async def test_a_match_that_cannot_be_shown_at_all_is_never_stored(autojump_clock):
    class Blind(Cards):
        def view(self, state, seat):
            return {"card": {1} if seat == 1 else None}

    async with open_hall({"cards": Blind()}, errors=1) as place:
        ada = await place.person("Ada")
        messages = heard(ada)
        room = await ada.create("cards", ["me", "me"])
        await settle()
        assert (room.info.phase, room.info.starting) == ("waiting", False)
        assert any("could not be started" in m.text for m in messages if m.type == "said")
        assert len(place.server.store_writer.store.database.rows("SELECT 1 FROM matches")) == 0


class Solitaire(Cards):
    seat_counts, default_seats, rated = range(1, 2), 1, True

    def to_move(self, state):
        return 0


async def test_a_rated_game_with_one_seat_is_played_unrated(autojump_clock):
    async with open_hall({"cards": Solitaire()}) as place:
        ada = await place.person("Ada")
        room = await ada.create("cards")
        for _ in range(4):
            await room.act({"type": "play"})
        assert (room.result["winner"], room.info.match.rated) == (0, False)
        assert await ada.leaderboard("cards") == []


def test_a_stored_result_without_an_opponent_changes_no_rating():
    alone = ratings.Participant("ada", "Ada", "person")
    assert ratings.rerate(ratings.CountedResult("m", "cards", [alone], [0]), {}) == []


async def test_a_rating_that_raises_leaves_the_match_stored_and_unrated(
    autojump_clock, monkeypatch
):
    monkeypatch.setattr("playhall_server.store.results.rerate", lambda *_: 1 / 0)
    async with open_hall() as place:
        ada = await place.person("Ada")
        room = await ada.create("kale", ["me", "easy"])
        await lose(room)
        (past,) = await ada.history()
        assert room.info.match.rated
        assert place.server.store_writer.store.rating_changes(past.match) == []


async def test_a_bug_in_a_write_holds_play_as_a_full_disk_does(autojump_clock):
    class Buggy(SqliteStore):
        bugs = 0

        def write(self, batch: Batch):
            if batch.steps and self.bugs:
                self.bugs -= 1
                raise KeyError("a bug in the store")
            super().write(batch)

    store = Buggy(None)
    async with open_hall(TOYS, store=store, errors=1) as place:
        room = await (await place.person("Ada")).create("cards", ["me", "me"])
        store.bugs = 1
        with refused("storage", "a bug"):
            await room.act({"type": "play"})
        await trio.sleep(5)
        await room.act({"type": "play"})
        assert (room.step, store.bugs, len(store.database.rows("SELECT 1 FROM steps"))) == (1, 0, 2)


async def test_a_bug_in_pruning_is_logged_and_pruning_is_tried_again(autojump_clock):
    class Buggy(SqliteStore):
        def prune(self, ended_before):
            raise KeyError("a bug in the store")

    async with open_hall(store=Buggy(None), errors=2) as place:
        await trio.sleep(maintenance.ROUND_SECONDS + 1)
        assert (await place.person("Ada")).name == "Ada"


async def test_a_game_that_fails_as_an_outage_ends_stops_only_its_own_room(autojump_clock):
    class Fragile(Clock):
        broken = False

        def view(self, state: Count, seat):
            return {"ticks": 1 / 0 if self.broken else state.ticks}

    game = Fragile()
    async with open_hall({"clock": game, "cards": Cards()}, errors=1) as place:
        ada = await place.person("Ada")
        clock, cards = await ada.create("clock"), await ada.create("cards", ["me", "me"])
        game.broken = True
        place.hall.batch_failed(place.hall.writes.take(), "a full disk", trio.current_time())
        await place.server.store_writer.write()
        await cards.act({"type": "play"})
        assert (clock.info.paused, cards.step) == (True, 1)


async def test_a_bug_in_the_bot_pool_costs_the_bot_and_not_the_match(autojump_clock, monkeypatch):
    async def exchange(worker, position):
        raise TypeError("an answer that makes no sense")

    monkeypatch.setattr(bot_pool.WorkerProcess, "_exchange", exchange)
    async with open_hall(bot_registry=BotRegistry()) as place:
        ada = await place.person("Ada")
        messages = heard(ada)
        room = await ada.create("domination", ["hard", "normal"], seed=1)
        await trio.sleep(60)
        assert (place.hall.counters.bot_faults, room.step > 10) == (1, True)
    assert any("moves at random from now on" in m.text for m in messages if m.type == "said")
