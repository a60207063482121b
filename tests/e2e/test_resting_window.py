import json

import pytest

pytestmark = pytest.mark.display


def test_two_clicks_with_a_rest_between_them_are_not_a_double_click(desktop, tmp_path):
    (tmp_path / "ada").mkdir()
    servers = [f"127.0.0.1:{port}" for port in range(1, 6)]
    (tmp_path / "ada" / "settings.json").write_text(json.dumps({"servers": servers}))
    window = desktop("ada", "--size", "420x540")
    window.click("join")
    window.point("drop:0")
    for server in servers[:2]:
        window.frames(20)
        window.xdotool("click", 1)
        window.until(lambda _, texts, server=server: server not in texts)
