"""The bots of the built-in games. Each game's bots are found through an entry point."""
