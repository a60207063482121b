"""Playing a replay: alone or together, whole or as highlights, and having it reviewed."""
