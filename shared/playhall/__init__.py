"""Playhall's public API: the network client, and the classes that a game is built from."""

from playhall import rl
from playhall.bot import quick
from playhall.dice import Dice
from playhall.errors import Invalid, PlayhallError, Refused, Unreachable, Untrusted
from playhall.game import Action, Data, Event, Game, Options, Pose, Result
from playhall.lookahead import imagine, new_match
from playhall.match import Match
from playhall.remote import Challenge, Hall, Room, Status, Tournament, connect
from playhall.replay import Replay
from playhall.review import Decision, Evaluator, Review, review_match
from playhall.version import __version__

__all__ = [
    "Action",
    "Challenge",
    "Data",
    "Decision",
    "Dice",
    "Evaluator",
    "Event",
    "Game",
    "Hall",
    "Invalid",
    "Match",
    "Options",
    "PlayhallError",
    "Pose",
    "Refused",
    "Replay",
    "Result",
    "Review",
    "Room",
    "Status",
    "Tournament",
    "Unreachable",
    "Untrusted",
    "__version__",
    "connect",
    "imagine",
    "new_match",
    "quick",
    "review_match",
    "rl",
]
