"""Sockets, TLS and timers. Nothing here knows about rooms or games."""
