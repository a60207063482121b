"""The client's side of each built-in game, one folder to a game.

In each, `__init__.py` defines the game's `Look`, `strings.py` holds its log lines and help, and
`scene.py` is the place to start reading the rest. The first two must load no graphics.
"""
