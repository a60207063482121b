"""`playhall load`: tests the host's own server with simulated players and spectators."""
