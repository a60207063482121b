"""The client plug-in for Mini Kale."""

from pathlib import Path

from playhall_client.games.kale.choice import describe
from playhall_client.games.kale.colours import KITS
from playhall_client.games.kale.help import HELP
from playhall_client.games.kale.language import language_of
from playhall_client.games.kale.narration import advise, narrate
from playhall_client.look import Look, gettext

LOOK = Look(
    blurb=gettext(
        "Tabletop football: roll the die, walk to the ball and shoot. First to five goals wins."
    ),
    scene="playhall_client.games.kale.scene:KaleScene",
    setup="playhall_client.games.kale.menu:KaleMenu",
    narrate=narrate,
    advise=advise,
    describe=describe,
    help=HELP,
    poster=Path(__file__).parent / "poster.jpg",
    score_unit=gettext("goals"),
    choice_key="club",
    language=language_of,
    colours=lambda options: [KITS[options[side]].shirt for side in ("home", "away")],
)
