"""The client's connection to a hall, which may be remote, hosted here or offline."""
