"""All that waits, on trio: sockets, timers, the store's thread and the bots' processes."""
