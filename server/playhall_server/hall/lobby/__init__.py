"""The live list of rooms and players."""
