"""`playhall load`: simulated players and spectators, for a host to try their own server with."""
