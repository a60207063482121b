"""The server: the authority over rooms, and the home of the AI players."""
