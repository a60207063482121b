"""The bots of the games that come with Playhall. Each is found through its entry point."""
