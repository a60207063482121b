"""Lists the public API: python -m tests.compat.surface > tests/fixtures/surface.txt

A line may be added to that file, or gain an optional parameter. Removing one breaks compatibility.
"""

import ast
import dataclasses
import importlib
import inspect
import pkgutil
import re
import textwrap

import typer

from playhall_client.cli.main import commands
from playhall_server.config.settings import Settings

MODULES = (
    "playhall", "playhall.protocol.messages", "playhall.testing", "playhall.files",
    "playhall.competition", "playhall.rl", "playhall.protocol.people",
    "playhall.games.atwar.world", "playhall.games.atwar.combat", "playhall.games.domination.battle",
    "playhall.games.kale.shot", "playhall.games.nations.pose",
    "playhall_client.look", "playhall_client.kit",
)  # fmt: skip
RETURNED = {
    "Dice.stream()": "playhall.dice.Stream",
    "Match.act()": "playhall.match.Step",
    "Hall.games[]": "playhall.protocol.messages.GameInfo",
    "Lobby.people[]": "playhall.protocol.messages.Person",
    "Room.seats[]": "playhall.protocol.messages.SeatInfo",
    "Room.rating_changes()[]": "playhall.protocol.messages.RatingChange",
    "await Room.submit()": "playhall.protocol.messages.Done",
    "Room.verify()": "playhall.verify.Verdict",
    "Room.verify().luck[]": "playhall.verify.Luck",
    "RoomInfo.match": "playhall.protocol.messages.MatchInfo",
    "RoomInfo.match.seal": "playhall.fairness.Commitment",
    "RoomInfo.match.seal.shares[]": "playhall.fairness.Share",
    "Review.moves[]": "playhall.review.Swing",
    "Replay.header": "playhall.replay.Header",
    "Replay.steps[]": "playhall.replay.StepRecord",
    "Replay.poses[]": "playhall.replay.PoseRecord",
    "Director.latest": "playhall_client.scenes.step_animator.BuildUp",
    "Director.moments[]": "playhall_client.scenes.step_animator.RecentEvent",
    "Painter.fonts": "playhall_client.ui.fonts.Fonts",
    "Playback.advance()": "playhall_client.scenes.interpolation.FramePair",
    "Props.chat": "playhall_client.ui.widgets.chat.ChatBox",
    "Props.memory": "playhall_client.scenes.base.Memory",
    "Props.speaker": "playhall_client.scenes.sound.Speaker",
    "Table.log": "playhall_client.base.log.Log",
    "Ui.input": "playhall_client.ui.input.Input",
    "Ui.surface()": "playhall_client.ui.pointer.Pointer",
    "Ui.touch()": "playhall_client.ui.context.Touch",
}
"""Types that the API returns, by the expression that gives one. Their members are pinned under that
expression. A class may be renamed or moved, unless one of `MODULES` exports it too."""
INTERNAL_MEMBERS = re.compile(
    r"(Hall|Room|Painter|Stage|Table|Ui)\.(__init__|begin|end|close|skip_frame|present|apply_.*)"
    r"|Ui\.(claim_keys|keep_popup|stop_.*)"
    r"|input\.(feed|begin_frame)"
    r"|fonts\.(?!shorten$).*"
)
"""Members that are not public: only the platform uses them, to create and drive these objects."""


def surface():
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            yield from _describe(f"{module.__name__}.{name}", getattr(module, name))
    for expression, path in RETURNED.items():
        lines = _describe(f"-> {expression}", pkgutil.resolve_name(path))
        yield from (line for line in lines if ".__init__(" not in line)
    yield from _commands("playhall", typer.main.get_command(commands))
    yield from (f"setting {name}" for name in Settings.model_fields)


def _ours(thing):
    return getattr(thing, "__module__", "").startswith("playhall")


def _describe(name, thing):
    thing = getattr(thing, "__func__", thing)
    if callable(thing) and _ours(thing) and not inspect.isclass(thing):
        yield f"{name}({', '.join(_parameters(thing))})"
        return
    yield name
    for member, value in sorted(_members(thing).items()):
        hidden = member != "__init__" and member.startswith(("_", "model_"))
        if not (hidden or INTERNAL_MEMBERS.fullmatch(f"{name.rpartition('.')[2]}.{member}")):
            yield from _describe(f"{name}.{member}", value)


def _members(thing):
    if inspect.ismodule(thing):
        return {name: getattr(thing, name) for name in thing.__all__}
    if not (inspect.isclass(thing) and _ours(thing)):
        return {}
    members = {}
    for base in filter(_ours, reversed(thing.__mro__)):
        fields = [*_instance_attributes(base), *inspect.get_annotations(base)]
        members |= dict.fromkeys(fields) | dict(vars(base))
    if dataclasses.is_dataclass(thing) or not _ours(members.get("__init__")):
        members.pop("__init__", None)
    return {name: None if inspect.isclass(each) else each for name, each in members.items()}


def _instance_attributes(cls):
    """Yield the names that the methods of a class assign on `self`."""
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(cls)))):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store()):
                yield node.attr


def _parameters(function):
    named_only = False
    for name, each in inspect.signature(function).parameters.items():
        if each.kind is each.KEYWORD_ONLY and not named_only:
            yield "*"
        named_only |= each.kind in (each.KEYWORD_ONLY, each.VAR_POSITIONAL)
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        if name not in ("self", "cls"):
            yield stars + name + "?" * (each.default is not each.empty)


def _commands(name, command):
    yield " ".join(["$", name, *(each.opts[0] for each in command.params)])
    for word, inner in sorted(getattr(command, "commands", {}).items()):
        yield from _commands(f"{name} {word}", inner)


if __name__ == "__main__":
    print(*surface(), sep="\n")
