"""The store of a cluster, in PostgreSQL. It needs the `postgres` extra, so import it late."""
