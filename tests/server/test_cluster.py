"""One hall on two nodes, both in this process, with TLS on loopback and a real PostgreSQL."""

from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial

import pytest
import trio

from playhall import Invalid, connect
from playhall.catalog import find_game
from playhall.protocol.messages import Said
from playhall.remote import Status
from playhall_server.admin import cluster_client
from playhall_server.admin.commands import AdminCommands
from playhall_server.config.database_url import DatabaseUrl
from playhall_server.config.settings import Settings
from playhall_server.hall.hall import Hall
from playhall_server.hosting import host
from playhall_server.store import StoreError
from tests.support.halls import UNHURRIED, heard, play_out, refused
from tests.support.postgres import query
from tests.support.processes import playhall

pytestmark = pytest.mark.postgres

END_TURN = {"type": "end_turn"}


class Nodes:
    """Made by `two_nodes`. They are numbered from 1, as the database numbers them."""

    def __init__(self, url, stack, settings):
        self.url, self.hosted, self._stack = DatabaseUrl(url), {}, stack
        self._settings = UNHURRIED | {"host": "127.0.0.1", "port": 0, "bot_delay": 0} | settings

    async def start(self, games=None, **settings):
        hall = Hall(Settings(data=self.url, **self._settings | settings), games)
        hosted = await self._stack.enter_async_context(host(hall))
        nursery = await self._stack.enter_async_context(trio.open_nursery())
        self._stack.callback(nursery.cancel_scope.cancel)
        nursery.start_soon(AdminCommands(hosted, lambda: None).serve_cluster)
        self.hosted[hall.cluster.node] = hosted

    async def person(self, name, node, **more):
        """One who knows of only this node."""
        invite = self.hosted[node].invites[0]
        alone = replace(invite, nodes=invite.nodes[:1])
        return await self._stack.enter_async_context(connect(alone, name=name, **more))

    async def admin(self, command, node=None, **arguments):
        ask = partial(cluster_client.ask, self.url, node and str(node), command, **arguments)
        return await trio.to_thread.run_sync(ask)

    def hall(self, node):
        return self.hosted[node].server.hall


@asynccontextmanager
async def two_nodes(url, **settings):
    async with AsyncExitStack() as stack:
        nodes = Nodes(url, stack, settings)
        await nodes.start()
        await nodes.start()
        yield nodes
    assert not any(nodes.hall(node).counters.errors for node in nodes.hosted)


async def until(condition):
    while not condition():
        await trio.sleep(0.01)


async def first(messages, kind, **fields):
    async for message in messages:
        if isinstance(message, kind) and fields.items() <= vars_of(message, fields):
            return message
    raise AssertionError(f"no {kind} came")


def vars_of(message, names):
    return {name: getattr(message, name) for name in names}.items()


async def test_someone_on_another_node_sees_a_room_and_is_taken_there_unawares(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        room, messages = await ada.create("domination", ["me", "open"]), heard(bo)
        assert [(each.code, each.open_seats) for each in await bo.rooms()] == [(room.code, 1)]
        joined = await bo.join(room.code.lower())
        async with trio.open_nursery() as nursery:
            nursery.start_soon(play_out, room)
            nursery.start_soon(play_out, joined)
        assert (joined.mine, (await joined.verify()).status) == ([1], "verified")
        assert not [message for message in messages if isinstance(message, Status)]
        await until(lambda: not nodes.hall(2).clients)

        cy = await nodes.person("Cy", 2)
        (past,) = await cy.history()
        assert (await cy.replay(past.match)).result == room.result
        assert {"Ada", "Bo"} <= {rung.name for rung in await cy.leaderboard("domination")}


async def test_one_client_plays_in_rooms_on_two_nodes_at_once(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        theirs = await bo.create("atwar", ["open", "me"], password="secret")
        own = await ada.create("atwar", ["me", "me"])
        with refused("password_needed"):
            await ada.join(theirs.code)
        with refused("no_room"):
            await ada.join("BCDFG")
        joined = await ada.join(theirs.code, "secret")
        await (joined if joined.legal else theirs).act(END_TURN)
        await own.act(END_TURN)
        await joined.chat("Hello")
        assert (own.step, joined.step, joined.mine, own.mine) == (1, 1, [0], [0, 1])


async def test_a_name_and_the_lobby_are_the_whole_halls(database):
    async with two_nodes(database) as nodes:
        ada = await nodes.person("Ada", 1)
        await ada.lobby(follow=True)
        other, same = await nodes.person("ADA", 2), await nodes.person("Ada", 2, token=ada.token)
        assert (other.name, same.name, same.player) == ("ADA 2", "Ada", ada.player)
        assert (await same.lobby()).online == 2
        messages = ada.messages()
        await ada.chat("From one")
        await other.chat("'); DROP TABLE notes; -- ?")
        lines = [await first(messages, Said) for _ in range(2)]
        assert [(line.number, line.name, line.text) for line in lines] == [
            (1, "Ada", "From one"),
            (2, "ADA 2", "'); DROP TABLE notes; -- ?"),
        ]


async def test_those_who_ask_for_quick_play_at_once_on_two_nodes_meet(database):
    async with two_nodes(database) as nodes:
        people = [await nodes.person(f"Player {n}", 1 + n % 2) for n in range(6)]
        rooms = []

        async def ask(hall):
            rooms.append(await hall.quick_play("kale"))

        async with trio.open_nursery() as nursery:
            for hall in people:
                nursery.start_soon(ask, hall)
        await until(lambda: all(room.info.phase == "playing" for room in rooms))
        assert len({room.code for room in rooms}) == 3


async def test_the_nodes_share_one_certificate_and_one_exhibition_of_each_game(database):
    async with two_nodes(database, exhibitions=True) as nodes:
        one, two = (hosted.invites[0] for hosted in nodes.hosted.values())
        assert (one.fingerprint, len(two.nodes)) == (two.fingerprint, 2)
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        rooms = await ada.rooms()
        assert len(rooms) == len({room.game for room in rooms}) == 5
        code = next(room.code for room in rooms if room.game == "nations")
        watched = [await hall.watch(code) for hall in (ada, bo)]
        assert watched[0].info.match.id == watched[1].info.match.id
        assert (await anext(watched[1].frames())).tick


async def test_a_room_that_rests_wakes_on_whichever_node_is_asked(database):
    async with two_nodes(database) as nodes:
        invite = nodes.hosted[1].invites[0]
        async with connect(replace(invite, nodes=invite.nodes[:1]), name="Ada") as ada:
            room = await ada.create("atwar", ["me", "me"])
            await room.act(END_TURN)
        await until(lambda: room.code in nodes.hall(2).unloaded_rooms)
        again = await (await nodes.person("Ada", 2, token=ada.token)).join(room.code)
        assert (again.view, list(nodes.hall(2).rooms)) == (room.view, [room.code])


async def test_a_node_that_lacks_a_rooms_game_sends_its_players_to_one_that_has_it(database):
    async with two_nodes(database) as nodes:
        await nodes.start(games={"kale": find_game("kale")})
        invite = nodes.hosted[1].invites[0]
        async with connect(replace(invite, nodes=invite.nodes[:1]), name="Ada") as ada:
            room = await ada.create("atwar", ["me", "me"])
        await until(lambda: room.code in nodes.hall(3).unloaded_rooms)
        again = await (await nodes.person("Ada", 3, token=ada.token)).join(room.code)
        assert (again.view, nodes.hall(3).rooms) == (room.view, {})


@pytest.mark.parametrize(
    ("name", "value"), [("password", None), ("keep_for", 60), ("creators", [])]
)
async def test_a_node_that_would_open_or_empty_the_hall_may_not_join(database, name, value):
    async with two_nodes(database, password="çay", keep_for=1e9) as nodes:
        with pytest.raises(StoreError, match=f"has another setting of {name}\\. "):
            await nodes.start(**{name: value})
        await nodes.start(bot_delay=5, keep_for="1000000000", rest_for=7 * 86400.0)
        assert "çay" not in str(query(database, "SELECT * FROM nodes"))


async def test_admin_commands_reach_every_node(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        room = await bo.create("atwar", ["me", "me"])
        status, players = await nodes.admin("status"), await nodes.admin("players")
        assert (status["players"], [node["players"] for node in status["nodes"]]) == (2, [1, 1])
        assert [(each["name"], each["node"]) for each in players] == [("Ada", 1), ("Bo", 2)]
        assert [(each["code"], each["node"]) for each in await nodes.admin("rooms")] == [
            (room.code, 2)
        ]
        assert await nodes.admin("rooms", 1) == []
        with pytest.raises(Invalid, match="node"):
            await nodes.admin("status", 3)

        await ada.lobby(follow=True)
        in_lobby, in_room = heard(ada), bo.messages()
        await nodes.admin("say", text="Hello")
        assert (await first(in_room, Said)).text == "The host says: Hello"
        await ada.rooms()
        assert [m.text for m in in_lobby if isinstance(m, Said)] == ["The host says: Hello"]

        await nodes.admin("close", room=room.code)
        with refused("closed"):
            await anext(room.updates())
        assert (await nodes.admin("ban", who="Bo"))["banned"] == [bo.player]
        with refused("banned"):
            await bo.wait_closed()
        with refused("banned"):
            await nodes.person("Bo", 1, token=bo.token)
        await nodes.admin("unban", 1, who="Bo")
        assert (await nodes.person("Bo", 2, token=bo.token)).player == bo.player


async def test_a_drained_node_hands_over_its_rooms_and_sends_newcomers_on(database):
    async with two_nodes(database) as nodes:
        ada = await nodes.person("Ada", 1)
        room, football = await ada.create("atwar", ["me", "me"]), await ada.create("nations")
        await room.act(END_TURN)
        match = football.info.match.id
        with pytest.raises(Invalid, match="Say which node to drain, with --node: 1, 2"):
            await nodes.admin("drain")
        assert await nodes.admin("drain", 1) == {"drained": 1, "rooms": 2}
        await room.act(END_TURN)
        await anext(football.frames())
        await nodes.person("Bo", 1)
        await until(lambda: ada.online)
        assert (room.step, football.info.match.id) == (2, match)
        assert [len(nodes.hall(node).rooms) for node in (1, 2)] == [0, 2]
        assert {peer.name for peer in nodes.hall(2).clients} == {"Ada", "Bo"}
        with refused("alone", "No other node"):
            await nodes.admin("drain", 2)


async def test_while_the_database_is_away_rooms_pause_and_say_so(database, postgres):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1, patience=0), await nodes.person("Bo", 2)
        room, football = await ada.create("atwar", ["me", "me"]), await bo.create("nations")
        to_ada, to_bo = ada.messages(), bo.messages()
        await trio.to_thread.run_sync(postgres.stop)
        assert "its database is away" in (await first(to_bo, Said)).text
        assert "its database is away" in (await first(to_ada, Said)).text
        with refused("storage", "its database is away"):
            await ada.create("kale")
        reply, step = room.submit(END_TURN), football.step
        assert "its database is away" in (await first(to_ada, Status, online=False)).reason
        turned_away = nodes.hall(1).counters.refusals
        before = turned_away["storage"]
        await until(lambda: turned_away["storage"] > before)  # Her patience is not used up by it.
        with refused("storage", "its database is away"):
            await nodes.person("Cy", 1)
        await trio.to_thread.run_sync(postgres.start)
        await reply
        await until(lambda: football.step > step)
        steps = query(database, "SELECT count(*) FROM steps WHERE match = %s", room.info.match.id)
        assert (room.step, steps) == (1, [(2,)])


async def test_nodes_leave_a_database_that_has_become_read_only_and_play_goes_on(
    database, postgres
):
    name = database.rpartition("/")[2]
    async with two_nodes(database) as nodes:
        room = await (await nodes.person("Ada", 1)).create("atwar", ["me", "me"])
        # A reload makes the open sessions read-only, as on a primary that has been demoted. The
        # database's own setting reaches only new sessions, which stand for the new primary.
        postgres.run(f"ALTER DATABASE {name} SET default_transaction_read_only = off")
        postgres.run("ALTER ROLE root SET default_transaction_read_only = off")
        postgres.run("ALTER SYSTEM SET default_transaction_read_only = on")
        try:
            postgres.run("SELECT pg_reload_conf()")
            before = query(database, "SELECT session FROM nodes")
            await until(lambda: not {*before} & {*query(database, "SELECT session FROM nodes")})
            await room.act(END_TURN)
        finally:
            postgres.run("ALTER SYSTEM RESET default_transaction_read_only")
            postgres.run("SELECT pg_reload_conf()")
        assert room.step == 1


async def test_pruning_to_a_size_deletes_the_oldest_matches_of_any_node(database):
    async with two_nodes(database) as nodes:
        people = [await nodes.person("Ada", 1), await nodes.person("Bo", 2)]
        for hall in people * 4:
            room = await hall.create("kale", ["me", "easy"])
            await room.resign()
            await room.leave()
        settled = "SELECT count(size) = 8 AND NOT EXISTS (SELECT FROM rooms) FROM matches"
        await until(lambda: query(database, settled)[0][0])
        ((size,),) = query(database, "SELECT sum(size) FROM matches")
        await nodes.admin("prune", days=None, mb=float(size) / 2e6)
        kept = await people[0].history()
        assert (0 < len(kept) < 8, kept[0].match) == (True, room.info.match.id)
        prune = partial(playhall, "admin", "prune", "--days", 0, "--data", database)
        assert f"deleted: {len(kept)}." in (await trio.to_thread.run_sync(prune)).stdout
        check = partial(playhall, "admin", "check", "--data", database)
        assert (await trio.to_thread.run_sync(check)).returncode == 0
        assert query(database, "SELECT count(*) FROM records") == [(0,)]


async def test_a_read_outlives_a_lost_connection_to_the_database(database):
    async with two_nodes(database) as nodes:
        ada = await nodes.person("Ada", 1)
        query(database, "SELECT pg_terminate_backend(session, 60000) FROM nodes")
        assert await ada.history() == []


async def test_a_tournament_and_its_rooms_move_to_another_node_together(database):
    async with two_nodes(database) as nodes:
        ada, bo = await nodes.person("Ada", 1), await nodes.person("Bo", 2)
        hers = await ada.create_tournament("kale", entrants=["me", "easy", "normal"])
        assert [each.code for each in await bo.tournaments()] == [hers.code]
        his = await bo.tournament(hers.code)
        await his.enter()
        await hers.start()
        async with trio.open_nursery() as nursery:

            async def resign_after_a_drain():
                room = await anext(his.rooms())
                await nodes.admin("drain", 1)
                await until(lambda: {room.code, hers.code} <= nodes.hall(2).rooms.keys())
                await until(lambda: bo.online and room.mine)
                await room.resign()

            nursery.start_soon(resign_after_a_drain)
            async for room in hers.rooms():
                await play_out(room)
        assert (len(hers.matches), hers.matches[0]["winner"]) == (3, "Ada")
        replays = [await hers.replay(number) for number in range(3)]
        assert [each.result["score"] for each in replays] == [m["score"] for m in hers.matches]
        await hers.cancel()
        assert query(database, "SELECT count(tournament) FROM playhall.matches") == [(0,)]
