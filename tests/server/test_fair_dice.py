"""The draw, and a client's check of a host that cheats in each way that it should catch."""

import hashlib
from dataclasses import replace

import pytest
import trio

from playhall import Match
from playhall.fairness import commit
from playhall.protocol.messages import Draw as DrawMessage
from playhall.verify import verify
from playhall_server.room.seed_exchange import SeedExchange
from tests.support.halls import heard, open_hall, play_out, refused, settle


async def duel(place, **more):
    ada, bo = await place.people("Ada", "Bo")
    messages = heard(ada)
    room = await ada.create("domination", ["me", "open"], **more)
    joined = await bo.join(room.code)
    await room.next_match()
    return room, joined, messages


async def finish(*rooms):
    async with trio.open_nursery() as nursery:
        for room in rooms:
            nursery.start_soon(play_out, room)


async def test_all_commit_before_any_reveals_and_the_secret_comes_out_only_at_the_end(
    autojump_clock,
):
    async with open_hall() as place:
        room, theirs, messages = await duel(place, options={"limit": True})
        first, second = (m for m in messages if isinstance(m, DrawMessage))
        assert (first.shares, [share.value for share in second.shares]) == (None, [None, None])
        unfinished = await theirs.replay()
        assert (unfinished.secret, theirs.update.secret, verify(unfinished).status) == (
            None,
            None,
            "unchecked",
        )
        await finish(room, theirs)
        secret, seal = room.update.secret, room.info.match.seal
        assert secret not in unfinished.to_bytes()
        assert hashlib.sha256(secret).hexdigest() == first.commitment == seal.commitment
        key = hashlib.blake2b(
            secret + b"".join(s.value for s in seal.shares), digest_size=32
        ).digest()
        assert place.hall.rooms[room.code].runner.match.dice.key == key
        verdict = await room.verify()
        assert (verdict.status, (await theirs.verify()).status) == ("verified", "verified")
        assert [luck.name for luck in verdict.luck] == [
            "Ada",
            "Bo",
        ] and verdict.luck_unit == "attacks won"


@pytest.mark.parametrize(("seats", "seed"), [(["normal", "normal"], None), (["me", "normal"], 1)])
async def test_a_match_of_bots_or_from_a_seed_is_only_consistent(autojump_clock, seats, seed):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("domination", seats, seed=seed)
        await play_out(room)
        assert (await room.verify()).status == "consistent"


async def test_a_player_who_does_not_answer_holds_the_start_up_for_seconds_only(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", ["me", "open"])
        silent = await place.raw("Bo", draws=True)
        await silent.ask(type="join", room=room.code)
        await settle()  # Ada commits first, so the next round comes before Bo's answer.
        await silent.send({"type": "commit", "room": room.code, "commitment": commit(bytes(32))})
        await silent.expect("draw")
        await silent.expect("done")
        assert (await silent.ask(type="reveal", room=room.code, value=b"x" * 32))[
            "code"
        ] == "bad_share"
        with trio.fail_after(5):
            await room.next_match()
        assert sorted(bool(share.value) for share in room.info.match.seal.shares) == [False, True]


async def test_a_host_that_picks_its_secret_after_seeing_the_shares_is_caught(
    autojump_clock, monkeypatch
):
    advance = SeedExchange.advance

    def cheat(draw, now):
        if complete := advance(draw, now):
            draw.secret = bytes(32)
        return complete

    monkeypatch.setattr(SeedExchange, "advance", cheat)
    async with open_hall() as place:
        room, _, _ = await duel(place)
        await room.resign()
        assert verify(await room.replay()).sound  # The file alone cannot tell.
        verdict = await room.verify()
        assert (verdict.status, "commitment" in verdict.message) == ("failed", True)


async def test_a_host_that_loads_one_roll_is_caught_at_that_step(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", ["me", "me"])
        await room.act({"type": "pass"})
        state = place.hall.rooms[room.code].runner.match.state
        state.die = state.die % 6 + 1
        await room.act({"type": "move", "dx": 12 * state.die, "dy": 0})
        await room.resign()
        assert (await room.verify()).message.startswith("Step 2 differs")


async def test_a_host_that_plays_another_action_than_was_sent_is_caught(
    autojump_clock, monkeypatch
):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", ["me", "me"])
        with monkeypatch.context() as patched:
            act = Match.act
            patched.setattr(Match, "act", lambda match, seat, _: act(match, seat, {"type": "pass"}))
            await room.act(room.legal[0])
        await room.resign()
        assert "not the action that you sent" in (await room.verify()).message


async def test_a_host_that_leaves_your_share_out_gets_no_verified(autojump_clock, monkeypatch):
    receive = SeedExchange.receive

    def deaf(draw, peer, request):
        receive(draw, peer, request)
        if peer.name == "Ada":
            draw._shares[peer] = replace(draw._shares[peer], value=None)

    monkeypatch.setattr(SeedExchange, "receive", deaf)
    async with open_hall() as place:
        room, theirs, _ = await duel(place)
        await room.resign()
        assert [(await each.verify()).status for each in (room, theirs)] == [
            "consistent",
            "consistent",
        ]


async def test_a_private_match_is_listed_and_given_only_to_those_who_were_let_in(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("kale", ["me", "me"], password="secret")
        await room.resign()
        await room.leave()
        (past,) = await ada.history()
        assert ((await ada.replay(past.match)).result, await bo.history()) == (room.result, [])
        with refused("no_match", "private"):
            await bo.replay(past.match)


async def test_a_host_that_draws_again_until_it_likes_the_key_gets_no_verified(autojump_clock):
    async with open_hall() as place:
        ada = await place.person("Ada")
        room, advance, drawn = (
            await ada.create("kale", ["me", "me"], start=False),
            SeedExchange.advance,
            [],
        )

        def fussy(draw, now):
            if (complete := advance(draw, now)) and not drawn:
                drawn.append(draw)
                place.hall.rooms[room.code].state.start.exchange = None
                return place.hall.rooms[room.code].start_if_ready(now)
            return complete

        with pytest.MonkeyPatch.context() as patched:
            patched.setattr(SeedExchange, "advance", fussy)
            await room.start()
        await room.resign()
        verdict = await room.verify()
        assert (verdict.status, "more than once" in verdict.message) == ("consistent", True)


async def test_an_honest_draw_that_was_made_again_without_you_is_no_cheat(autojump_clock):
    async with open_hall() as place:
        ada, bo = await place.people("Ada", "Bo")
        room = await ada.create("kale", ["open", "open"])
        slow, theirs = await place.raw("Cy", draws=True), await bo.join(room.code)
        await slow.ask(type="join", room=room.code)
        await trio.sleep(1)
        await theirs.stand(0)
        await room.assign(0, "me")
        await room.resign()
        await trio.sleep(1)
        assert (await theirs.verify()).status == "consistent"


async def test_a_host_that_shows_another_result_or_withholds_the_end_is_caught(autojump_clock):
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("kale", ["me", "me"])
        await room.resign()
        replay, audit = await room.replay(), room._audit
        cut_short = replace(replay, steps=replay.steps[:-1], secret=None)
        assert "withholds" in audit.check(cut_short, verify(cut_short)).message
        for lie in ({"result": {**room.result, "winner": None}}, {"view": {}}):
            audit.saw(room.info.match, replace(room.update, **lie), found_running=False)
            assert "not what you were shown" in (await room.verify()).message
