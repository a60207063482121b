"""The wire protocol, with no I/O. docs/authors/protocol.md describes it for other languages."""
