"""What really passes over the wire fits the schema, and what is corrupted does not."""

import json
import random
import subprocess
import sys
import typing
from contextlib import AsyncExitStack, suppress
from copy import deepcopy

import pytest
import trio
from jsonschema_rs import Draft202012Validator, meta

from playhall import Refused, new_match
from playhall.catalog import games
from playhall.schema import build_schema
from tests.support.halls import lose, open_hall, play_out, settle
from tests.support.hidden import Partners, Timed
from tests.support.recording import Tap, check, forms, parts, recorded_visit, schema, validator

EVERY_VARIANT = [
    (game.key, variant) for game in games().values() for variant in (None, *game.variants)
] + [("nations", "knockout")]
BUTTONS = ("step", "add_character", "world_event", "battle", "transform", "save", "reset")
RANDOM_MOVES = 30


def test_the_command_prints_a_valid_schema_whose_references_all_lead_somewhere():
    command = [sys.executable, "-m", "playhall_client", "schema"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    printed = json.loads(done.stdout)
    meta.validate(printed)
    assert (printed, done.stderr) == (schema(), "")
    targets = {piece.split('"')[0] for piece in done.stdout.split('"$ref": "#/$defs/')[1:]}
    assert len(targets) > 100 and targets <= printed["$defs"].keys()


def test_docstrings_are_the_descriptions_in_the_words_of_the_wire():
    create = schema()["$defs"]["request.create"]
    assert create["description"] == "Open a room, and enter it as its owner."
    assert create["properties"]["start"]["description"].endswith("or waits for `start`.")


async def play(room, game):
    """Play to the end, with some random moves first, which bots would never make."""
    if game == "multiverse":
        for button in BUTTONS:
            await room.act({"type": button})
        await room.act({"type": "patch", "state": {"stability": 30}})
    if room.seats:
        rng = random.Random(1)
        for _ in range(RANDOM_MOVES):
            await room.act(rng.choice(room.legal))
        await play_out(room)
    async for _ in room.updates():
        pass


@pytest.mark.parametrize(("game", "variant"), EVERY_VARIANT)
async def test_a_whole_match_fits_the_schema(autojump_clock, game, variant):
    recorded, rules = [], games()[game]
    options = {"limit": True} if rules.default_seats else {}
    options |= {variant: True} if variant else {}
    async with open_hall() as place, recorded_visit(place, "Ada", recorded) as ada:
        room = await ada.create(game, ["me"] * rules.default_seats, options, seed=1)
        await play(room, game)
        assert room.result
    expected = {f"game.{game}.{part}" for part in ("options", "view", "event")}
    expected |= {"message.pose"} if game == "nations" else {f"game.{game}.action", "request.act"}
    assert check(parts(recorded, game)) >= expected | {"message.snapshot", "message.update"}
    for _, value in recorded[:20]:
        Draft202012Validator(schema()).validate(value)


@pytest.mark.parametrize(
    ("game", "options", "unseen"),
    [
        ("nations", {"knockout": True}, set()),
        # These come only from the owner's buttons and patches.
        ("multiverse", {"consequences": True}, {"save", "retry"}),
    ],
)
def test_the_rare_events_of_a_simulation_fit_too(game, options, unseen):
    wanted, seeds = forms(f"game.{game}.event").keys() - unseen, iter(range(60))
    while wanted:
        match, events = new_match(game, options=options, seed=next(seeds)), []
        while not match.result:
            events += step.events if (step := match.tick()) else ()
        check([(f"game.{game}.view", match.view()), *((f"game.{game}.event", e) for e in events)])
        wanted -= {event["type"] for event in events}


async def use_the_lobby_and_rooms(ada, bo, cy):
    await cy.lobby(follow=True)
    await cy.browse(follow=True)
    await ada.chat("Hello")
    room = await ada.create("domination", ["me", "open"], start=False)
    await room.start()
    await room.hold()
    await room.configure(clock=600)
    await room.assign(1, "easy")
    await room.assign(1, "open")
    guest = await bo.join(room.code)
    await guest.stand(1)
    await guest.sit(1)
    await cy.watch(room.code)
    await room.kick(cy.player)
    await room.start()
    await trio.sleep(2)
    await room.pace(speed=2)
    await lose(guest, room)
    await room.verify()
    await room.rating_changes()
    await room.offer_rematch()
    await room.leave()
    quick = await ada.quick_play("kale")
    await quick.bots_offered()
    await quick.fill("easy")


async def use_people_and_replays(ada, bo, cy):
    await ada.challenge("Bo", "kale", wait=False)
    await (await anext(bo.challenges())).decline()
    await bo.profile(ada.player)
    await bo.leaderboard("domination")
    await bo.report(ada.player, "Rude")
    await bo.redeem(await cy.transfer_code())
    shown = await ada.watch_together((await ada.history())[0])
    await bo.watch(shown.code)
    await shown.seek(1)
    with suppress(Refused):
        await bo.watch("NOROOM")
    await bo.ping()


async def use_tournaments(ada, bo, cy):
    cup = await ada.create_tournament(
        "domination", format="league", entrants=["easy"], break_seconds=None
    )
    await cy.tournaments()
    entered = await bo.tournament(cup.code)
    await entered.enter()
    await entered.withdraw()
    await cup.add(["normal"])
    await cup.fill(4, "easy")
    await cup.start()
    await entered.predict(0, cup.info.names[cup.info.pairings[0].sides[0]])
    await entered.show_live(0)
    await cup.skip()
    await trio.sleep(2)
    await cy.watch(cup.info.live[0].room)
    await cup.cancel()
    nations = await ada.create_tournament("nations", entrants=["Spain", "Japan"])
    await nations.adopt("Japan")


async def test_every_kind_of_request_and_message_fits_the_schema(autojump_clock):
    recorded = []
    async with open_hall() as place, AsyncExitStack() as stack:
        halls = [
            await stack.enter_async_context(recorded_visit(place, name, recorded))
            for name in ("Ada", "Bo", "Cy")
        ]
        await use_the_lobby_and_rooms(*halls)
        await use_people_and_replays(*halls)
        await use_tournaments(*halls)
        await halls[2].delete_profile()
        raw = await place.raw("Di")  # Today's client browses, where the first release looked.
        raw.stream = Tap(raw.stream, recorded)
        await raw.send({"type": "look"})
        await raw.expect("lobby")
        await settle()
    defined = {n for n in schema()["$defs"] if n.startswith(("request.", "message."))}
    # Matches have the poses, and only a hall of several servers sends `nodes`.
    assert defined - check(parts(recorded)) == {"message.pose", "message.nodes"}


async def test_a_corrupted_message_or_event_does_not_fit(autojump_clock):
    recorded = []
    async with open_hall() as place, recorded_visit(place, "Ada", recorded) as ada:
        room = await ada.create("kale", ["me", "me"], {"tactical": True})
        await room.act({"type": "pass"})
        await room.resign()
    last = dict(parts(recorded, "kale"))
    for name, path, wrong in (
        ("request.act", ["turn"], "1"),
        ("request.act", ["type"], "acts"),
        ("request.reveal", ["value"], [1, 2]),
        ("message.update", ["step"], None),
        ("message.update", ["result", "score"], 3),
        ("message.room", ["phase"], "over"),
        ("message.room", ["seats", 0, "kind"], "robot"),
        ("game.kale.options", ["pitch"], "moon"),
        ("game.kale.options", ["colour"], "red"),
        ("game.kale.action", ["type"], "move"),
        ("game.kale.view", ["ball"], [1]),
        ("game.kale.view", ["keepers"], "two"),
        ("game.kale.event", ["winner"], "Ada"),
        ("game.kale.event", ["type"], "goal"),
    ):
        value = holder = deepcopy(last[name])
        whole = validator(name if name.startswith("game.") else name.split(".")[0])
        assert whole.is_valid(value)
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = wrong
        assert not whole.is_valid(value), (name, path)
    for name in ("message.update", "game.kale.view", "game.kale.event"):
        for field, kept in last[name].items():
            renamed = {key: each for key, each in last[name].items() if key != field}
            optional = field in ("keepers", "kick_off")  # A classic match has neither.
            assert validator(name).is_valid(renamed | {f"{field}_": kept}) == optional


def test_a_field_from_a_later_version_fits_and_so_does_a_null_for_an_absent_one():
    assert validator("message").is_valid({"type": "done", "id": 1, "more": True})
    assert validator("request").is_valid({"type": "create", "game": "x", "seats": None, "more": 1})
    assert validator("game.multiverse.view").is_valid(new_match("multiverse").view() | {"more": 1})


def test_a_plug_in_that_declares_nothing_gets_its_state_or_an_open_object():
    definitions = build_schema([Timed(), Partners()])["$defs"]
    assert definitions["game.timed.view"]["required"] == ["ticks", "pulls"]
    assert definitions["game.partners.view"] == {"type": "object", "additionalProperties": True}
    assert definitions["game.partners.event"]["required"] == ["type"]
    assert "hands" not in json.dumps([definitions[n] for n in definitions if "partners" in n])


def test_a_type_with_no_schema_costs_only_its_own_definition(caplog):
    class Odd(Timed):
        event_type = typing.IO

    definitions = build_schema([Odd()])["$defs"]
    assert definitions["game.timed.event"] == {"type": "object", "additionalProperties": True}
    assert "pulls" in definitions["game.timed.view"]["properties"]
    assert "game.timed.event is left open" in caplog.text
