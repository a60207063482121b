"""The rules of tournaments: pairing, standings and tie-breaks (docs/players/tournaments.md).

Nothing here plays a match, or knows about time, rooms or people. An entrant is a number from 0,
which is also its seed: entrant 0 is the top seed.
"""
