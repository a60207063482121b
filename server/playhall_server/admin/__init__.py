"""`playhall admin`: the command, the channel to a running server, and what answers there."""
