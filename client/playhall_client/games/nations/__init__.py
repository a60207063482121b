"""The client plug-in for World Nations Sim."""

from pathlib import Path

from playhall.games.nations import pool
from playhall_client.games.nations.colours import kits_for, own_kit
from playhall_client.games.nations.commentary import narrate
from playhall_client.games.nations.help import HELP
from playhall_client.games.nations.names import nation_name
from playhall_client.look import Look, gettext

LOOK = Look(
    blurb=gettext("Choose any two of the world's 211 national sides, and watch them play it out."),
    scene="playhall_client.games.nations.scene:NationsScene",
    setup="playhall_client.games.nations.setup:NationsSetup",
    narrate=narrate,
    help=HELP,
    poster=Path(__file__).parent / "poster.jpg",
    score_unit=gettext("goals"),
    colours=lambda options: [kit.shirt for kit in kits_for(options["home"], options["away"])],
    badge=lambda name: own_kit(pool.find(name).code),
    side_name=nation_name,
)
