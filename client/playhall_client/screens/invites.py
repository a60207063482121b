"""The "Copy invite" action, which looks for an address that other players can reach."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from playhall.errors import Invalid
from playhall.i18n import gettext
from playhall.protocol.address import Address, parse_node
from playhall_client.base.rect import Rect
from playhall_client.i18n.formats import joined
from playhall_client.screens.context import AppContext
from playhall_client.session.embedded import HostedServer
from playhall_client.session.session import Session
from playhall_client.ui import theme
from playhall_client.ui.context import Ui
from playhall_client.ui.widgets.controls import PLAIN, PRIMARY, button, button_width
from playhall_client.ui.widgets.dialog import Dialog

_UNREACHABLE = gettext(
    "No other computer can reach this hall: it is on no network, or listens only here."
)
_NO_PUBLIC_ADDRESS = gettext(
    "For friends elsewhere, tick “Open the port on my router” when you next host."
)
_COPY = gettext("Copy")


def usable(own: Address, advertised: Sequence[str]) -> list[Address]:
    """Return the addresses that are worth putting in an invite.

    The candidates are `own`, by which this client connected, and those that the server advertises.
    """
    first = own.nodes[0]
    is_advertised = str(first) in ",".join(advertised).split(",")
    if not first.private and ("." in first.host or ":" in first.host) and not is_advertised:
        return [own]
    found = []
    for text in advertised:
        with suppress(Invalid):
            found.append(replace(own, nodes=tuple(map(parse_node, text.split(",")))))
    return [
        address
        for address in dict.fromkeys(found if is_advertised else [*found, own])
        if not any(node.loopback or node.unspecified for node in address.nodes)
    ]


def copy_invite(context: AppContext, session: Session, code: str | None = None) -> None:
    """Copy an invite to the hall, or to the room `code`. Ask first unless just one address fits."""
    if session.target.invite:
        own = replace(session.target.invite, code=code)
        nodes = session.welcome.nodes
        addresses, note = [",".join(nodes)] if nodes else session.welcome.addresses, ""
        if isinstance(target := session.target, HostedServer) and target.router:
            addresses = target.addresses
            note = "" if target.router.open else target.router.message
        invites = usable(own, addresses)
        if len(invites) == 1 and not note:
            _copy(context, invites[0], hosting=session.target.hosting)
        else:
            context.show(_AddressDialog(context, invites, own, note))


def _copy(context: AppContext, address: Address, *, hosting: bool = False) -> None:
    node = address.nodes[0]
    if node.loopback:
        copied = gettext("The invite is copied. Another window can paste it into Join a server.")
    elif node.private:
        copied = gettext(
            "The invite is copied. Friends on this network can paste it into Join a server."
        )
    else:
        copied = gettext("The invite is copied. Friends can paste it into Join a server.")
    more = _NO_PUBLIC_ADDRESS if hosting and node.private else ""
    context.toasts.copy(address.invite, joined(" ", [copied, more]))


class _AddressDialog(Dialog):
    """A dialog in which the player chooses the address for an invite."""

    def __init__(
        self, context: AppContext, invites: list[Address], own: Address, note: str = ""
    ) -> None:
        """Take a `note` that says why the router's port is not open, if that was asked for."""
        super().__init__(
            gettext("Who is the invite for?") if invites else gettext("No invite for others")
        )
        self._context, self._invites, self._own = context, invites, own
        self._note = note

    def content(self, ui: Ui, column: Rect) -> None:
        if not self._invites:
            ui.paint.paragraph(column, _UNREACHABLE, colour=theme.MUTED, gap=16)
        elif self._note:
            ui.paint.paragraph(column, self._note, colour=theme.MUTED, gap=16)
        for number, address in enumerate(self._invites or [self._own]):
            node, row = address.nodes[0], column.cut_top(64, theme.GAP)
            icon, label = (
                ("monitor", gettext("Another window on this computer"))
                if node.loopback
                else ("wifi", gettext("Friends on this network"))
                if node.private
                else ("globe", gettext("Friends on the internet"))
            )
            ui.paint.fill(row, theme.WASH, 12)
            row = row.inset(12, 0)
            copy = row.cut_right(max(72, button_width(ui, _COPY) - 12), theme.GAP).centred(
                h=theme.CONTROL
            )
            ui.paint.icon(row.cut_left(24, 12).centre, icon, 22, theme.ACCENT)
            lines = row.centred(h=40)
            ui.paint.text(lines.cut_top(22), label, theme.STRONG)
            ui.paint.text(lines, address.server, theme.SMALL, theme.MUTED)
            if button(ui, f"copy:{number}", copy, _COPY, finish=PLAIN if number else PRIMARY):
                _copy(self._context, address)
                self.close()
