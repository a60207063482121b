"""Turns a player's report into what the host reads. Its context is the server's own copy."""

import secrets

from playhall.errors import ErrorCode, Refused
from playhall.i18n import gettext
from playhall.protocol import requests
from playhall.protocol.limits import PLAYERS_PER_ADDRESS, REPORT_SECONDS, REPORTS
from playhall.protocol.messages import Said
from playhall.text import clean_chat
from playhall_server.effects.outbox import Client
from playhall_server.hall.hall import Hall
from playhall_server.store import reports
from playhall_server.store.base import Database
from playhall_server.store.players import KnownPlayer

LINES_BEFORE, LINES_AFTER = 6, 2


def report_of(
    hall: Hall, client: Client, request: requests.Report, known: KnownPlayer | None, time: float
) -> reports.Report:
    """Build a report, or raise `Refused` if it names no player or no line of theirs."""
    room = hall.registry.room_of(client, request.room) if request.room else None
    lines = list((room.chat if room else hall.lobby.chat).lines)
    player, of_line = request.player, request.line is not None
    theirs = [n for n, line in enumerate(lines) if line.player == player]
    theirs = [n for n in theirs if request.line in (None, lines[n].number)]
    if of_line and not theirs:
        raise Refused(ErrorCode.BAD_CHAT, gettext("That line is too old, or is not that player's."))
    names = [lines[n].name for n in theirs] if of_line else []
    names += [seat.name for seat in room.seating if seat.player == player] if room else []
    names += [person.name for person in hall.players if person.player == player]
    names += [known.name] if known else [lines[n].name for n in theirs]
    if not names:
        raise Refused(ErrorCode.NO_PLAYER, gettext("This hall knows no such player."))
    last = theirs[-1] if theirs else None
    around = [] if last is None else lines[max(last - LINES_BEFORE, 0) : last + LINES_AFTER + 1]
    return reports.Report(
        id=secrets.token_hex(4),
        time=time,
        reporter=client.player,
        reporter_name=client.name,
        address=client.ip or "",
        player=player,
        name=names[0],
        reason=clean_chat(request.reason) if request.reason.strip() else "",
        room=room.code if room else None,
        line=lines[theirs[0]].text if of_line else None,
        context=list(map(_quoted, around)),
    )


def store(database: Database, report: reports.Report) -> None:
    """Store a report within the limits, which the store counts so that they hold across nodes."""
    since = report.time - REPORT_SECONDS
    own, shared = reports.sent_since(database, report.reporter, report.address, since)
    if own >= REPORTS or shared >= REPORTS * PLAYERS_PER_ADDRESS:
        raise Refused(
            ErrorCode.TOO_MANY_REPORTS,
            gettext(
                "Reports are limited to {own} an hour for a player, and {shared} for an address. "
                "The host has your earlier ones.",
                own=REPORTS,
                shared=REPORTS * PLAYERS_PER_ADDRESS,
            ),
        )
    reports.add(database, report)


def _quoted(line: Said) -> str:
    return f"{line.name}: {line.text}" if line.player else f"({line.text})"
