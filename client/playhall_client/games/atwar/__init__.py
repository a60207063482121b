"""The client plug-in for AtWar Mini."""

from pathlib import Path

from playhall_client.games.atwar.choice import describe
from playhall_client.games.atwar.help import HELP
from playhall_client.games.atwar.narration import advise, narrate
from playhall_client.look import Look, gettext

LOOK = Look(
    blurb=gettext(
        "Reinforce your borders, roll for the next territory, and take all 17 to win the world."
    ),
    scene="playhall_client.games.atwar.scene:AtWarScene",
    narrate=narrate,
    advise=advise,
    describe=describe,
    help=HELP,
    poster=Path(__file__).parent / "poster.jpg",
    landmark=lambda event: event["type"] == "conquered",
    score_unit="territories",
)
