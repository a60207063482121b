"""The replay screen, with its review, its highlights, trying again and watching together."""
