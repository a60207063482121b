import os

import pytest

from tests.compat.release import COMMIT, Release, in_history


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    if not in_history():
        why = f"needs git, and a clone whose history holds the release, {COMMIT}"
        (pytest.fail if os.getenv("CI") else pytest.skip)(why)
    return Release(tmp_path_factory.mktemp("release"))
