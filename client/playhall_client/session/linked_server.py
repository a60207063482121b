"""The server that a link names."""

from playhall_client.session.servers import RemoteServer


class LinkedServer(RemoteServer):
    """A server that someone else chose. The window only offers to join it."""
