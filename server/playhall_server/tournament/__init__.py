"""Runs tournaments. Each is a room of its own, which opens other rooms for its matches."""
