"""Finds bots and runs them, in this process or in a worker. The games' own are in `games`."""
