"""The client plug-in for World DOM-ination."""

from pathlib import Path

from playhall_client.games.domination.help import HELP
from playhall_client.games.domination.narration import advise, describe, narrate
from playhall_client.look import Colour, Look, gettext

COLOURS = (Colour.hex("#ffb81f"), Colour.hex("#a98bff"))

LOOK = Look(
    blurb=gettext(
        "Three actions a turn. Spread over the map, and stake your armies on a single throw."
    ),
    scene="playhall_client.games.domination.scene:DominationScene",
    narrate=narrate,
    advise=advise,
    describe=describe,
    help=HELP,
    poster=Path(__file__).parent / "poster.jpg",
    landmark=lambda event: event.get("outcome") in ("total_win", "partial_win"),
    score_unit="squares",
    colours=lambda options: COLOURS,
)
