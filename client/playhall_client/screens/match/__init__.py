"""The parts of the room screen that surround any game: its bar, guide, hints and result."""
