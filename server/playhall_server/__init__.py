"""The server: the authority over rooms, and the home of the AI players. No name in it is public."""

__all__: list[str] = []
