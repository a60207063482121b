"""Trying a finished match again from one of its positions."""

from dataclasses import replace

import pytest

from playhall import Invalid
from playhall.positions import match_at, position_for, why_no_position
from playhall.review import review_match
from playhall_server.arena.mixed import record
from playhall_server.arena.runner import MatchSpec
from tests.server.test_storage import TOKEN, running
from tests.support.halls import open_hall, play_out, refused
from tests.support.matches import football_replay


def played(game="domination", seats=("normal", "easy"), **options):
    return record(MatchSpec(game, options, seats, seed=2))


@pytest.mark.parametrize(
    ("game", "options"), [("domination", {}), ("kale", {"tactical": True}), ("atwar", {})]
)
async def test_a_match_goes_on_from_a_position_unrated_and_marked(autojump_clock, game, options):
    replay = played(game, **options)
    async with open_hall(offline=True) as place:
        ada = await place.person("Ada")
        seats = ["me" if seat == replay.steps[9].to_move else "easy" for seat in (0, 1)]
        room = await ada.play_on(replay, 9, seats)
        assert (room.step, room.view) == (0, replay.steps[9].view)
        assert (room.info.match.rated, room.info.match.continues_at) == (False, 9)
        await play_out(room)
        again, verdict = await room.replay(), await room.verify()
        assert (again.header.continues, again.header.continues_at) == (replay.header.id, 9)
        assert again.header.seal.key(again.secret) != replay.secret
        assert (verdict.status, "step 9 of another" in verdict.message) == ("consistent", True)
        assert [past.continues_at for past in await ada.history()] == [9]
        assert (await ada.profile()).record == {}  # A won position must earn nothing.
        assert match_at(again, 1).view() == again.steps[1].view
        assert len(review_match(again).chances) == len(again.steps)


async def test_a_rematch_tries_it_again_after_a_restart_until_the_room_changes(
    autojump_clock, tmp_path
):
    replay = played()
    async with running(tmp_path, offline=True) as place:
        ada = await place.person("Ada", token=TOKEN)
        code = (await ada.play_on(replay, 12, ["me", "me"])).code
    async with running(tmp_path, offline=True) as place:
        room = await (await place.person("Ada", token=TOKEN)).join(code)
        for _ in range(2):
            assert (room.view, room.info.match.continues_at) == (replay.steps[12].view, 12)
            await room.resign()
            await room.start()
        await room.resign()
        await room.start({"size": "4x4"})
        assert (len(room.view["squares"]), room.info.match.continues_at) == (16, None)


async def test_a_seat_that_is_out_stays_out_and_keeps_its_place(autojump_clock):
    replay = played("atwar", ("normal", "normal", "easy", "easy"))
    step = next(n for n, each in enumerate(replay.steps) if len(each.out) == 2)
    first, second = match_at(replay, step).went_out
    async with open_hall(offline=True) as place:
        ada = await place.person("Ada")
        with pytest.raises(Invalid, match="is out of the match"):
            await ada.play_on(replay, step, ["me"] * 4)
        seats = ["easy" if seat in (first, second) else "me" for seat in range(4)]
        room = await ada.play_on(replay, step, seats)
        await room.resign()
        assert (room.info.ranks[first], room.info.ranks[second]) == (4, 3)


async def test_a_server_that_others_can_reach_takes_no_position(autojump_clock):
    replay, seats = played(), ["me", "easy"]
    async with open_hall() as place:
        with refused("bad_position", "only offline"):
            await (await place.person("Ada")).play_on(replay, 3, seats)
        position = position_for(replay, 3, seats).model_dump()
        answer = await (await place.raw("Eve")).ask(
            type="create", game="domination", seats=seats, position=position
        )
        assert (answer["code"], len(place.hall.registry)) == ("bad_position", 0)


def test_what_has_no_positions_says_why():
    replay = played()
    last, steps = len(replay.steps) - 1, list(replay.steps)
    steps[5] = steps[5]._replace(view=steps[0].view)
    for given, step, words in (
        (replay, last, f"to step {last - 1}, not at {last}"),
        (replay, -1, "not at -1"),
        (replace(replay, steps=steps), 5, "altered"),
        (replace(replay, steps=steps[:4], secret=None), 1, "unfinished"),
        (replace(replay, header=replace(replay.header, version=9)), 1, "version 9"),
    ):
        with pytest.raises(Invalid, match=words):
            match_at(given, step)
    with pytest.raises(Invalid, match="2 seats, not 3"):
        position_for(replay, 1, ["me", "easy", "easy"])
    assert "plays by itself" in why_no_position(football_replay(1))
