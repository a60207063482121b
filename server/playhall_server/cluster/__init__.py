"""One hall on several servers, which share nothing but a PostgreSQL database. Import it late."""
