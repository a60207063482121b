"""The client's side of each built-in game, one folder to a game.

Start reading at `scene.py`. A file of the same name has the same job in every game that needs one:

    __init__.py      The game's `Look`. Neither it nor what it imports may load graphics.
    help.py          The topics of the help panel
    narration.py     The words for events and hints (`commentary.py` in World Nations Sim)
    tips.py          The line that says what to do next, or what the match is waiting for
    guide.py         The instructions of the guided turn
    choice.py        What a decision in a review amounts to, and a few words for it
    better_move.py   The drawing of a review's better move
    timing.py        How long each event is animated
    data_texts.py    The texts that the rules keep as data, for `update_catalogues.py`
"""
