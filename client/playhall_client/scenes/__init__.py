"""What the games' scenes have in common. A game imports it through `kit`."""
