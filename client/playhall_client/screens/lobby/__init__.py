"""A hall's lobby: its rooms, quick play and the leaderboard."""
