"""The tasks that wait for the store: writing, queries, loading rooms and maintenance."""
