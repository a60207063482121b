"""Sockets, TLS, timers and threads. Nothing here knows about rooms or games."""
