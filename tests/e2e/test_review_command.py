"""`playhall review`, on replays that `playhall match` has saved."""

import json
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from playhall import Replay
from playhall.positions import match_at
from playhall_client.session.replay.review_job import ReviewJob
from tests.support.processes import playhall


def saved(folder, game, *flags):
    playhall("match", game, "--seed", 4, "--save", folder, *flags)
    return next(folder.glob(f"{game}-*"))


@pytest.mark.parametrize("game", ["atwar", "domination", "kale", "nations"])
def test_the_json_has_a_row_for_each_step_and_only_legal_advice(tmp_path, game):
    path = saved(tmp_path, game)
    replay, found = Replay.read(path), json.loads(playhall("review", path, "--json").stdout)
    assert (found["names"], len(found["chances"])) == (replay.header.names, len(replay.steps))
    assert found["chances"][-1] == [
        float(seat == replay.result["winner"]) for seat in range(len(found["names"]))
    ]
    assert 0 < found["turning_point"] < len(replay.steps)
    assert bool(found["moves"]) == (game != "nations")
    for move in sorted(found["moves"], key=lambda move: -move["cost"])[:5]:
        assert 0 <= move["cost"] <= 1
        assert match_at(replay, move["step"] - 1).act(move["seat"], move["best"])


def test_the_text_names_the_turning_point_and_keeps_a_name_as_text(tmp_path):
    replay = Replay.read(saved(tmp_path, "domination", "--seats", "easy,easy"))
    header = replace(replay.header, names=["[red]Ada", "Bo\x1b[2J"])
    text = playhall("review", replace(replay, header=header).save_in(tmp_path)).stdout
    assert all(words in text for words in ("turning point", "[red]Ada: accuracy", "Better: "))
    assert "\x1b" not in text


def test_what_cannot_be_reviewed_gets_one_line(tmp_path):
    replay = Replay.read(saved(tmp_path, "domination"))
    for other, words in (
        (replace(replay, steps=replay.steps[:4], secret=None), "unfinished"),
        (replace(replay, header=replace(replay.header, version=9)), "other rules"),
        (replace(replay, header=replace(replay.header, game="multiverse")), "who is winning"),
        (replace(replay, steps=[replay.steps[0], *replay.steps[2:]]), "altered"),
    ):
        done = playhall("review", other.save_in(tmp_path))
        assert (done.returncode, done.stderr.count("\n"), words in done.stderr) == (1, 1, True)


def test_the_worker_process_sends_back_a_review(tmp_path):
    job = ReviewJob(Replay.read(saved(tmp_path, "domination", "--seats", "easy,easy")))
    with closing(job):
        job.start()
        for thread in threading.enumerate():
            if thread.name == "review":
                thread.join()
    assert (job.failure, bool(job.findings), job.progress > 0) == (None, True, True)
