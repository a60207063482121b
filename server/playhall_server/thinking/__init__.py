"""Finds bots and asks them for moves: in a worker process, or match after match in the arena."""
