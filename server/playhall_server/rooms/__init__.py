"""One room, and the match in it."""
