"""Lets the main loop draw again after a bug, or keep a hosted hall open if it cannot."""

import time
from contextlib import suppress
from pathlib import Path

from OpenGL import GL

from playhall.errors import PlayhallError
from playhall.i18n import gettext
from playhall_client.gl.message_box import show_message_box
from playhall_client.gl.window import CLOSE_EVENTS
from playhall_client.i18n.formats import joined
from playhall_client.profile.bug_log import must_close, where
from playhall_client.screens.context import AppContext
from playhall_client.session.trio_thread import TrioThread
from playhall_client.ui.context import Ui
from playhall_client.ui.imgui_style import end_broken_frame

POLL_SECONDS = 0.05


def renderer_name() -> str:
    name, version = (GL.glGetString(part) for part in (GL.GL_RENDERER, GL.GL_VERSION))
    return f"{name.decode(errors='replace')}, OpenGL {version.decode(errors='replace')}"


def abandon_frame(ui: Ui) -> None:
    """End a frame that an exception has cut short, so that the next one can begin."""
    ui.popup, ui.mention, ui.restless = None, None, True
    end_broken_frame()
    # The renderer changes these only for the length of one pass.
    GL.glDepthMask(True)
    GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)


def serve_without_drawing(context: AppContext, trio_thread: TrioThread, log: Path | None) -> None:
    """Keep a hosted hall open until the window is closed, and then quit.

    With no hall to keep, raise a `PlayhallError` that says where the log is.
    """
    session, window = context.session, context.window
    if not (session and session.target.hosting and not session.failure):
        raise PlayhallError("bug", must_close(log))
    title = gettext("Your hall is open until you close this window")
    window.set_title(f"{context.language().translate(title)} – Playhall")
    cannot_draw = gettext(
        "Playhall met a bug, and cannot draw. Your hall stays open for your guests until you close "
        "its window."
    )
    show_message_box(joined(" ", [cannot_draw, where(log)]))
    while context.running and not any(event.type in CLOSE_EVENTS for event in window.events()):
        with suppress(Exception):  # This only keeps the messages from piling up.
            trio_thread.pump()
        time.sleep(POLL_SECONDS)
    context.quit()
