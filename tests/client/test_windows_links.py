"""Tests of the registry entries for links. They use a scratch key, and so change no handler."""

import json
import subprocess
import sys
import uuid

import pytest

from playhall_client.links import registration

if sys.platform == "win32":
    import winreg

    def tree(key):
        """Return a key's values and subkeys, as nested dictionaries."""
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            subkeys, values, _ = winreg.QueryInfoKey(opened)
            names = [winreg.EnumKey(opened, n) for n in range(subkeys)]
            found = dict(winreg.EnumValue(opened, n)[:2] for n in range(values))
        return found | {name: tree(f"{key}\\{name}") for name in names}

    @pytest.fixture
    def classes(monkeypatch):
        key = f"Software\\PlayhallTest-{uuid.uuid4().hex}"
        winreg.CreateKey(winreg.HKEY_CURRENT_USER, key).Close()
        monkeypatch.setattr(registration.system, "_CLASSES", key + "\\")
        yield key
        subprocess.run(["reg", "delete", f"HKCU\\{key}", "/f"], capture_output=True, check=True)

    @pytest.mark.parametrize("earlier", [None, "Other.File"])
    def test_off_puts_back_what_on_replaced(classes, earlier):
        if earlier:
            key = f"{classes}\\.playhall"
            winreg.SetValue(winreg.HKEY_CURRENT_USER, key, winreg.REG_SZ, earlier)
        before = tree(classes)
        for _ in range(2):
            registration.turn(on=True)
        assert registration.is_on() and tree(classes)["playhall"]["URL Protocol"] == ""
        registration.turn(on=False)
        assert not registration.is_on() and tree(classes) == before

    def test_a_handler_that_took_over_is_left_alone(classes):
        registration.turn(on=True)
        winreg.SetValue(winreg.HKEY_CURRENT_USER, f"{classes}\\.playhall", winreg.REG_SZ, "New")
        assert not registration.is_on()
        registration.turn(on=False)
        assert tree(classes) == {".playhall": {"": "New"}}

    def test_a_link_that_breaks_out_of_its_quotes_stays_behind_the_dashes(classes, monkeypatch):
        recorder = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
        monkeypatch.setattr(registration, "window_command", lambda: recorder)
        registration.turn(on=True)
        line = tree(classes)["playhall"]["shell"]["open"]["command"][""]
        printed = subprocess.check_output(line.replace("%1", 'playhall://localhost" --name "x'))
        assert json.loads(printed) == ["open", "--", "playhall://localhost", "--name", "x"]
