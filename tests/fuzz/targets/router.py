"""A UPnP router's answers. An input has four parts, with a zero byte between each and the next:
the HTTP status and the body of its answer to any action, and its two descriptions."""

import asyncio
from contextlib import suppress

from async_upnp_client.client import UpnpRequester
from async_upnp_client.const import HttpResponse

from playhall.protocol.address import Node
from playhall.text import printable
from playhall_server.net.upnp import Router, RouterFault, RouterRefusal
from tests.support.scripted_router import DEVICE, SERVICE, describe_service, tags

_ENVELOPE = (
    '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/">'
    "<s:Body>{}</s:Body></s:Envelope>"
)


class _Answers(UpnpRequester):
    def __init__(self, data):
        parts = data.decode(errors="replace").split("\0")
        self._status, self._answer, self._device, self._service, *_ = [*parts, "", "", ""]

    async def async_http_request(self, http_request):
        if http_request.method == "POST":
            return HttpResponse(200 if self._status == "200" else 500, {}, self._answer)
        is_device = http_request.url.endswith("/device")
        return HttpResponse(200, {}, self._device if is_device else self._service)


def seeds():
    def answer(action, **values):
        return f'<u:{action}Response xmlns:u="{SERVICE}">{tags(**values)}</u:{action}Response>'

    entry = {"NewInternalClient": "192.0.2.1", "NewInternalPort": 1}
    error = tags(errorCode=714, errorDescription="NoSuchEntryInArray")
    error = f'<UPnPError xmlns="urn:schemas-upnp-org:control-1-0">{error}</UPnPError>'
    answers = [
        ("200", answer("GetExternalIPAddress", NewExternalIPAddress="192.0.2.2")),
        ("200", answer("GetSpecificPortMappingEntry", **entry)),
        ("200", answer("AddPortMapping")),
        ("500", f"<s:Fault>{tags(detail=error)}</s:Fault>"),
    ]
    return [
        "\0".join([status, _ENVELOPE.format(body), DEVICE, describe_service()]).encode()
        for status, body in answers
    ]


def read(data):
    return asyncio.run(_ask(_Answers(data)))


async def _ask(answers):
    try:
        router = await Router._read(answers, "http://router.invalid/device")
    except Exception:  # `Router.find` reports any error in a description as a `RouterFault`.
        return False
    if not router:
        return False
    understood = False
    adding = router.add(1, Node("192.0.2.1", 1), "Playhall", 0)
    for action in (router.outside_address(), router.entry(1), adding):
        with suppress(RouterFault):
            try:
                await action
            except RouterRefusal as refusal:
                assert str(refusal) == printable(str(refusal)) and len(str(refusal)) < 200
            understood = True
    return understood
