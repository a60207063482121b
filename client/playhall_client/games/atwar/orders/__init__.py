"""How the player gives orders: clicks, keys and controls, and the actions that they send."""
