"""What the synchronous core produces for the runtime to carry out: messages and writes."""
