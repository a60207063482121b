"""The manual's examples run, and its tables match the code."""

import dataclasses
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

from playhall import Result
from playhall.errors import ErrorCode
from playhall.fairness import Commitment, Share
from playhall.protocol import messages, requests
from playhall.protocol.predictions import PredictionTable, Predictor
from playhall.protocol.tournaments import Fixture, LiveMatch
from playhall.tournament import model
from playhall_server.config.settings import Settings
from tests.support.halls import open_hall

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def table(name, heading):
    """For each row under a heading, the names in its first two cells."""
    section = page(name).split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = (line.split("|")[1:3] for line in section.splitlines() if line.startswith("| "))
    return {first.strip(" `"): re.findall(r"`(.+?)`", second) for first, second in rows}


def shown(received, written):
    """Only the fields that the example shows, at every level."""
    if not isinstance(written, dict):
        return received
    return {field: shown(received[field], value) for field, value in written.items()}


async def test_the_protocol_conversation_goes_as_written(autojump_clock):
    async with open_hall() as place:
        raw = await place.raw()
        for line in blocks("protocol", "wire")[0].splitlines():
            written = json.loads(line[2:].replace("$room", next(iter(place.hall.rooms), "$room")))
            if line.startswith(">"):
                await raw.send(written)
                continue
            received = await raw.receive()
            if written.get("room") == "$room":
                (written["room"],) = place.hall.rooms
            assert shown(received, written) == written


def test_every_request_is_documented_with_its_fields():
    documented = table("protocol", "Requests")
    for kind in get_args(requests.AnyRequest):
        fields = {n: f for n, f in kind.model_fields.items() if n not in ("type", "id")}
        expected = [name + "?" * (not field.is_required()) for name, field in fields.items()]
        assert documented[kind.model_fields["type"].default] == expected


def test_every_message_is_documented_with_its_fields():
    kinds = {kind.type: kind for kind in get_args(messages.Message) if kind is not messages.Frame}
    kinds |= {"game": messages.GameInfo, "listing": messages.Listing, "person": messages.Person}
    kinds |= {"match": messages.MatchInfo, "seat": messages.SeatInfo, "result": Result}
    kinds |= {"seal": Commitment, "share": Share, "past match": messages.PastMatch}
    kinds |= {"rung": messages.Rung, "change": messages.RatingChange}
    kinds |= {"fixture": Fixture, "plan": model.Plan, "entrant": model.Entrant}
    kinds |= {"pairing": model.Pairing, "pairing's result": model.MatchResult}
    kinds |= {"live match": LiveMatch, "predictions": PredictionTable, "predictor": Predictor}
    documented = table("protocol", "Messages")
    for name, kind in kinds.items():
        envelope = ("type", "id") if hasattr(kind, "type") else ()
        fields = [f.name for f in dataclasses.fields(kind) if f.name not in envelope]
        assert documented[name] == fields


def test_every_error_code_that_is_sent_is_documented():
    never_sent = {ErrorCode.LINK_DROPPED, ErrorCode.STORE_IN_USE}
    assert set(ErrorCode) - never_sent <= set(re.findall(r"`(\w+)`", page("protocol")))


def test_every_setting_is_documented():
    assert Settings.model_fields.keys() <= table("hosting", "Settings").keys()


def test_the_api_example_runs(serve):
    (script,) = blocks("api", "python")
    script = script.replace("localhost", serve().address)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "'winner'" in done.stdout, done.stderr


def test_every_link_leads_to_a_file():
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
