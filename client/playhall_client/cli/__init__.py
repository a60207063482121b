"""The `playhall` command, and the commands that need no window."""
