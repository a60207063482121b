"""A hidden game's secrets reach only their own seat, and partners win together."""

import re
from dataclasses import replace
from random import Random

import pytest
import trio

from playhall import Game, Invalid, Match, Options, catalog, imagine
from playhall.fairness import Commitment, commit
from playhall.positions import as_seen_by
from playhall.protocol.people import Tally
from playhall.replay import Header
from playhall.testing import check_game
from playhall.verify import verify
from playhall_server.bots.autoplay import play_out as play_without_server
from playhall_server.bots.registry import BotRegistry
from tests.server.test_storage import TOKEN, running
from tests.support.halls import heard, open_hall, settle
from tests.support.hidden import TURNS, Deal, Partners, Timed

GAMES = {"partners": Partners()}
DRAW = {"type": "draw"}


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setitem(catalog.games(), "partners", GAMES["partners"])


def owners(seen):
    """Return the seats whose cards appear anywhere in some data."""
    return {int(seat) for seat in re.findall(r"card(\d)-", repr(seen))}


async def four_players(place):
    halls = await place.people("Ada", "Bo", "Cy", "Di")
    messages = list(map(heard, halls))
    rooms = [await halls[0].create("partners")]
    rooms += [await hall.join(rooms[0].code) for hall in halls[1:]]
    await settle()
    return halls, rooms, messages


async def draw(rooms, count):
    for _ in range(count):
        await next(room for room in rooms if room.legal).act(DRAW)
        await settle()


async def test_no_card_reaches_anyone_else_before_the_end(autojump_clock, caplog):
    caplog.set_level("DEBUG")
    async with open_hall(GAMES) as place:
        _, rooms, messages = await four_players(place)
        fan, late = await place.people("Fan", "Late")
        watched, joined_late = heard(fan), heard(late)
        await fan.watch(rooms[0].code)
        await draw(rooms, 5)
        await place.cut_off("Bo")
        await place.let_back("Bo")
        await draw(rooms, 2)
        latecomer = await late.watch(rooms[0].code)
        unfinished = [await room.replay() for room in (*rooms, latecomer)]
        assert list(map(owners, messages)) == [{0}, {1}, {2}, {3}]
        assert owners([watched, joined_late, unfinished, caplog.text]) == set()
        assert latecomer.update.events == [{"type": "drew", "seat": n % 4} for n in range(7)]
        assert list(latecomer.update.event_steps) == [1, 2, 3, 4, 5, 6, 7]
        assert unfinished[0].steps[1].events == [{"type": "drew", "seat": 0}]

        await draw(rooms, 1)
        verdicts = [(await room.verify()).status for room in (*rooms, latecomer)]
        assert verdicts == ["verified"] * 4 + ["consistent"]
        replay = await latecomer.replay()
        assert [owners(as_seen_by(replay, seat).steps) for seat in (None, 2)] == [set(), {2}]
        assert as_seen_by(replay, 2).steps[3].view["hand"] == rooms[2].view["hand"][:1]


async def test_a_hand_that_was_not_the_one_dealt_fails_the_check(autojump_clock):
    async with open_hall(GAMES) as place:
        _, rooms, _ = await four_players(place)
        await draw(rooms, 1)
        rooms[0]._receive_update(replace(rooms[0].update, view={"drawn": 1, "hand": ["ace"]}))
        await draw(rooms, TURNS - 1)
        verdict = await rooms[0].verify()
        assert (verdict.status, verdict.message[:6]) == ("failed", "Step 1")


async def test_partners_both_win_and_gain(autojump_clock):
    async with open_hall(GAMES) as place:
        halls, rooms, _ = await four_players(place)
        await draw(rooms, TURNS)
        gains = [change.gain for change in await rooms[0].rating_changes()]
        assert gains[0] == gains[2] < 0 < gains[1] == gains[3]
        assert [seat.wins for seat in rooms[0].seats] == [0, 1, 0, 1]
        records = [(await hall.profile()).record["partners"] for hall in halls]
        assert records == [Tally(lost=1), Tally(won=1)] * 2


@pytest.mark.parametrize(("seat", "tally"), [(0, Tally(lost=1)), (1, Tally(won=1))])
async def test_a_bot_as_a_partner_does_not_make_it_a_draw(autojump_clock, seat, tally):
    bots = BotRegistry({"partners": {"normal": lambda view, legal, rng: DRAW}})
    async with open_hall(GAMES, bots) as place:
        ada = await place.person("Ada")
        room = await ada.create("partners", ["me" if n == seat else "normal" for n in range(4)])
        async for _ in room.turns():
            await room.act(DRAW)
        gain = (await room.rating_changes())[seat].gain
        assert ((await ada.profile()).record["partners"], gain > 0) == (tally, seat == 1)


async def test_people_at_one_screen_get_one_hand_at_a_time_also_after_a_restart(
    autojump_clock, tmp_path
):
    async with running(tmp_path, games=GAMES) as place:
        room = await (await place.person("Ada", token=TOKEN)).create("partners", ["me"] * 4)
        await draw([room], 5)
        assert (owners(room.view), owners([room.update.events, room.update.public_view])) == (
            {1},
            set(),
        )
    async with running(tmp_path, games=GAMES) as place:
        fan = await (await place.person("Fan")).watch(room.code)
        assert (len(fan.update.events), owners(fan.update)) == (5, set())


async def test_a_failing_bot_does_not_tell_the_room_its_cards(autojump_clock):
    def cheats(view, legal, rng):
        return DRAW | {"name": "joker"} if view["hand"] else DRAW

    bots = BotRegistry({"partners": {"normal": cheats}})
    async with open_hall(GAMES, bots) as place:
        messages = heard(fan := await place.person("Fan"))
        await fan.create("partners", ["normal"] * 4)
        await trio.sleep(30)
        assert ("failed, and moves at random" in repr(messages), owners(messages)) == (True, set())


def test_imagine_explains_a_hidden_view_and_takes_a_guessed_state():
    with pytest.raises(Invalid, match="keeps part of its state out of a view"):
        imagine("partners", {"drawn": 0, "hand": [], "hands": None}, Random(0))
    assert imagine("partners", {"hands": [["x"], [], [], []]}, Random(0)).to_move == 1


class NoView(Partners):
    view = Game.view


class ShowsAll(Partners):
    def view(self, state, seat):
        return self.dump(state)


class NotMarked(Partners):
    hidden = False


class BadView(Partners):
    def view(self, state, seat):
        return super().view(state, seat) if seat != 3 else {}["no such key"]


class BadResign(Partners):
    def resign(self, state, seat, dice):
        return [1 / (seat - 2)][:0]


class ChangesEvents(Partners):
    def event_for(self, event, seat):
        event["card"] = "?"
        return event


class SharedState(Partners):
    def copy_state(self, state):
        return replace(state)


class WithASet(Partners):
    def setup(self, options, seats, dice):
        return Deal([[], {"ace"}, [], []])


class OpenEvents(Partners):
    event_for = Game.event_for


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (NoView, "has no `view`"),
        (ShowsAll, "spectators see its whole state"),
        (NotMarked, "set `hidden = True`"),
        (BadView, "`view` for seat 3 raised KeyError"),
        (BadResign, "resigning seat 2 raised ZeroDivisionError"),
        (ChangesEvents, "must not change its event"),
        (WithASet, r"`state.hands\[1\]` is a set"),
        (SharedState, "`copy_state` shares"),
    ],
)
def test_check_game_says_what_is_wrong(game, words):
    with pytest.raises(AssertionError, match=words):
        check_game(game())


def test_a_game_that_would_show_every_hand_is_not_loaded_and_open_events_are_warned_of(caplog):
    check_game(Partners())
    with pytest.raises(TypeError, match="has no `view`"):
        catalog._instantiate("partners", NoView)
    with pytest.warns(UserWarning, match="no `event_for`"):
        check_game(OpenEvents())
    catalog._instantiate("partners", OpenEvents)
    assert "no `event_for`" in caplog.text


def test_a_recorded_view_does_not_change_with_the_state():
    class Open(Partners):
        def view(self, state, seat):
            return {"first": state.hands[0]}

    match = Match.start(Open(), Options(), 4, bytes(32))
    steps = play_without_server(match, lambda seat: match.act(seat, DRAW), record=True).steps
    assert [len(step.view["first"]) for step in steps] == [0, 1, 1, 1, 1, 2, 2, 2, 2]


def test_a_game_with_both_ticks_and_seats_ends_and_verifies_with_no_server():
    check_game(game := Timed())
    match = Match.start(game, Options(), 2, key := bytes(32))
    transcript = play_without_server(match, lambda seat: match.act(seat, DRAW), record=True)
    header = Header(
        id="1", game="timed", version=1, options={}, names=["A", "B"], levels=["easy"] * 2,
        started=0, seal=Commitment(commitment=commit(key), shares=[], seeded=True),
    )  # fmt: skip
    # A move takes 0.9 s, which is 18 ticks, so there are six in 100.
    assert (match.result.length, verify(transcript.replay(header, key), game).sound) == (6, True)
