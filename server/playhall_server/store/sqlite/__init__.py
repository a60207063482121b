"""The store of a standalone server, in one SQLite file."""
