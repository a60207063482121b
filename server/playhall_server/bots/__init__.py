"""Finds bots and runs them, in this process or in a worker. Built-in bots are in `games`."""
