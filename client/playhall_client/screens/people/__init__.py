"""The screens about people: profiles, past matches, reports, challenges and identity."""
