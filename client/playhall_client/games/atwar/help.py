"""The topics of the help panel."""

from playhall.games.atwar.checks import PHASE_NAMES
from playhall_client.games.atwar.names import BONUSES
from playhall_client.look import gettext, joined

HELP = (
    (
        gettext("The aim"),
        gettext("Own all 17 territories. A turn has three phases, and you can end it in any."),
    ),
    (
        PHASE_NAMES["reinforce"],
        gettext(
            "Click your own territories to place troops: one for every three territories, at least "
            "3, and a bonus for each whole continent ({bonuses}). Troops that you leave unplaced "
            "are lost.",
            bonuses=joined(", ", BONUSES.values()),
        ),
    ),
    (
        PHASE_NAMES["attack"],
        gettext(
            "Click a territory of yours with 2 armies or more, then a neighbouring enemy. Each "
            "click is one roll, of up to three dice against two. Highest meets highest, a tie goes "
            "to the defender, and each loser gives up an army. Point at a target to see the odds."
        ),
    ),
    (
        PHASE_NAMES["move"],
        gettext(
            "Click a territory of yours, then a friendly neighbour, to move one army, or three "
            "with Shift. One always stays behind."
        ),
    ),
    (
        gettext("Shortcuts"),
        gettext(
            "Hold a territory to place troop after troop, and attack straight after the last. With "
            "the switch on All, one click places every troop, rolls until conquest or your floor, "
            "or marches armies along a path of your territories. The number beside it takes fewer. "
            "After a conquest, Follow up brings in the armies that were left behind."
        ),
    ),
    (
        gettext("Controls"),
        gettext(
            "Drag to rotate, and use the wheel to zoom. The arrows or WASD point at a territory, "
            "and Space or Enter clicks it. Q turns the switch, − and + set its number, F follows "
            "up, and Esc stops the dice. 1, 2 and 3 go to a phase; N is Next Phase; E is End Turn."
        ),
    ),
)
