"""`playhall match`: plays bots against each other with no server, and reports the results."""
