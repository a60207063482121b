"""Everything that release 1.1 stores opens whole. `tests/fixtures/make.py` says what is in it."""

import json
import shutil
import tomllib
from contextlib import asynccontextmanager

import pytest
import trio

from playhall.catalog import find_game
from playhall.protocol.address import Address
from playhall.protocol.people import Tally
from playhall.remote import trust
from playhall.replay import Replay
from playhall.verify import verify
from playhall_client.games.multiverse.import_export import read_world
from playhall_client.profile import tokens
from playhall_client.profile.preferences import Preferences
from playhall_client.session.embedded import OfflineServer
from playhall_client.session.saved_matches import read_past_matches
from playhall_server.admin.check import check
from playhall_server.admin.moderation import Moderation
from playhall_server.bots.failures import move_in_saved_position
from playhall_server.config.sources import load_settings
from tests.fixtures.format2_hall import FORMAT_2, HALL, PASSWORD, visit
from tests.server.test_storage import TOKEN, sql
from tests.support.halls import open_hall, play_out, refused

ROOMS = json.loads((FORMAT_2 / "rooms.json").read_text())
HOUR = 3600


@pytest.fixture(autouse=True)
def _client_folder(home):
    shutil.copytree(FORMAT_2 / "home", home)


@pytest.fixture
def data(tmp_path):
    shutil.copy(FORMAT_2 / "hall.sqlite", tmp_path)
    return tmp_path


@asynccontextmanager
async def two_hours_later(data):
    """Run the stored hall, with its time of day set to two hours after it was made."""
    ((made,),) = sql(data, "SELECT max(ended) FROM matches")
    async with visit(data) as (place, ada, bo):
        place.hall.clock.set(made + 2 * HOUR, trio.current_time())
        yield place, ada, bo


def replay(name):
    return Replay.read(FORMAT_2 / f"{name}.playhall")


@pytest.mark.parametrize(
    ("name", "version", "option", "status"),
    [
        ("atwar", 2, "fair_deal", "verified"),
        ("domination", 1, None, "verified"),
        ("kale", 2, "tactical", "verified"),
        ("multiverse", 3, "consequences", "consistent"),
        ("multiverse-classic", 2, None, "consistent"),
        ("nations", 2, "knockout", "consistent"),
        ("domination-from-a-position", 1, None, "consistent"),
        ("atwar-last-part", 1, None, "unchecked"),
        ("multiverse-upgraded", 2, None, "unchecked"),
    ],
)
def test_a_replay_opens_and_verifies(name, version, option, status):
    found = replay(name)
    assert (found.header.version, verify(found).status) == (version, status)
    assert found.result and (not option or found.header.options[option] is True)
    if name == "nations":  # It was level, and went to a shoot-out.
        assert len(set(found.result["score"])) == 1 and found.result["winner"] in (0, 1)


def test_a_replay_says_what_it_goes_on_from():
    whole, again = replay("domination"), replay("domination-from-a-position")
    assert (again.header.continues, again.header.continues_at) == (whole.header.id, 9)
    assert again.steps[0].view == whole.steps[9].view
    part = replay("atwar-last-part").header
    assert (bool(part.continues), part.continues_at) == (True, None)
    assert replay("multiverse-upgraded").header.upgraded_from == 1


def test_every_room_and_match_of_the_store_can_be_read(data):
    found = check(data)
    assert (found["format"], found["faults"]) == (2, [])
    assert set(ROOMS.values()) <= {code for (code,) in sql(data, "SELECT code FROM rooms")}


@pytest.mark.parametrize(
    ("game", "option", "status"),
    [
        ("atwar", "fair_deal", "verified"),
        ("domination", None, "verified"),
        ("kale", "tactical", "verified"),
        ("multiverse", "consequences", "consistent"),
        ("nations", "knockout", "consistent"),
    ],
)
async def test_a_running_match_goes_on_to_its_end(autojump_clock, data, game, option, status):
    async with two_hours_later(data) as (_, ada, _):
        room = await (ada.join if find_game(game).default_seats else ada.watch)(ROOMS[game])
        assert room.step > 0 and room.result is None
        assert not option or room.info.options[option] is True
        if game == "atwar":  # Three seats would take long.
            await room.resign()
        await play_out(room)
        assert (await room.verify()).status == status


async def test_profiles_keep_their_ratings_records_trophies_and_matches(autojump_clock, data):
    async with two_hours_later(data) as (_, ada, bo):
        hers, his = await bo.profile("Ada"), await bo.profile()
        assert (hers.head_to_head, his.record["kale"]) == (Tally(won=2), Tally(lost=1))
        assert [(each.place, each.entrants) for each in hers.trophies] == [(1, 2)]
        before, after = his.ratings["kale"].history
        assert before == 1000 > after == his.ratings["kale"].rating
        assert {"Ada", "Bo"} <= {rung.name for rung in await ada.leaderboard("kale")}
        lost = await bo.history(player=bo.player)
        assert [past.game for past in lost] == ["kale", "domination"]
        for past in lost:
            assert verify(await bo.replay(past.match)).status == "verified"


async def test_a_name_stays_owned_and_a_second_computer_stays_its_player(data, autojump_clock):
    async with visit(data) as (place, ada, _):
        second = tokens.recall(HALL, "Ada")
        assert second != TOKEN
        assert (await place.person("Ada", token=second)).player == ada.player
    assert sql(data, "SELECT owned FROM players WHERE played ORDER BY 1") == [("Ada",), ("Bo",)]


async def test_reports_bans_and_mutes_still_stand(autojump_clock, data):
    async with two_hours_later(data) as (place, _, _):
        admin = Moderation(place.server)
        (report,) = await admin.reports()
        assert (report["by"], report["name"], report["reason"]) == ("Ada", "Eve", "Spam")
        assert report["context"] == ["Ada: Good evening", "Eve: Buy my coins"]
        assert {ban["kind"]: ban["subject"] for ban in await admin.bans()} == {
            "mute": report["player"],
            "newcomers": "192.0.2.66",
            "ban": "203.0.113.0/24",
        }
        for address in ("192.0.2.66", "203.0.113.9"):
            with refused("banned"):
                async with place.visit("Cy", address):
                    pass


async def test_a_finished_tournament_keeps_its_standings_and_replays(autojump_clock, data):
    async with two_hours_later(data) as (_, _, bo):
        knockout = await bo.tournament(ROOMS["finished knockout"])
        assert [row["name"] for row in knockout.standings] == [knockout.winner, "Bo"]
        assert sorted((await knockout.replay(0)).header.names) == [knockout.winner, "Bo"]


async def test_a_game_night_goes_on_from_the_middle_of_a_match(autojump_clock, data):
    async with two_hours_later(data) as (_, ada, _):
        night = await ada.tournament(ROOMS["game night"])
        earlier, rooms = night.matches, night.rooms()
        room = await anext(rooms)
        assert earlier and room.step >= 2
        await play_out(room)
        assert (await room.verify()).status == "verified"
        async for room in rooms:
            await room.resign()
        assert night.winner and night.matches[: len(earlier)] == earlier
        assert (
            len(night.matches) == len(night.info.pairings) == 3
        )  # Each of three pairs meets once.


async def test_a_cup_plays_its_final_and_pays_for_the_prediction(autojump_clock, data):
    async with two_hours_later(data) as (_, ada, _):
        cup = await ada.tournament(ROOMS["cup"])
        assert sorted(cup.matches[0]["sides"]) == ["Ghana", "Japan"]
        assert (await cup.replay(0)).result["score"] == cup.matches[0]["score"]
        assert [pick.winner for pick in cup.own_predictions.picks] == ["Spain"]
        await cup.skip("end")
        won = await cup.finished() == "Spain"
        await trio.sleep(1)
        row = cup.own_predictions.row
        assert (row.adopted, row.made, row.points) == ("Spain", 1, 2 if won else 0)


async def test_the_clock_of_a_slow_match_has_run_meanwhile(autojump_clock, data):
    async with two_hours_later(data) as (_, ada, bo):
        hers, his = await ada.join(ROOMS["slow match"]), await bo.join(ROOMS["slow match"])
        assert (hers.mine, his.mine, hers.info.clock) == ([0], [1], 24 * HOUR)
        assert hers.update.clock == pytest.approx(22 * HOUR, abs=120)


async def test_a_challenge_and_an_offer_of_a_rematch_can_be_accepted(autojump_clock, data):
    async with two_hours_later(data) as (_, ada, bo):
        await bo.join(ROOMS["challenge"])
        room = await (await anext(ada.challenges())).accept()
        assert (room.code, room.info.match.names) == (ROOMS["challenge"], ["Bo", "Ada"])
        await ada.join(ROOMS["rematch offer"])
        room = await bo.join(ROOMS["rematch offer"])
        await room.offer_rematch()
        assert (room.info.phase, room.info.match.number) == ("playing", 2)


async def test_a_room_keeps_its_playhead_or_its_prediction(autojump_clock, data):
    async with two_hours_later(data) as (_, ada, bo):
        room = await bo.watch(ROOMS["watched together"], PASSWORD)
        assert (room.game, room.step, room.info.paused) == ("kale", 1, True)
        room = await ada.watch(ROOMS["prediction"])
        assert room.own_predictions.picks == [(0, room.info.predictions.sides[0])]


def test_a_servers_settings_keep_their_values():
    written = tomllib.loads((file := FORMAT_2 / "server.toml").read_text())
    settings = load_settings({}, file)
    assert settings.model_fields_set == written.keys()
    numbers = {key: value for key, value in written.items() if isinstance(value, int | float)}
    assert settings.model_dump(include=numbers.keys()) == numbers
    assert list(map(str, settings.trusted_proxies)) == ["192.0.2.7/32", "2001:db8::/32"]


def test_the_clients_settings_tokens_and_certificates_keep_their_values(home):
    written = json.loads((home / "settings.json").read_text())
    preferences, fault = Preferences.load()
    assert (preferences.model_dump(include=written.keys()), fault) == (written, None)
    assert (preferences.language, preferences.model_extra) == ("tr", {})
    assert trust.recall_names(HALL.nodes[0]) == ["games.example.org"]
    assert tokens.recall(trust.recall_hall(HALL), "Ada") == TOKEN
    plain = Address.parse("tcp://one.example.org")
    assert tokens.recall_nodes(plain, "Ada") == ["two.example.org"]


async def test_an_exported_world_is_imported_and_goes_on(home, autojump_clock):
    world = read_world(home / "worlds" / "multiverse-1.json")
    async with open_hall() as place:
        room = await (await place.person("Ada")).create("multiverse", (), {"consequences": True})
        await room.act({"type": "patch", "state": world, "whole": True})
        assert room.view["characters"] == replay("multiverse").steps[20].view["characters"]
        await play_out(room)
        assert room.result


def test_a_bot_is_asked_again_in_the_position_where_it_failed(home, tmp_path):
    (file,) = (home / "positions").iterdir()
    (bot := tmp_path / "bot.py").write_text("def choose(view, legal, rng): return legal[0]")
    move = move_in_saved_position(f"{bot}:choose", file, 10)
    assert move == json.loads(file.read_text())["legal"][0]


async def test_an_offline_match_from_a_position_is_listed_and_its_rematch_goes_on():
    ((_, past),) = await read_past_matches(None, None)
    assert past.match == replay("domination-from-a-position").header.id
    async with OfflineServer(bot_delay=0).enter("Çağrı") as hall:
        (listing,) = (await hall.lobby()).rooms
        room = await hall.join(listing.code)
        assert room.step > 0 and room.info.match.continues_at == 9
        await room.resign()
        await room.start()
        assert (await room.replay()).steps[0].view == replay("domination").steps[9].view
