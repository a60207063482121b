import os

import pytest

from tests.compat.release import COMMIT, Release, in_history


@pytest.fixture(scope="session")
def release(tmp_path_factory, worker_id):
    if not in_history():
        why = f"needs git, and a clone whose history holds the release, {COMMIT}"
        (pytest.fail if os.getenv("CI") else pytest.skip)(why)
    # The workers share one copy, so that Python compiles it only once.
    own = tmp_path_factory.getbasetemp()
    return Release((own if worker_id == "master" else own.parent) / "release")
