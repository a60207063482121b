"""The topics of the help panel."""

from playhall_client.look import gettext

HELP = (
    (
        gettext("A world to watch"),
        gettext(
            "Every 2.2 seconds one fighter speaks to another, and by chance there is a battle, a "
            "transformation or a cosmic event. Each wears the timeline down. The world ends when "
            "one fighter is left, or after 500 messages, and its chronicle is then told."
        ),
    ),
    (
        gettext("Consequences"),
        gettext(
            "Reset offers this option. Rivalry then picks fights and wears on stability, trust "
            "brings allies, anger strengthens and fear weakens. A red beam is a feud, and a green "
            "one a bond. At 0% a finale begins: they fight until one is left, or until all who are "
            "left trust each other and mend the timeline."
        ),
    ),
    (
        gettext("Controls"),
        gettext(
            "The room's owner can pause, step, bring in a fighter, or force what would otherwise "
            "be left to chance. The world saves itself at every step. Export and Import move it as "
            "JSON."
        ),
    ),
    (
        gettext("Keys"),
        gettext(
            "P pauses, S steps, A adds a fighter, W is a world event, B a battle, F a new form."
        ),
    ),
    (gettext("The arena"), gettext("Drag to orbit it, and use the wheel to zoom.")),
)
