"""Small value types that the rest of the client is built on. They need no window."""
