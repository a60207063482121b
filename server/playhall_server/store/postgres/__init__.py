"""The store of a cluster, in PostgreSQL. It needs the extra `postgres`, so import it late."""
