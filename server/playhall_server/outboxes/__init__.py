"""Where the hall leaves what the shell will carry: mail, writes, questions, news and counts."""
