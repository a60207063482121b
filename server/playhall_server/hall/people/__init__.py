"""The people of a hall: who is online, who may come in, and their profiles and challenges."""
