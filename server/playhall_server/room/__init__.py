"""One room: its settings, members and chat, and the change from one match to the next."""
