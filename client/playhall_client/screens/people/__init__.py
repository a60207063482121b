"""The screens about people: profiles, reports, challenges, and a player's own identity."""
