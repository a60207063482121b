"""Names, challenges, quick play and moderation across two nodes on a real PostgreSQL."""

import pytest

from playhall.protocol.people import Tally
from playhall_server.ratings import Rating
from playhall_server.store import results
from tests.server.test_cluster import two_nodes, until
from tests.support.halls import lose, refused

pytestmark = pytest.mark.postgres


async def test_a_challenge_crosses_nodes_and_its_result_is_in_both_profiles(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        challenges = bo.challenges()
        await until(lambda: nodes.hall(1).players.find("Bo"))
        first = await ada.challenge("Bo", "kale", wait=False)
        await (await anext(challenges)).decline()
        with refused("declined", "Bo declined"):
            await first.next_match()
        room = await ada.challenge(bo.player, "kale", wait=False)
        await lose(room, await (await anext(challenges)).accept())
        cy = await nodes.person("Cy", 2)
        assert (await bo.profile("Ada")).head_to_head == Tally(lost=1)
        assert (await cy.profile("Bo")).ratings["kale"].history == [1000, 1105]
        (past,) = await cy.history("Ada", "kale")
        assert (past.players, await cy.history(before=past.match)) == ([ada.player, bo.player], [])


async def test_a_name_and_a_code_hold_on_every_node_with_one_limit_on_guesses(database):
    async with two_nodes(database) as nodes:
        ada = await nodes.person("Ada", 1)
        await lose(await ada.create("kale", ["me", "easy"]))
        await nodes.hosted[1].server.players.save()
        code = await ada.transfer_code()
        await nodes.admin("kick", who="Ada")
        await until(lambda: not nodes.hall(2).players.find("Ada"))
        strangers = [await nodes.person("Ada", 2)]
        await until(lambda: nodes.hall(1).players.find("Ada 2"))
        strangers.append(await nodes.person("Ada", 1))
        assert [each.name for each in strangers] == ["Ada 2", "Ada 3"]
        identity = await strangers[0].redeem(code)
        back = await nodes.person(identity.name, 1, token=identity.token)
        assert (back.name, back.player) == ("Ada", ada.player)
        for guess in range(5):
            with refused("bad_code"):
                await strangers[guess % 2].redeem(code)
        with refused("too_many_guesses"):
            await strangers[1].redeem(await back.transfer_code())
        await back.delete_profile()
        assert (await back.profile()).ratings == {}


async def test_unlike_players_on_two_nodes_meet_once_they_have_waited(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        rating = Rating(bo.player, "Bo", "person", 1300 / 40, 3, played=20)
        await nodes.hosted[1].server.players.write(results._replace_rating, "kale", rating)
        rooms = [await each.quick_play("kale") for each in (ada, bo)]
        assert rooms[0].code != rooms[1].code
        for room in rooms:
            await room.next_match()
        assert rooms[0].code == rooms[1].code


async def test_moderation_on_any_node_holds_on_all(database):
    async with two_nodes(database) as nodes:
        ada, eve = await nodes.person("Ada", 1), await nodes.person("Eve", 2)
        await lose(await eve.create("kale", ["me", "easy"]))
        await eve.chat("spam")
        await until(lambda: nodes.hall(1).lobby.chat.lines)
        await ada.report(eve.player, "Spam", line=1)
        assert [each["line"] for each in await nodes.admin("reports", 2)] == ["spam"]
        await nodes.admin("mute", 1, who="Eve")
        await until(lambda: nodes.hall(2).access.bans)
        with refused("muted"):
            await eve.chat("more")
        assert (await nodes.admin("remove_player", 1, who="Eve"))["ladders"] == ["kale"]
        await until(
            lambda: [line.removes for line in nodes.hall(2).lobby.chat.lines] == [eve.player]
        )
        assert (await nodes.admin("release_name", name="Eve"))["id"] == eve.player
        await nodes.admin("ban", who="Eve", newcomers=True)
        for node in (1, 2):
            with refused("banned", "no new players"):
                await nodes.person("New", node)
        assert (await nodes.person("Ada", 2, token=ada.token)).name == "Ada"
