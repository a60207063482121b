"""The client plug-in for Multiverse Sim."""

from pathlib import Path

from playhall_client.games.multiverse.colours import COLOURS
from playhall_client.games.multiverse.help import HELP
from playhall_client.games.multiverse.narration import narrate
from playhall_client.look import Look, gettext

LOOK = Look(
    blurb=gettext(
        "Five famous fighters talk, duel and transform while their timeline comes apart."
    ),
    scene="playhall_client.games.multiverse.scene:MultiverseScene",
    narrate=narrate,
    help=HELP,
    poster=Path(__file__).parent / "poster.jpg",
    score_unit=gettext("battles won"),
    landmark=lambda event: bool(event.get("defeated")),
    colours=lambda options: list(COLOURS.values()),
)
