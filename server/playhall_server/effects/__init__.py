"""What the synchronous hall produces for the runtime to carry out: messages and writes."""
