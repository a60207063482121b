"""The wire protocol, with no I/O. docs/protocol.md describes it for other languages."""
