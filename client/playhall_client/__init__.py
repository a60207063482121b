"""The desktop client. A game is described to it by `look`, and drawn with `kit`."""
