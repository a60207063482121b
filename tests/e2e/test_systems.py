"""Installing and starting on systems that differ from a developer's."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import trio
from packaging.requirements import Requirement

from deploy.bootstrap import explain_failure, make_paths_relative
from playhall import connect
from tests.support.processes import PLAYHALL, environment, first_lines, playhall

ROOT = Path(__file__).parents[2]


def required(system, machine, darwin=0):
    """The requirements whose markers hold on a system."""
    facts = {
        "sys_platform": system,
        "platform_machine": machine,
        "platform_version": f"Darwin Kernel Version {darwin}.6.0: root:xnu-8796.141.3~6",
    }
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    every = map(Requirement, project["dependencies"])
    return [each for each in every if not each.marker or each.marker.evaluate(facts)]


@pytest.mark.parametrize(
    ("system", "window"),
    [
        (("darwin", "x86_64", 24), False),
        (("darwin", "arm64", 22), False),
        (("darwin", "arm64", 23), True),
        (("win32", "ARM64"), True),
        (("linux", "x86_64"), True),
    ],
)
def test_imgui_is_required_only_where_it_has_wheels(system, window):
    assert ("imgui-bundle" in {each.name for each in required(*system)}) == window


@pytest.mark.parametrize(
    ("name", "last_wheel", "later"),
    [("cryptography", "48.0.1", "49.0.0"), ("zeroconf", "0.148.0", "0.149.0")],
)
def test_an_intel_mac_gets_the_last_release_with_a_wheel(name, last_wheel, later):
    bounds = [each.specifier for each in required("darwin", "x86_64", 22) if each.name == name]
    assert all(last_wheel in each for each in bounds) and not all(later in each for each in bounds)


@pytest.mark.new_python
def test_a_system_with_no_window_is_told_what_it_can_do():
    script = "import sys; sys.modules['imgui_bundle'] = None; import playhall_client.__main__ as m"
    command = [sys.executable, "-c", f"{script}; m.main()", "play", "atwar"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), "macOS 14" in done.stderr) == (1, 1, True)


@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("ERROR: No matching distribution found for imgui-bundle>=1.93", "wheel of imgui-bundle "),
        ("ERROR: Failed building wheel for cryptography", "wheel of cryptography "),
        ("NewConnectionError(...)\nERROR: No matching distribution found for trio", "network"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("Something else", "the reason above"),
    ],
)
def test_a_failed_install_blames_the_network_only_when_it_is_at_fault(said, words):
    cause = explain_failure(said)
    assert words in cause and ("network" in cause) == (words == "network")


@pytest.mark.new_python
def test_a_clone_under_a_name_with_an_accent_is_found_in_any_code_page(tmp_path):
    clone = tmp_path / "José Ávila"
    site = clone / ".venv" / "Lib" / "site-packages"
    site.mkdir(parents=True)
    (clone / "client").mkdir()
    (clone / "client" / "in_the_clone.py").touch()
    (pointer := site / "_editable_impl_playhall.pth").write_text(str(clone / "client"), "utf-8")
    make_paths_relative(clone / ".venv")
    assert pointer.read_bytes().isascii()
    script = "import site, sys; site.addsitedir(sys.argv[1]); import in_the_clone"
    subprocess.run([sys.executable, "-c", script, site], check=True)


@pytest.mark.parametrize("password", ["pa$$word", "%PATH%", "~/*"])
async def test_a_password_is_taken_as_typed(serve, password):
    served = serve()
    async with connect(served.invite, name="Ada") as hall:
        room = await hall.create("atwar", ["me", "me"], password=password)
        command = ("watch", served.invite_to(room.code), "--text", "--password", password)
        (line,) = await trio.to_thread.run_sync(first_lines, 1, *command)
    assert line.startswith("== AtWar Mini: Ada")


@pytest.mark.new_python
def test_a_closed_pipe_ends_the_commentary_quietly():
    with subprocess.Popen(
        [*PLAYHALL, "watch", "atwar", "--text"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment({"PLAYHALL_BOT_DELAY": 0}),
    ) as run:
        assert run.stdout.readline().startswith(b"== AtWar")
        run.stdout.close()
        assert run.stderr.read() == b""


PLAY_OFFLINE = """
import sys, trio
from playhall.errors import PlayhallError
from playhall_client.session.embedded import HostedServer, OfflineServer
async def main():
    for server in (OfflineServer(), HostedServer(0)):
        try:
            async with server.enter("Ada"): pass
        except PlayhallError as error:
            print(error)
trio.run(main)
"""


@pytest.mark.namespaces
def test_a_read_only_home_is_named_with_the_way_out(home):
    home.mkdir(0o500)
    # In a user namespace of its own, even root is bound by a folder's mode.
    command = ["unshare", "--user", sys.executable, "-c", PLAY_OFFLINE]
    offline, hosted = subprocess.check_output(command, text=True).splitlines()
    for line in (offline, hosted):
        assert "Permission denied" in line and "PLAYHALL_HOME" in line and "sqlite" not in line


def test_a_replay_can_be_named_by_a_pattern_or_from_home_on_windows_too(tmp_path):
    playhall("match", "domination", "--save", tmp_path)
    shell = [] if os.name == "nt" else ["sh", "-c", 'eval "$@"', "sh"]
    variables = environment({"HOME": tmp_path, "USERPROFILE": tmp_path})
    subprocess.run([*shell, *PLAYHALL, "review", "~/*.playhall"], env=variables, check=True)
