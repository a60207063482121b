"""Fonts and pictures. NOTICE.md gives their sources and licences."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONTS = FOLDER / "fonts"
EARTH = FOLDER / "earth.jpg"
"""Equirectangular, from 180° west and 90° north."""
