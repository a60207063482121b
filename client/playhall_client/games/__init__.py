"""One folder for each game: its words, its scene, its panels and what its input means."""
