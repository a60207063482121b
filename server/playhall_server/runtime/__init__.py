"""Everything that waits, on trio: client sessions, the store's threads and the bots' processes."""
