"""Who is rated, by how much, and exactly once."""

import pytest
import trio
from openskill.models import PlackettLuce

from playhall.ranks import ranks_from_winner
from playhall_client.cli.bot_runner import _end_long_pauses
from playhall_server.ratings import CountedResult, Participant, Rating, rerate
from playhall_server.store import Batch, results
from tests.bench.ladder import simulate
from tests.server.test_storage import TOKEN, failing, running
from tests.support.halls import first_moves, lose, open_hall, play_out, refused

ADA, BO = Participant("ada", "Ada", "person"), Participant("bo", "Bo", "person")
NORMAL = Participant.bot("normal")


def gains(participants, winner, left=()):
    ranks = ranks_from_winner(winner, len(participants))
    changes = rerate(CountedResult.of("m", "g", participants, ranks, left), {})
    return [after.points - before.points for before, after in changes]


def test_a_win_is_worth_what_openskill_says():
    model = PlackettLuce()
    (won,), (lost,) = model.rate([[model.rating()], [model.rating()]])
    assert gains([ADA, BO], 1) == [round(40 * lost.mu) - 1000, round(40 * won.mu) - 1000]
    assert gains([ADA, BO], None) == [0, 0]


@pytest.mark.parametrize(
    ("winner", "left", "signs"),
    [(0, [0], [-1, 1]), (1, [0], [-1, 1]), (None, [0], [-1, 1]), (0, [0, 1], [-1, -1])],
)
def test_whoever_left_loses_whatever_the_board_says(winner, left, signs):
    assert gains([ADA, BO], winner, left) == [105 * sign for sign in signs]


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_a_loss_never_raises_a_rating_nor_a_win_lowers_one(level):
    participants = [ADA, *[Participant.bot(level)] * 5]
    assert gains(participants, 1)[0] < 0 < gains(participants, 0)[0]


def test_three_players_are_rated_by_their_places():
    model, cy = PlackettLuce(), Participant("cy", "Cy", "person")
    expected = model.rate([[model.rating()] for _ in range(3)], ranks=[3, 1, 2])
    changes = rerate(CountedResult.of("m", "g", [ADA, BO, cy], [3, 1, 2], [0]), {})
    assert [after.mean for _, after in changes] == pytest.approx([r.mu for (r,) in expected])
    assert [after.won for _, after in changes] == [0, 1, 0]


def test_a_bot_in_two_seats_has_one_rating_and_one_match():
    (_, ada), (_, one), (_, two) = rerate(CountedResult("m", "g", [ADA, NORMAL, NORMAL], [2]), {})
    assert (one, one.played, one.won, ada.won) == (two, 1, 1, 0)
    assert ada.points < 1000 < one.points


async def record(hall, game="kale"):
    return {r.name: (r.played, r.won) for r in await hall.leaderboard(game) if r.played}


async def test_the_leaderboard_starts_with_the_bots_and_lists_the_provisional_last(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.person("Ada"), await place.person("Bo", bot=True)
        room = await ada.create("kale")
        theirs = await bo.join(room.code)
        await room.next_match()
        assert (room.info.match.rated, await room.rating_changes()) == (True, [])
        await lose(theirs, room)
        assert [(c.before, c.after) for c in await room.rating_changes()] == [
            (1000, 1105),
            (1000, 895),
        ]
        assert [(r.rank, r.name, r.kind, r.rating) for r in await ada.leaderboard("kale")] == [
            (1, "Hard bot", "bot", 1360),
            (2, "Normal bot", "bot", 1000),
            (3, "Easy bot", "bot", 760),
            (0, "Ada", "person", 1105),
            (0, "Bo", "program", 895),
        ]
        assert await record(ada, "atwar") == {}
        with refused("not_rated"):
            await ada.leaderboard("nations")


async def test_you_are_on_the_leaderboard_however_far_down(autojump_clock):
    async with open_hall() as place:
        ada, store = await place.person("Ada"), place.server.store_writer.store
        for number, player in enumerate([*map(str, range(59)), ada.player]):
            rating = Rating(player, player, "person", 24 - number / 20, 3, played=10)
            store.change(results._replace_rating, "kale", rating)
        rungs = await ada.leaderboard("kale")
        assert [(r.name, r.rank) for r in rungs[-2:]] == [(ada.player, 62), ("Easy bot", 63)]
        assert len(rungs) == 50 + 4


@pytest.mark.parametrize(
    ("seats", "more"),
    [(["me", "me"], {}), (["me", "easy"], {"seed": 1}), (["me", "easy"], {"rated": False})],
)
async def test_hot_seat_seeded_and_friendly_matches_are_unrated(autojump_clock, seats, more):
    async with open_hall() as place:
        ada = await place.person("Ada")
        room = await ada.create("kale", seats, **more)
        await lose(room)
        assert (room.info.match.rated, await room.rating_changes()) == (False, [])
        assert await record(ada) == {}


async def test_a_match_that_starts_while_a_link_is_down_costs_that_player_nothing(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        code = (await ada.create("kale")).code
        await place.cut_off("Ada")
        room = await bo.join(code)
        await play_out(room)
        assert (await room.rating_changes(), await record(bo)) == ([], {})


async def test_a_win_by_a_stand_in_is_a_loss(autojump_clock):
    async with open_hall(bot_delay=0) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("domination")
        theirs = await bo.join(room.code)
        await first_moves(room, theirs)
        await room.leave()
        async for _ in theirs.turns():
            await theirs.act({"type": "end_turn"})
        assert theirs.result["winner"] == 0
        assert await record(bo, "domination") == {"Ada": (1, 0), "Bo": (1, 1)}


@pytest.mark.parametrize("then", ["start", "configure", "leave"])
async def test_to_resign_and_cut_the_bots_short_is_still_a_loss(autojump_clock, then):
    async with open_hall() as place:
        ada = await place.person("Ada")
        room = await ada.create("atwar", ["me", "normal", "easy"])
        await lose(room)
        await getattr(room, then)()
        assert (await record(ada, "atwar"))["Ada"] == (1, 0)


async def test_an_abandoned_match_is_a_loss_once_it_expires_also_after_a_restart(
    autojump_clock, tmp_path
):
    async with running(tmp_path) as place:
        room = await (await place.person("Ada")).create("kale", ["me", "easy"])
        await first_moves(room)
        await room.leave()
    for expected in ({}, {"Ada": (1, 0), "Easy bot": (1, 1)}, {"Ada": (1, 0), "Easy bot": (1, 1)}):
        async with running(tmp_path, rest_for=60) as place:
            await trio.sleep(61 if expected else 59)
            assert await record(await place.person("Bo")) == expected


async def test_a_result_that_could_not_be_stored_is_rated_when_it_is(autojump_clock, tmp_path):
    async with running(tmp_path, bot_delay=0) as place:
        ada = await place.person("Ada", token=TOKEN)
        room = await ada.create("kale", ["me", "easy"])
        await first_moves(room)
        await anext(room.turns())
        place.store.write = failing
        with refused("storage"):
            await room.resign()
        del place.store.write
        await trio.sleep(5)
        assert (room.result, await record(ada)) == (None, {})
        await play_out(room)
        again = CountedResult(
            room.info.match.id, "kale", [Participant(ada.player, "Ada", "person"), BO], [0]
        )
        place.store.write(Batch(0, counted_results=[again]))
    async with running(tmp_path) as place:
        ada = await place.person("Ada", token=TOKEN)
        await ada.join(room.code)
        assert (await record(ada))["Ada"] == (1, room.result["winner"] == 0)


async def test_an_owner_cannot_win_by_removing_or_freezing_an_opponent(autojump_clock):
    async with open_hall() as place:
        ada, bo, cy = await place.people("Ada", "Bo", "Cy")
        room = await ada.create("kale")
        theirs, watched = await bo.join(room.code), await cy.watch(room.code)
        with refused("in_progress", "rated match"):
            await room.kick(bo.player)
        await room.pace(paused=True)
        with refused("not_owner"):
            await watched.pace(paused=False)
        await theirs.pace(paused=False)
        await room.kick(cy.player)
        assert not room.info.paused


@pytest.mark.parametrize(
    ("more", "rated"),
    [({}, True), ({"clock": 5}, False), ({"clock": 0}, False), ({"password": "secret"}, True)],
)
async def test_between_people_it_takes_a_fair_clock(autojump_clock, more, rated):
    async with open_hall(clocks=True) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await bo.join((await ada.create("kale", **more)).code, "secret")
        assert room.info.match.rated == rated


async def test_a_rematch_costs_nothing_to_someone_who_has_walked_off(autojump_clock):
    async with open_hall(clocks=True) as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.quick_play("kale")
        await lose(room, await bo.quick_play("kale"))
        await room.start()
        while not room.seats[1].level:
            await anext(room.turns())
            await room.act({"type": "pass"})
            await trio.sleep(60)
        await room.resign()
        assert await record(bo) == {"Ada": (1, 0), "Bo": (1, 1)}


async def test_to_resign_is_no_win_even_if_the_winner_has_left(autojump_clock):
    async with open_hall() as place:
        people = await place.people("Ada", "Bo", "Cy")
        ada, bo, cy = [await person.quick_play("atwar") for person in people]
        await lose(ada, bo, cy)
        await bo.leave()
        await cy.resign()
        assert [change.gain < 0 for change in await cy.rating_changes()] == [True] * 3


async def test_someones_bot_does_not_sit_out_a_pause_for_ever(autojump_clock):
    async with open_hall() as place:
        ada, bot = await place.people("Ada", "Bot")
        room, theirs = await ada.quick_play("kale"), await bot.quick_play("kale")
        await room.pace(paused=True)
        with trio.move_on_after(121):
            await _end_long_pauses(theirs)
        assert not room.info.paused


def settled(participant, points):
    return Rating(*participant, points / 40, 4.0, played=20)


def test_the_nth_match_of_a_pair_in_a_day_counts_for_one_nth():
    result, known = CountedResult("m", "g", [ADA, BO], [0]), {"ada": settled(ADA, 1000)}
    moves = [
        [new.mean - old.mean for old, new in rerate(result, known, {("ada", "bo"): earlier})]
        for earlier in (0, 1, 3)
    ]
    assert moves[1:] == [pytest.approx([move / n for move in moves[0]]) for n in (2, 4)]


@pytest.mark.parametrize(
    ("ada", "bo", "after"),
    [(1295, None, 1300), (1500, None, 1500), (1398, 1000, 1400), (1700, 1000, 1700)],
)
def test_a_win_lifts_nobody_far_above_the_loser(ada, bo, after):
    known = {"ada": settled(ADA, ada)} | ({"bo": settled(BO, bo)} if bo else {})
    (_, won), (old, lost) = rerate(CountedResult("m", "g", [ADA, BO], [0]), known)
    assert (won.points, lost.mean < old.mean) == (after, True)


def test_the_ladder_follows_strength_and_keeps_a_farmer_out_of_the_top_ten():
    correlation, (farmer,) = simulate(seed=1, farms=[(3, False)])
    assert correlation >= 0.9 and farmer.rank > 10
