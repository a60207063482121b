"""`playhall admin`: its commands, how they reach a running server, and how it answers them."""
