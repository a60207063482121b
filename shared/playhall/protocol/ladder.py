"""The numbers in the ladder's rules, which the server applies and the window explains."""

PROVISIONAL_MATCHES = 10
"""A rating is provisional, and has no rank, until it rests on this many matches."""
PROVISIONAL_CEILING = 1300
"""Beating provisional players lifts nobody above this."""
MOST_LEAD = 400
"""A win lifts nobody more than this far above the best opponent in the match."""
SHORTEST_CLOCK = 30.0
"""The fewest seconds for a turn in a rated match between people, unless the game's are fewer."""
PRIVATE_CLOCK = 600.0
"""The seconds for a turn in a private room's rated match between people, by default."""
SLOW_CLOCK = 3600.0
"""With this long for a turn, players may come and go, and the clock runs while they are away."""
PAUSES, PAUSE_SECONDS = 2, 60.0
"""In a rated or quick match between people, each may pause this often, for this long."""
OVERTIME_SECONDS = 120.0
"""The most that a player gets, once in a turn, on taking their seat back from a stand-in."""
