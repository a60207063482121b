"""The renderer that every game shares. Scenes describe what to draw; only the stage calls OpenGL.

The world is right-handed with y up. A camera at rest looks along -z, with +x to its right.
"""

import os

os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")  # It is a second call after every call.
