"""Copy invite. What it copies holds an address that others can reach."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import pygame

from playhall.errors import Invalid
from playhall.protocol.address import Address, parse_node
from playhall_client.base.rect import Rect
from playhall_client.screens.context import AppContext
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.controls import PLAIN, PRIMARY, button
from playhall_client.ui.dialog import Dialog

_ALONE = "No other computer can reach this hall: it is on no network, or listens only here."
_NO_PUBLIC_ADDRESS = "For friends elsewhere, give a public address when you next host."


def usable(came_by: Address, told: Sequence[str]) -> list[Address]:
    """Of the address that led here and those that the server gives, the ones worth passing on."""
    first = came_by.nodes[0]
    among_them = str(first) in ",".join(told).split(",")
    if not first.private and ("." in first.host or ":" in first.host) and not among_them:
        return [came_by]
    found = []
    for text in told:
        with suppress(Invalid):
            found.append(replace(came_by, nodes=tuple(map(parse_node, text.split(",")))))
    return [
        address
        for address in dict.fromkeys(found if among_them else [*found, came_by])
        if not any(node.loopback or node.unspecified for node in address.nodes)
    ]


def copy_invite(context: AppContext, session: Session, code: str | None = None) -> None:
    if session.target.invite:
        came_by = replace(session.target.invite, code=code)
        nodes = session.welcome.nodes
        invites = usable(came_by, [",".join(nodes)] if nodes else session.welcome.addresses)
        if len(invites) == 1:
            _copy(context, invites[0], hosting=session.target.hosting)
        else:
            context.show(_Choice(context, invites, came_by))


def _copy(context: AppContext, address: Address, *, hosting: bool = False) -> None:
    pygame.scrap.put_text(address.invite)
    node = address.nodes[0]
    who = "Another window" if node.loopback else "Friends on this network" * node.private
    more = f" {_NO_PUBLIC_ADDRESS}" if hosting and node.private else ""
    context.toasts.add(
        f"The invite is copied. {who or 'Friends'} can paste it into Join a server.{more}"
    )


class _Choice(Dialog):
    def __init__(self, context: AppContext, invites: list[Address], came_by: Address) -> None:
        super().__init__("Who is the invite for?" if invites else "No invite for others")
        self._context, self._invites, self._came_by = context, invites, came_by

    def content(self, ui: Ui, column: Rect) -> None:
        if not self._invites:
            ui.paint.paragraph(column, _ALONE, colour=theme.MUTED, gap=16)
        for number, address in enumerate(self._invites or [self._came_by]):
            node, row = address.nodes[0], column.cut_top(64, theme.GAP)
            icon, label = (
                ("monitor", "Another window on this computer")
                if node.loopback
                else ("wifi", "Friends on this network")
                if node.private
                else ("globe", "Friends on the internet")
            )
            ui.paint.fill(row, theme.WASH, 12)
            row = row.inset(12, 0)
            copy = row.cut_right(72, theme.GAP).centred(h=theme.CONTROL)
            ui.paint.icon(row.cut_left(24, 12).centre, icon, 22, theme.ACCENT)
            lines = row.centred(h=40)
            ui.paint.text(lines.cut_top(22), label, theme.STRONG)
            ui.paint.text(lines, address.server, theme.SMALL, theme.MUTED)
            if button(ui, f"copy:{number}", copy, "Copy", finish=PLAIN if number else PRIMARY):
                _copy(self._context, address)
                self.close()
