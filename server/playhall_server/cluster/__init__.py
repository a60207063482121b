"""One hall on several servers, which share nothing but a PostgreSQL database.

Import this package only where it is used, because it needs the `postgres` extra.
"""
