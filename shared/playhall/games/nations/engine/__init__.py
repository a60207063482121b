"""The simulation of a match, one tick at a time. `play.py` calls the rest."""
