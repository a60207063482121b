"""For each game, a module whose `walk` visits all of its screens, as those of `tour` do."""
