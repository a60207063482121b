"""What the client keeps on disk for its player: preferences, tokens and verified seeds."""
