"""One running match: its seats, clock and bots, and how each step is recorded and broadcast."""
