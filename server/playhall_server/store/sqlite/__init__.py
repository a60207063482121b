"""The store of a lone server, in one SQLite file."""
