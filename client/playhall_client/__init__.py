"""The desktop client. A game plugs into it through `look`, and draws its scene with `kit`."""
