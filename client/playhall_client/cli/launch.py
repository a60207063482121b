"""The opening of the window for a command. Graphics libraries are not imported before this."""

import gc
import importlib.util
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from playhall.errors import PlayhallError
from playhall_client.cli.windows import require_runtime
from playhall_client.session.intents import Intent
from playhall_client.session.replay.player import ReplayPlayer
from playhall_client.session.servers import ServerTarget

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

SWITCH_SECONDS = 0.0005
"""How long a thread that checks a replay or finds a hint may keep the GIL from the window."""
NO_WINDOW = (
    "The window needs imgui-bundle, which is not installed; on a Mac it needs macOS 14 and Apple "
    "silicon. The server, bots and `playhall watch GAME --text` work without it."
)


@dataclass(frozen=True)
class Display:
    """The flags that every command with a window takes."""

    size: tuple[int, int] | None = None
    fullscreen: bool = False
    screenshot: Path | None = None
    after: float = 1.0


def has_display() -> bool:
    from playhall_client.gl import window

    return window.has_display()


def launch(
    display: Display,
    target: ServerTarget | None = None,
    intent: Intent | None = None,
    name: str | None = None,
    replay_player: ReplayPlayer | None = None,
) -> None:
    """Open the window, and run the client until the window is closed."""
    # Garbage collection during the imports would take a tenth of the time to open the window.
    gc.disable()
    if not importlib.util.find_spec("imgui_bundle"):
        raise PlayhallError("no_window", NO_WINDOW)
    require_runtime()
    from playhall_client.gl.window import Window, no_opengl

    file = display.screenshot
    window = Window(display.size, fullscreen=display.fullscreen, needs_display=not file)
    try:
        try:
            importlib.import_module("playhall_client.gl.renderer")
        except (ImportError, AttributeError, OSError) as error:  # OpenGL's libraries are missing.
            raise no_opengl(error) from None
        from playhall_client.app import App, Screenshot

        app = App(window, name, best_quality=bool(file))
        gc.freeze()  # Later collections skip these objects; scanning them would drop a frame.
        gc.enable()
        sys.setswitchinterval(SWITCH_SECONDS)
        try:
            if target:
                app.go(target, intent)
            elif replay_player:
                app.context.replay_player = replay_player
            else:
                app.go_back_to_seat()
            app.run(Screenshot(file, display.after) if file else None)
        finally:
            app.close()
    finally:
        window.close()
