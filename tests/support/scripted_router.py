"""A UPnP router with the faults that miniupnpd lacks. It runs in a `home_network`'s router.

It forwards nothing, and prints each action as JSON. Its one argument is a JSON object:

address   its outside address
entries   the outside ports that lead somewhere already, as [host, port, description]. As some real
          routers do, it lets a new mapping replace them.
refusal   the [code, description] with which it refuses a mapping that has a lease
silent    the actions that it never answers
location  the host at which it says that its description is, if not the one that it answers from
padding   how many spaces follow its description
"""

import json
import re
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

HOST = "192.168.7.1"
GATEWAY = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
SERVICE = "urn:schemas-upnp-org:service:WANIPConnection:1"
TYPES = {"ExternalPort": "ui2", "InternalPort": "ui2", "Enabled": "boolean", "LeaseDuration": "ui4"}
KEY = ["RemoteHost", "ExternalPort", "Protocol"]
ENTRY = ["InternalClient", "InternalPort", "PortMappingDescription"]
ACTIONS = {
    "GetExternalIPAddress": ([], ["ExternalIPAddress"]),
    "GetSpecificPortMappingEntry": (KEY, ENTRY),
    "AddPortMapping": ([*KEY, *ENTRY, "Enabled", "LeaseDuration"], []),
    "DeletePortMapping": (KEY, []),
}
DEVICE = f"""<root xmlns="urn:schemas-upnp-org:device-1-0"><device>
<deviceType>{GATEWAY}</deviceType><UDN>uuid:1</UDN><serviceList><service>
<serviceType>{SERVICE}</serviceType><serviceId>wan</serviceId><SCPDURL>/service</SCPDURL>
<controlURL>/control</controlURL><eventSubURL>/events</eventSubURL>
</service></serviceList></device></root>"""


def tags(**contents):
    return "".join(f"<{name}>{content}</{name}>" for name, content in contents.items())


def describe_service():
    actions, variables = "", {}
    for action, both in ACTIONS.items():
        arguments = ""
        for direction, names in zip(("in", "out"), both, strict=True):
            for name in names:
                argument = tags(name=f"New{name}", direction=direction, relatedStateVariable=name)
                arguments += tags(argument=argument)
                variables[name] = tags(name=name, dataType=TYPES.get(name, "string"))
        actions += tags(action=tags(name=action, argumentList=arguments))
    table = "".join(
        f'<stateVariable sendEvents="no">{v}</stateVariable>' for v in variables.values()
    )
    body = tags(actionList=actions, serviceStateTable=table)
    return f'<scpd xmlns="urn:schemas-upnp-org:service-1-0">{body}</scpd>'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        padded = DEVICE + " " * script.get("padding", 0)
        self.reply(200, describe_service() if self.path == "/service" else padded)

    def do_POST(self):
        action = self.headers["SOAPAction"].strip('"').partition("#")[2]
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        given = dict(re.findall(r"<New(\w+)>([^<]*)<", body))
        print(json.dumps([action, given]), flush=True)
        if action in script.get("silent", ()):
            threading.Event().wait()
        port, result = given.get("ExternalPort"), []
        if action == "GetExternalIPAddress":
            result = [script.get("address", "11.0.0.2")]
        elif action == "AddPortMapping":
            if "refusal" in script and given["LeaseDuration"] != "0":
                return self.refuse(*script["refusal"])
            entries[port] = [given[name] for name in ENTRY]
        elif port not in entries:
            return self.refuse(714, "NoSuchEntryInArray")
        elif action == "DeletePortMapping":
            del entries[port]
        else:
            result = entries[port]
        values = zip(ACTIONS[action][1], result, strict=True)
        body = tags(**{f"New{name}": escape(str(value)) for name, value in values})
        return self.soap(
            200, f'<u:{action}Response xmlns:u="{SERVICE}">{body}</u:{action}Response>'
        )

    def refuse(self, code, description):
        error = tags(errorCode=code, errorDescription=escape(description))
        error = f'<UPnPError xmlns="urn:schemas-upnp-org:control-1-0">{error}</UPnPError>'
        self.soap(500, f"<s:Fault>{tags(detail=error)}</s:Fault>")

    def soap(self, status, body):
        space = "http://schemas.xmlsoap.org/soap/envelope/"
        self.reply(status, f'<s:Envelope xmlns:s="{space}"><s:Body>{body}</s:Body></s:Envelope>')

    def reply(self, status, text):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def server_bind(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)  # The base class would look its own name up.


def answer_searches():
    answer = (
        f"HTTP/1.1 200 OK\r\nST: {GATEWAY}\r\nUSN: uuid:1::{GATEWAY}\r\n"
        f"LOCATION: http://{script.get('location', HOST)}:5000/device\r\n\r\n"
    )
    with socket.socket(type=socket.SOCK_DGRAM) as ssdp:
        ssdp.bind(("", 1900))
        group = socket.inet_aton("239.255.255.250") + socket.inet_aton(HOST)
        ssdp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
        print("ready", flush=True)
        while True:
            ssdp.sendto(answer.encode(), ssdp.recvfrom(2048)[1])


if __name__ == "__main__":
    script = json.loads(sys.argv[1])
    entries = script.get("entries", {})
    threading.Thread(target=Server(("", 5000), Handler).serve_forever, daemon=True).start()
    answer_searches()
