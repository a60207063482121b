"""The base classes and helpers that the games' scenes share. A game imports them from `kit`."""
