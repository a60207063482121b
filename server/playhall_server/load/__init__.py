"""`playhall load`: made-up players and spectators, for a host to try their own server with."""
