"""The server's settings, and the flags, variables and file that they are read from."""
