"""Fonts and pictures. NOTICE.md gives their sources and licences."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONTS = FOLDER / "fonts"
EARTH = FOLDER / "earth.jpg"
"""An equirectangular map of the world, with its top left corner at 180° west and 90° north."""
