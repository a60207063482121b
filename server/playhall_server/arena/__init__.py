"""`playhall match` and `playhall tournament`, which play bots against each other with no server."""
