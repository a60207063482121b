"""The parts of the room screen that surround any game: status, stakes and quick chat."""
