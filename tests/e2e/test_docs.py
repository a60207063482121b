"""The manual's examples run, and its tables match the code."""

import re
import subprocess
import sys
from pathlib import Path

from playhall_server.config.settings import Settings

ROOT = Path(__file__).parents[2]
LINK = r"\]\((?!https://)([^)#\s]*)(?:#([^)]+))?\)"


def page(name):
    (file,) = ROOT.glob(f"docs/*/{name}.md")
    return file.read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def table(name, heading):
    """For each row under a heading, the names in its first two cells."""
    section = page(name).split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = (line.split("|")[1:3] for line in section.splitlines() if line.startswith("| "))
    return {first.strip(" `"): re.findall(r"`(.+?)`", second) for first, second in rows}


def test_every_setting_is_documented():
    assert Settings.model_fields.keys() <= table("server-settings", "Settings").keys()


def test_the_api_example_runs(serve):
    (script,) = blocks("api", "python")
    script = script.replace("localhost", serve().address)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "'winner'" in done.stdout, done.stderr


def anchors(file):
    headings = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_to_its_heading():
    broken = []
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for name, anchor in re.findall(LINK, path.read_text("utf-8")):
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{path.name} links to {name}#{anchor}")
    assert broken == []
