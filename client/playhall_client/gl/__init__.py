"""The 3D renderer that every game shares. Scenes describe what to draw, and never call OpenGL.

The world is right-handed with y up. An unrotated camera looks along -z, with +x to its right.
"""

import os

# Error checking would add a second OpenGL call after every call.
os.environ.setdefault("PYOPENGL_ERROR_CHECKING", "0")
