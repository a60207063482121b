"""The room screen, and its panels between two matches."""
