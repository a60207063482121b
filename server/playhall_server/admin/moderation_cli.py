"""The commands of `playhall admin` that deal with players."""

import time
from typing import Annotated

import typer

from playhall_server.admin import messages
from playhall_server.admin.cli_support import (
    Json,
    Node,
    Reason,
    Who,
    ask,
    cell,
    show,
    table,
)
from playhall_server.cli_options import Config, Data

Hours = Annotated[float | None, typer.Option(min=0.01, max=1e6, help="Else for ever.")]
Player = Annotated[str, typer.Argument(metavar="WHO", help="A name or a player's id.")]

commands = typer.Typer()


@commands.command()
def kick(
    who: Who,
    reason: Reason = "",
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Disconnect someone. They can come back."""
    done: messages.Kicked = ask(data, config, node, "kick", who=who, reason=reason)
    show(done, as_json, f"Disconnected {cell(done['kicked'])}.")


@commands.command()
def ban(
    who: Who,
    reason: Reason = "",
    hours: Hours = None,
    address: Annotated[bool, typer.Option("--address", help="Ban their recent addresses.")] = False,
    newcomers: Annotated[
        bool, typer.Option("--newcomers", help="Keep only new players out of the addresses.")
    ] = False,
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Disconnect someone, and keep them out."""
    terms = {"reason": reason, "hours": hours, "address": address, "newcomers": newcomers}
    done: messages.Banned = ask(data, config, node, "ban", who=who, **terms)
    kicked = f" Disconnected {cell(done['kicked'])}." if done["kicked"] else ""
    show(done, as_json, f"Banned {cell(done['banned'])}.{kicked}")


@commands.command()
def unban(
    who: Who, data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Lift a ban."""
    done: messages.Unbanned = ask(data, config, node, "unban", who=who)
    show(done, as_json, f"Unbanned {cell(done['unbanned'])}.")


@commands.command()
def bans(
    data: Data = None, config: Config = None, node: Node = None, as_json: Json = False
) -> None:
    """Who is banned or muted."""
    found: list[messages.BanStatus] = ask(data, config, node, "bans")
    shown = [{**ban, "until": ban["until"] and time.ctime(ban["until"])} for ban in found]
    show(found, as_json, *table(shown) or ["Nobody is banned."])


@commands.command()
def mute(
    who: Player,
    reason: Reason = "",
    hours: Hours = None,
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Stop someone from chatting and from sending challenges. They can still play."""
    done: messages.Muted = ask(data, config, node, "mute", who=who, reason=reason, hours=hours)
    show(done, as_json, f"Muted {done['muted']}.")


@commands.command()
def unmute(
    who: Player,
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Let someone chat again."""
    done: messages.Unmuted = ask(data, config, node, "unmute", who=who)
    show(done, as_json, f"Unmuted {cell(done['unmuted'])}.")


@commands.command()
def remove_player(
    who: Player,
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Delete someone's ratings and their lines in the lobby. It does not ban them."""
    done: messages.Removed = ask(data, config, node, "remove_player", who=who)
    text = f"Removed {done['removed']}. Ladders: {cell(done['ladders'])}. Lines: {done['lines']}."
    show(done, as_json, text)


@commands.command()
def release_name(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """Take a name from its owner, so that anyone can have it."""
    done: messages.Released = ask(data, config, node, "release_name", name=name)
    show(done, as_json, f"Released {done['released']}, which {done['id']} owned.")


@commands.command()
def reports(
    dismiss: Annotated[
        str | None, typer.Option(metavar="ID", help="Delete a report, or all about a player's id.")
    ] = None,
    most: Annotated[int, typer.Option(min=1, max=500, help="How many to list.")] = 50,
    data: Data = None,
    config: Config = None,
    node: Node = None,
    as_json: Json = False,
) -> None:
    """What players have reported, the latest first."""
    if dismiss is not None:
        done: messages.Dismissed = ask(data, config, node, "dismiss", which=dismiss)
        show(done, as_json, f"Dismissed {cell(done['dismissed'])}.")
        return
    found: list[messages.ReportStatus] = ask(data, config, node, "reports", most=most)
    lines = [line for each in found for line in ("", *_described(each))][1:]
    show(found, as_json, *lines or ["There are no reports."])


def _described(report: messages.ReportStatus) -> list[str]:
    what = "the name" if report["line"] is None else "a line"
    where = f"room {report['room']}" if report["room"] else "the lobby"
    return [
        f"{report['id']}  {time.ctime(report['time'])}  {what} of {report['name']} "
        f"({report['player']}), in {where}",
        f"  by {report['by']} ({report['reporter']}): {cell(report['reason'])}",
        *([f"  line: {report['line']}"] if report["line"] else []),
        *(f"  | {line}" for line in report["context"]),
    ]
